//! Tokens that are limited to some scopes, to reading, and in their rate.

use serde_json::{Value, json};

use super::{
    Api, TOKEN, WEB,
    mcp_client::{Client, HEADERS},
    serve, token,
};
use crate::{
    harness::{Bot, wait_for, wait_until},
    scene::{ANA, BO, Scene},
    stand_ins::{Discord, Ledger, Platform, Telegram},
};

type ToolAnswer = Result<Value, String>;

/// What each route and each tool that takes a `group_id` answers.
fn answers_about(api: &Api, group: &str) -> (Vec<(u16, Value)>, Vec<ToolAnswer>) {
    let body =
        json!({"group_id": group, "query": "tea", "episode_body": "tea", "from": "2024-01-01"});
    let encoded = String::from_iter(group.bytes().map(|byte| format!("%{byte:02X}")));
    let posts = ["episodes", "search", "low_spells"].map(|it| format!("POST /v1/{it}"));
    let gets = ["facts", "loops", "insights"].map(|it| format!("GET /v1/{it}?group_id={encoded}"));
    let requests = posts.into_iter().chain(gets).chain([format!("DELETE /v1/groups/{encoded}")]);
    let routes = requests.map(|request| api.ask(&request, body.to_string())).collect();
    let mut client = Client::Http(Api { address: api.address.clone(), token: api.token.clone() });
    let plain = ["list_facts", "list_open_loops", "get_insights", "delete_group"];
    let calls = plain.map(|tool| (tool, json!({"group_id": group}))).into_iter().chain([
        ("search", json!({"group_id": group, "query": "tea"})),
        ("add_episode", json!({"group_id": group, "episode_body": "tea"})),
    ]);
    (routes, calls.map(|(tool, arguments)| client.call(tool, arguments)).collect())
}

/// Nothing is given, and nothing differs from the answers for what does not exist.
#[track_caller]
fn assert_closed(api: &Api, group: &str, episode: &str) {
    let (routes, tools) = answers_about(api, group);
    assert!(routes.iter().all(|it| it.0 == 403) && tools.iter().all(Result::is_err), "{routes:?}");
    assert_eq!((routes, tools), answers_about(api, "telegram:987654"));
    for method in ["GET", "DELETE"] {
        let answer = api.ask(&format!("{method} {episode}"), "");
        assert_eq!(answer, api.ask(&format!("{method} /v1/episodes/named_1.1"), ""));
        assert_eq!(answer.0, 404);
    }
}

fn groups(api: &Api) -> Vec<Value> {
    api.get("groups")["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["group_id"].clone())
        .collect()
}

#[test]
fn a_token_for_one_scope_reaches_no_other() {
    let (bot, main) = serve(&token("a", "scopes = ['notes', 'team-*']"));
    let agent = main.of("a");
    for group in ["diary", "Notes", "notes ", "team", "telegram:1", "telegram:-5"] {
        assert_closed(&agent, group, &main.add(group, 1, "secret tea"));
        assert_eq!(main.find(group, "tea"), ["secret tea"]);
    }
    for group in ["notes", "team-1"] {
        let episode = agent.add(group, 1, "green tea");
        assert_eq!(agent.ask(&format!("GET {episode}"), "").1["group_id"], group);
        assert!(answers_about(&agent, group).0.iter().all(|it| it.0 == 200));
    }
    assert_eq!(groups(&agent), ["notes", "team-1"]);
    assert_eq!(groups(&main).len(), 8);
    assert!(!bot.log().contains(&agent.token));
}

#[test]
fn a_wildcard_opens_no_chat_and_an_id_opens_only_its_own() {
    let (_bot, main) =
        serve(&(token("all", "scopes = '*'") + &token("one", "scopes = ['Telegram:1']")));
    let [dm, other, group] =
        ["telegram:1", "discord:1", "telegram:-5"].map(|it| main.add(it, 1, "secret tea"));
    for spelling in ["telegram:1", "TELEGRAM:1", " telegram : +01 "] {
        assert_closed(&main.of("all"), spelling, &dm);
        assert_eq!(main.of("one").find(spelling, "tea"), ["secret tea"]);
    }
    assert!(main.of("all").find("dm:telegram:1", "tea").is_empty());
    assert_closed(&main.of("all"), "telegram:-5", &group);
    assert_closed(&main.of("one"), "discord:1", &other);
    assert_eq!(main.of("one").ask(&format!("GET {dm}"), "").0, 200);
    assert_eq!(
        (groups(&main.of("all")), groups(&main.of("one"))),
        (vec![], vec![json!("telegram:1")])
    );
}

#[test]
fn two_linked_accounts_must_both_be_named() {
    let (discord, telegram) = (Discord::start(), Telegram::start());
    let (ana, bo) = (Discord::entry(ANA), Telegram::entry(BO));
    let tokens = [("ana", vec![&ana]), ("bo", vec![&bo]), ("both", vec![&ana, &bo])];
    let tokens = tokens.map(|(name, scopes)| token(name, &format!("scopes = {scopes:?}"))).concat();
    let (_bot, main) = serve(&format!(
        "{tokens}[access]\npeople = '*'\n{}{}",
        discord.config(),
        telegram.config()
    ));
    [discord.ledger(), telegram.ledger()].into_iter().for_each(Ledger::wait_for_sign_in);
    let episode = main.of("ana").add(&ana, 1, "secret tea");
    discord.command(ANA, ANA, "link", "");
    let answer = discord.ledger().wait_for_text(ANA, "10 minutes").text;
    telegram.dm(BO, answer[answer.find("/link").unwrap()..].lines().next().unwrap());
    discord.press(ANA, &discord.ledger().wait_for_text(ANA, "Is that you?"), "/link confirm");
    telegram.ledger().wait_for_text(BO, "are linked");

    for (agent, own, other) in [(main.of("ana"), &ana, &bo), (main.of("bo"), &bo, &ana)] {
        assert_closed(&agent, other, &episode);
        let (routes, _) = answers_about(&agent, own);
        assert!(
            routes.iter().all(|it| it.0 == 403 && !it.1.to_string().contains(other)),
            "{routes:?}"
        );
        assert!(groups(&agent).is_empty());
    }
    assert_eq!(main.of("both").find(&bo, "tea"), ["secret tea"]);
}

#[test]
fn a_group_that_has_changed_its_id_goes_by_the_one_that_the_token_has() {
    const SUPERGROUP: i64 = -1_000_500;
    let (old, new) = (Telegram::entry(Telegram::GROUP), Telegram::entry(SUPERGROUP));
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, &format!("{WEB}{}", token("a", &format!("scopes = {new:?}"))));
    let main = Api::start(&mut scene.bot);
    scene.ledger().wait_for_sign_in();
    let (agent, episode) = (main.of("a"), main.add(&old, 1, "green tea"));
    assert_closed(&agent, &old, &episode);
    scene.platform.turn_group_into(SUPERGROUP);
    wait_until("the move", || agent.find(&new, "tea") == ["green tea"]);
    assert_eq!(agent.ask(&format!("GET {episode}"), "").0, 200);
    assert_eq!(agent.ask(&format!("GET /v1/facts?group_id={old}"), "").0, 403);
    assert_eq!(groups(&agent), [json!(new)]);
}

