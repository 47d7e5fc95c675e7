//! The HTTP routes, with the main token.

use std::net::TcpListener;

use serde_json::json;

use super::{Api, TOKEN, WEB, serve, with_a_past};
use crate::{
    harness::{Bot, wait_for, wait_until},
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Model, Platform},
};

on_both_platforms!(health_follows_the_platform, a_chat_is_a_scope_by_its_own_id);

#[test]
fn only_the_healthcheck_answers_without_the_token() {
    let (bot, mut api) = serve("");
    let episode = api.add("g", 1, "private words");
    let (show, erase) = (format!("GET {episode}"), format!("DELETE {episode}"));
    for token in ["", "wrong", &TOKEN[1..]] {
        api.token = token.to_owned();
        for request in
            ["POST /v1/episodes", "POST /v1/search", "DELETE /v1/groups/g", &show, &erase]
        {
            let (status, answer) = api.ask(request, "");
            assert!(status == 401 && answer["error"].is_string(), "{request}: {answer}");
        }
        assert_eq!(api.ask("GET /healthcheck", ""), (200, json!({"status": "healthy"})));
    }
    api.token = TOKEN.to_owned();
    assert_eq!(api.find("g", "private"), ["private words"]);
    assert!(!bot.log().contains(TOKEN) && !bot.log().contains("private"));
}

#[test]
fn without_a_token_in_the_settings_check_prints_one_that_works() {
    let mut bot = Bot::new("");
    let mut api = Api::start(&mut bot);
    let printed = bot.run(&["check"]).stdout;
    let works = |word: &str| {
        api.token = word.to_owned();
        api.ask("DELETE /v1/groups/g", "").0 == 200
    };
    let mut words = printed.split(|c: char| !c.is_ascii_alphanumeric());
    assert!(words.any(works), "{printed}");
}

#[test]
fn an_episode_comes_back_as_it_was_given_and_a_repeat_is_stored_once() {
    let (_bot, api) = serve("");
    let episode = json!({
        "group_id": "team/甲 1", "episode_body": "我搬到了里斯本 \"<b>\\\r\n", "name": "The move",
        "source": "message", "source_description": "a chat", "speaker": "Ana",
        "at": "2024-01-05T10:00:00Z", "paused_until": "2024-02-01T00:00:00Z",
    });
    let added = api.post("episodes", episode.clone());
    assert_eq!(added["id"], added["episode_id"]);
    assert_eq!(api.ask("POST /v1/episodes", format!("\u{feff}{episode:#}\r\n")).1, added);

    let mut expected = episode.clone();
    expected["id"] = added["id"].clone();
    let show = format!("GET /v1/episodes/{}", added["id"].as_str().unwrap());
    assert_eq!(api.ask(&show, ""), (200, expected));
    for query in ["里斯本", "moving"] {
        assert_eq!(api.find("team/甲 1", query), [episode["episode_body"].clone()]);
    }
    assert_eq!(api.ask("DELETE /v1/groups/team%2F%E7%94%B2%201", "").1, json!({"erased": 1}));
}

#[test]
fn search_pages_and_looks_back_in_time() {
    let (_bot, api) = serve("");
    for day in [3, 1, 4, 2] {
        api.add("g", day, &format!("tea {day}"));
    }
    let page = |offset| json!({"group_id": "g", "query": "tea", "limit": 3, "offset": offset});
    assert_eq!(api.search(page(0)), ["tea 4", "tea 3", "tea 2"]);
    assert_eq!(api.search(page(3)), ["tea 1"]);
    assert!(api.search(page(9)).is_empty());
    let then = json!({"group_id": "g", "query": "tea", "as_of": "2024-01-02T09:00:00+08:00"});
    assert_eq!(api.search(then), ["tea 2", "tea 1"]);
}