#[test]
fn a_token_that_only_reads_changes_nothing() {
    let (_bot, main) = serve(&token("a", "scopes = 'g'\nread_only = true"));
    let (agent, episode) = (main.of("a"), main.add("g", 1, "green tea"));
    let (routes, tools) = answers_about(&agent, "g");
    assert_eq!(Vec::from_iter(routes.iter().map(|it| it.0)), [403, 200, 403, 200, 200, 200, 403]);
    assert_eq!(
        Vec::from_iter(tools.iter().map(Result::is_ok)),
        [true, true, true, false, true, false]
    );
    assert_eq!(agent.ask(&format!("DELETE {episode}"), "").0, 403);
    assert_eq!(agent.find("g", "tea"), ["green tea"]);
}

#[test]
fn a_token_is_for_one_character_and_opens_no_page() {
    let tokens = token("a", "scopes = 'g'") + &token("v", "scopes = 'g'\npersona = 'Vlad'");
    let (_bot, main) = serve(&format!("{tokens}[personas.vlad]\n"));
    let (agent, vlad) = (main.of("a"), main.of("v"));
    let episode = vlad.add("g", 1, "garlic tea");
    assert_eq!(
        main.search(json!({"group_id": "g", "query": "tea", "persona": "vlad"})),
        ["garlic tea"]
    );
    assert_eq!(vlad.ask(&format!("GET {episode}?persona=vlad"), "").0, 200);
    assert!(agent.find("g", "tea").is_empty());

    let with_persona = |persona: &str| {
        let search = json!({"group_id": "g", "query": "tea", "persona": persona}).to_string();
        [
            agent.ask("POST /v1/search", search),
            agent.ask(&format!("GET {episode}?persona={persona}"), ""),
            agent.ask(&format!("POST /mcp?persona={persona}"), ""),
        ]
    };
    assert!(with_persona("vlad").iter().all(|it| it.0 == 403));
    assert_eq!(with_persona("vlad"), with_persona("igor"));

    let sign_in = format!("GET /login?token={}", agent.token);
    for (request, expected) in [
        ("GET /", 403),
        ("GET /memory?group_id=g", 403),
        ("POST /memory/change", 403),
        ("GET /people/collected.csv", 403),
        ("GET /metrics", 403),
        ("GET /v1/../metrics", 404),
        ("GET /v1/facts", 400),
        ("POST /healthcheck", 405),
        (&sign_in, 401),
    ] {
        let (status, head, body) = agent.send(request, "Accept: text/html\r\n", b"");
        assert_eq!(status, expected, "{request}");
        assert!(!head.contains("set-cookie") && !body.to_lowercase().contains("vlad"), "{request}");
    }
}