#[test]
fn a_bad_request_gets_a_reason_and_stores_nothing() {
    let (_bot, api) = serve("");
    let refused = |request: &str, body: &[u8], status: u16, reason: &str| {
        let (given, answer) = api.ask(request, body);
        let has_reason = answer["error"].as_str().is_some_and(|it| it.contains(reason));
        assert!(given == status && has_reason, "{request} ({reason}): {given} {answer}");
    };
    for (route, field, value, status) in [
        ("episodes", "group_id", json!(null), 400),
        ("episodes", "group_id", json!("g".repeat(257)), 400),
        ("episodes", "episode_body", json!(" "), 400),
        ("episodes", "episode_body", json!(7), 400),
        ("episodes", "episode_body", json!("tea ".repeat(25_001)), 400),
        ("episodes", "name", json!("n".repeat(1001)), 400),
        ("episodes", "at", json!("yesterday"), 400),
        ("episodes", "at", json!("2999-01-01"), 422),
        ("search", "group_id", json!(""), 400),
        ("search", "query", json!(""), 400),
        ("search", "query", json!("q".repeat(4001)), 400),
        ("search", "limit", json!(-1), 400),
        ("search", "limit", json!(1001), 400),
        ("search", "offset", json!(u64::MAX), 400),
        ("search", "as_of", json!("soon"), 400),
    ] {
        let mut body = json!({"group_id": "g", "episode_body": "tea", "query": "tea"});
        body[field] = value;
        refused(&format!("POST /v1/{route}"), body.to_string().as_bytes(), status, field);
    }
    for request in ["POST /v1/episodes", "POST /v1/search"] {
        for body in [&b""[..], b"{\"group_id\":", b"\xff\xfe", b"{}", &[b'['; 100_000]] {
            refused(request, body, 400, "JSON");
        }
        refused(request, &vec![b' '; (2 << 20) + 1], 413, "limit");
    }
    refused("GET /v1/episodes/nonsense", b"", 404, "no such episode");
    refused("GET /v1/episodes/%ff", b"", 400, "UTF-8");
    refused("GET /v1/nothing", b"", 404, "no such route");
    refused("GET /v1/search", b"", 405, "method");
    refused("POST /healthcheck", b"", 405, "method");
    assert_eq!(api.ask("DELETE /v1/groups/g", "").1, json!({"erased": 0}));
}

#[test]
fn scopes_are_apart_and_erasure_leaves_nothing() {
    let (bot, api) = serve("");
    let green = api.add("a", 1, "green tea");
    api.add("a", 2, "black tea");
    api.add("A", 1, "white tea");
    assert_eq!(api.find("a", "tea"), ["black tea", "green tea"]);
    assert!(api.find("a/", "tea").is_empty());

    assert_eq!(api.ask(&format!("DELETE {green}"), ""), (200, json!({"erased": 1})));
    assert_eq!(
        ["GET", "DELETE"].map(|method| api.ask(&format!("{method} {green}"), "").0),
        [404; 2]
    );
    assert_eq!(api.find("a", "green tea"), ["black tea"]);
    assert_eq!(api.ask("DELETE /v1/groups/a", ""), (200, json!({"erased": 1})));
    assert!(api.find("a", "tea").is_empty());
    assert_eq!(api.find("A", "tea"), ["white tea"]);
    assert_eq!(bot.export().matches(" tea").count(), 1);

    api.add("a", 1, "green tea");
    assert_eq!(api.find("a", "tea"), ["green tea"]);
}

#[test]
fn what_was_acknowledged_survives_a_kill() {
    let (mut bot, api) = serve("");
    let added = api.add("g", 1, "green tea");
    bot.kill();
    let api = Api::start(&mut bot);
    assert_eq!(api.find("g", "tea"), ["green tea"]);
    assert_eq!(api.add("g", 1, "green tea"), added);
}

#[test]
fn a_port_in_use_exits_with_78_and_names_the_setting() {
    let (taken, mut bot) = (TcpListener::bind("127.0.0.1:0").unwrap(), Bot::new(WEB));
    bot.set_env("BETIMES_WEB__LISTEN", taken.local_addr().unwrap().to_string());
    bot.start();
    assert_eq!(bot.wait_for_exit(), Some(78));
    assert!(bot.log().contains("web.listen"));
}

#[test]
fn embeddings_find_by_meaning_and_search_outlives_their_server() {
    let model = Model::start();
    model.knows_as_one(&["cat", "pet"]);
    let (bot, api) = serve(&format!("{}embeddings = 'small'", model.config()));
    api.add("g", 1, "my cat");
    api.add("g", 2, "my taxes");
    wait_until("a match by meaning", || api.find("g", "pet") == ["my cat"]);

    model.on("taxes", [Answer::raw(200, r#"{"data": []}"#)]);
    assert_eq!(api.find("g", "taxes"), ["my taxes"]);
    bot.wait_for_log("its answer lacks an embedding");
}

#[test]
fn a_fact_is_found_with_its_times_and_its_episode() {
    let model = Model::start();
    let fact = json!({
        "line": 1, "subject": "I", "relation": "lives_in", "object": "Lisbon",
        "sentence": "They live in Lisbon.",
    });
    model.on("Lisbon", [Answer::text(&json!({"facts": [fact]}).to_string())]);
    let (_bot, api) = serve(&format!("[memory]\nlull = '1s'\n{}", model.config()));
    let episode = api.add("g", 5, "I moved to Lisbon");
    let facts = |as_of: Option<&str>| {
        api.post("search", json!({"group_id": "g", "query": "home", "as_of": as_of}))["facts"]
            .take()
    };
    let found = wait_for("the fact", || facts(None).get(0).cloned());
    assert_eq!(found["fact"], "They live in Lisbon.");
    assert_eq!(found["valid_at"], "2024-01-05T00:00:00Z");
    assert!(episode.ends_with(found["episodes"][0].as_str().unwrap()));
    assert_eq!(api.find("g", "home"), ["I moved to Lisbon"]);
    assert_eq!(facts(Some("2024-01-04")), json!([]));

    api.ask(&format!("DELETE {episode}"), "");
    assert_eq!(facts(None), json!([]));
}

#[test]
fn facts_are_listed_as_of_a_date_and_open_loops_with_their_episodes() {
    let (_bot, api, _model) = with_a_past("");
    let held = |query: &str| {
        let answer = api.get(&format!("facts?group_id=g{query}"));
        Vec::from_iter(answer["facts"].as_array().unwrap().iter().map(|it| it["fact"].clone()))
    };
    assert_eq!(held(""), ["They live in Porto."]);
    assert_eq!(held("&as_of=2024-01-10T12:00:00%2B08:00"), ["They live in Lisbon."]);
    assert!(held("&as_of=2024-01-04").is_empty());
    assert_eq!(api.get("facts?group_id=g&offset=1"), json!({"facts": [], "total": 1}));

    let open = api.get("loops?group_id=g")["loops"][0].take();
    assert_eq!([&open["kind"], &open["text"]], ["decision", "sell the piano"]);
    let episode = format!("episodes/{}", open["episodes"][0].as_str().unwrap());
    assert_eq!(api.get(&episode)["episode_body"], "I have decided to sell the piano");
    api.ask(&format!("DELETE /v1/{episode}"), "");
    assert_eq!(api.get("loops?group_id=g"), json!({"loops": [], "total": 0}));

    for (query, field) in [
        ("facts", "group_id"),
        ("facts?group_id=g&as_of=soon", "as_of"),
        ("groups?limit=1001", "limit"),
    ] {
        let (status, answer) = api.ask(&format!("GET /v1/{query}"), "");
        assert!(status == 400 && answer["error"].to_string().contains(field), "{answer}");
    }
}

fn health_follows_the_platform<P: Platform>() {
    let platform = P::down();
    let (_bot, api) = serve(&platform.config());
    let health = || api.ask("GET /healthcheck", "");
    let cause =
        wait_for("a 503", || Some(health()).filter(|it| it.0 == 503)).1["error"].to_string();
    assert!(cause.to_lowercase().contains(P::NAME) && !cause.contains("sesame"), "{cause}");
    platform.come_up();
    wait_until("health", || health().0 == 200);
}

fn a_chat_is_a_scope_by_its_own_id<P: Platform>() {
    let mut scene = Scene::<P>::prepare();
    scene.configure(P::GROUP, WEB);
    let api = Api::start(&mut scene.bot);
    scene.ledger().wait_for_sign_in();
    scene.talk(ANA, "I play the oboe");
    assert!(api.find(&P::entry(ANA), "oboe").contains(&json!("I play the oboe")));
    assert!(api.find(&P::entry(BO), "oboe").is_empty());

    api.add(&P::entry(BO), 1, "My tuba is called Bertha");
    assert!(scene.prompt_for(BO, "how is my tuba?").contains("Bertha"));
    assert!(!scene.prompt_for(ANA, "who has a tuba?").contains("Bertha"));
}