#[test]
fn a_token_is_added_narrowed_and_revoked_without_a_restart() {
    let (bot, main) = serve("[memory]\nextract = false\n");
    let status = || main.of("a").ask("GET /v1/facts?group_id=g", "").0;
    bot.write("agent.token", "\u{feff}the-token-that-is-for-a\r\n");
    let allow = |scope: &str| {
        let table = format!("[web.tokens.a]\ntoken_file = 'agent.token'\nscopes = '{scope}'\n");
        bot.configure(&format!("{WEB}{table}[memory]\nextract = false\n"));
    };
    assert_eq!(status(), 401);
    allow("g");
    wait_until("the new token", || status() == 200);
    allow("other");
    wait_until("its new scopes", || status() == 403);
    bot.write("agent.token", "a-token-that-nobody-has-been-given\n");
    wait_until("its end", || status() == 401);
    assert!(!bot.log().contains("needs a restart"));
}

#[test]
fn a_token_that_cannot_be_used_is_refused_with_its_key() {
    let with = |keys: &str| format!("[web.tokens.a]\nscopes = 'g'\n{keys}");
    for (tables, words) in [
        (with(""), &["web.tokens.a.token", "16 characters"][..]),
        (with("token = ''"), &["line 7", "16 characters"]),
        (with("token = 'sesame'"), &["web.tokens.a.token", "16 characters"]),
        (with("token = 'sesame with some spaces'"), &["no spaces"]),
        (with("token_file = 'absent'"), &["web.tokens.a.token_file", "absent"]),
        (with(&format!("token = '{TOKEN}'")), &["[web] has the same token"]),
        (
            with("token = 'the-token-that-is-for-b'\n") + &token("b", "scopes = 'g'"),
            &["[web.tokens.a] has the same"],
        ),
        (token("a", ""), &["web.tokens.a.scopes"]),
        (token("a", "scopes = ['']"), &["scopes", "empty"]),
        (token("a", "scopes = ['discord:*']"), &["scopes", "never opens a chat"]),
        (token("a", "scopes = ['*-notes']"), &["scopes", "only at the end"]),
        (token("a", "scopes = 'g'\nreadonly = true"), &["readonly", "unknown field"]),
        (token("a", "scopes = 'g'\npersona = 'igor'"), &["web.tokens.a.persona", "igor"]),
        (token("a", "scopes = 'g'\nrequests_per_minute = 0"), &["requests_per_minute"]),
        (token("A", "scopes = 'g'"), &["web.tokens.A", "a-z"]),
    ] {
        let said = Bot::new(&format!("{WEB}{tables}")).refuses(&["check", "--offline"], words);
        assert!(!said.contains("sesame") && !said.contains("the-token"), "{said}");
    }
}

#[test]
fn a_token_may_come_from_the_environment() {
    let mut bot = Bot::new(&format!("{WEB}[web.tokens.my-agent]\nscopes = 'g'\n"));
    bot.set_env("BETIMES_WEB__TOKENS__MY_AGENT__TOKEN", "the-token-that-is-for-a");
    assert_eq!(Api::start(&mut bot).of("a").get("groups")["total"], 0);
}

#[test]
fn the_derived_token_cannot_be_handed_out_as_a_limited_one() {
    let mut bot = Bot::new("");
    let mut api = Api::start(&mut bot);
    let printed = bot.output(&["check", "--offline"]);
    api.token = printed.split_once("token=").unwrap().1[..40].to_owned();
    assert_eq!(api.get("groups")["total"], 0);
    bot.configure(&format!("[web.tokens.a]\nscopes = 'g'\ntoken = '{}'\n", api.token));
    wait_until("its refusal", || api.ask("GET /v1/groups", "").0 == 403);
    assert_eq!(bot.terminate(), Some(0));
    bot.refuses(&["run"], &["web.tokens.a", "the main token"]);
}

#[test]
fn each_token_has_its_own_rate_limit() {
    let slow = token("slow", "scopes = 'g'\nrequests_per_minute = 1");
    let (_bot, main) =
        serve(&format!("requests_per_minute = 2\n{slow}{}", token("a", "scopes = 'g'")));
    for (api, key) in [(&main.of("slow"), "web.tokens.slow.requests"), (&main, "web.requests")] {
        assert_eq!(api.get("groups")["total"], 0);
        for request in ["GET /v1/groups", "POST /mcp"] {
            let refused = || Some(api.send(request, HEADERS, b"")).filter(|it| it.0 == 429);
            let (_, head, body) = wait_for("a 429", refused);
            let seconds =
                head.lines().find_map(|it| it.strip_prefix("retry-after: ")?.parse().ok());
            assert!((1..=61).contains(&seconds.unwrap_or(0)) && body.contains(key), "{head}{body}");
        }
    }
    assert_eq!(main.of("a").get("groups")["total"], 0);
    assert_eq!(main.send("GET /metrics", "", b"").0, 200);
}
