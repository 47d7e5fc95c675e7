//! The MCP server, at `/mcp` and as `betimes mcp`.

use std::{fs, process::Command, thread};

use serde_json::json;

use super::{
    Api, TOKEN, WEB,
    mcp_client::{BINARY, Client, HEADERS},
    serve, token, with_a_past,
};
use crate::{
    harness::Bot,
    scene::{ANA, Scene},
    stand_ins::{Platform, Telegram},
};

#[test]
fn each_tool_answers_as_its_route_does_over_both_transports() {
    let (bot, api, _model) = with_a_past(&token("a", "scopes = '*'"));
    for mut client in [Client::Http(api.of("a")), Client::start(&bot, &[])] {
        let id = client.add("notes", "green tea");
        let episode = format!("episodes/{}", id.as_str().unwrap());
        let g = json!({"group_id": "g"});
        for (tool, arguments, route) in [
            (
                "list_facts",
                json!({"group_id": "g", "as_of": "2024-01-09"}),
                "facts?group_id=g&as_of=2024-01-09",
            ),
            ("list_open_loops", g.clone(), "loops?group_id=g"),
            ("get_insights", g, "insights?group_id=g"),
            ("list_groups", json!({"limit": null}), "groups"),
            ("get_episode", json!({"id": id}), &episode),
        ] {
            assert_eq!(client.call(tool, arguments), Ok(api.get(route)), "{tool}");
        }
        assert_eq!(client.find("notes", "tea").unwrap(), ["green tea"]);
        client.add("notes", "black tea");
        assert_eq!(client.call("delete_episode", json!({"id": id})), Ok(json!({"erased": 1})));
        assert_eq!(api.find("notes", "tea"), ["black tea"]);
        assert_eq!(
            client.call("delete_group", json!({"group_id": "notes"})),
            Ok(json!({"erased": 1}))
        );
        assert!(api.find("notes", "tea").is_empty());
    }
}

#[test]
fn the_tools_say_what_they_do_and_fit_what_the_client_may_do() {
    let bot = Bot::new("");
    let marked = |options: &[&str], hint: &str| {
        let tools = Client::start(&bot, options).tools().into_iter();
        Vec::from_iter(
            tools.filter(|it| it["annotations"][hint] == true).map(|it| it["name"].clone()),
        )
    };
    assert_eq!(marked(&[], "destructiveHint"), ["delete_episode", "delete_group"]);
    assert_eq!(marked(&[], "readOnlyHint").len(), 6);

    let mut reader = Client::start(&bot, &["--read-only", "--scope", "notes"]);
    assert_eq!(reader.tools().len(), 6);
    let refusal = reader.call("add_episode", json!({"episode_body": "tea"})).unwrap_err();
    assert_eq!(refusal, "you may only read");

    let mut client = Client::start(&bot, &["--scope", "notes"]);
    for tool in client.tools() {
        let arguments = tool["inputSchema"]["properties"].as_object().unwrap();
        assert!(arguments.values().all(|it| it["description"].is_string()), "{tool}");
        assert!(!tool.to_string().contains("$ref") && !arguments.contains_key("persona"), "{tool}");
        let must_name_it = tool["inputSchema"]["required"].to_string().contains("group_id");
        assert_eq!(must_name_it, tool["name"] == "delete_group", "{tool}");
    }
    client.call("add_episode", json!({"episode_body": "green tea"})).unwrap();
    assert!(client.call("delete_group", json!({})).unwrap_err().contains("group_id"));
    assert_eq!(reader.find("notes", "tea").unwrap(), ["green tea"]);
}

#[test]
fn a_bad_argument_is_a_tool_error_that_names_the_field() {
    let (bot, api) = serve("");
    for mut client in [Client::start(&bot, &[]), Client::Http(api)] {
        for (tool, arguments, field) in [
            ("add_episode", json!({"group_id": "g"}), "episode_body"),
            ("add_episode", json!({"episode_body": "tea"}), "group_id"),
            (
                "add_episode",
                json!({"group_id": "g", "episode_body": "a", "at": "2999-01-01"}),
                "at:",
            ),
            ("search", json!({"group_id": "g", "query": "tea", "limit": "few"}), "limit:"),
            ("search", json!({"group_id": "g", "query": "tea", "persona": "vlad"}), "persona:"),
            ("list_facts", json!({"group_id": "g", "as_of": "March"}), "as_of:"),
            ("list_facts", json!({"group_id": "g", "date": "2024-03-01"}), "date:"),
            ("get_episode", json!({"id": "nonsense"}), "id:"),
        ] {
            let reason = client.call(tool, arguments).unwrap_err();
            assert!(reason.contains(field), "{tool}: {reason}");
        }
        assert_eq!(client.request("tools/call", json!({"name": "guess"}))["error"]["code"], -32602);
    }
}

#[test]
fn over_http_it_needs_a_token_and_refuses_what_is_not_the_protocol() {
    let (_bot, api) = serve("");
    assert_eq!(api.of("nobody").send("POST /mcp", HEADERS, b"{}").0, 401);
    assert_eq!(api.ask("GET /mcp", "").0, 405);
    assert!((400..500).contains(&api.send("POST /mcp", HEADERS, b"{\"id\":").0));
    assert_eq!(api.send("POST /mcp", HEADERS, &vec![b' '; (2 << 20) + 1]).0, 413);
}

#[test]
fn clients_share_the_store_with_each_other_and_with_a_bot_that_comes_and_goes() {
    let mut bot = Bot::new(WEB);
    let mut clients = [Client::start(&bot, &[]), Client::start(&bot, &[])];
    thread::scope(|threads| {
        for (name, client) in ["green", "black"].into_iter().zip(&mut clients) {
            threads.spawn(move || {
                (0..3).for_each(|cup| drop(client.add("g", &format!("{name} tea {cup}"))))
            });
        }
    });
    let [one, other] = &mut clients;
    assert_eq!(one.find("g", "tea").unwrap().len(), 6);

    let api = Api::start(&mut bot);
    other.add("g", "white tea");
    assert_eq!(api.find("g", "tea").len(), 7);

    bot.kill();
    assert_eq!(one.call("delete_group", json!({"group_id": "g"})), Ok(json!({"erased": 7})));
    assert!(!bot.export().contains(" tea"));
}

#[test]
fn it_needs_no_configuration_and_writes_only_protocol() {
    let bot = Bot::unconfigured();
    Client::start(&bot, &[]).add("g", "green tea");
    assert_eq!(Client::start(&bot, &[]).find("g", "tea").unwrap(), ["green tea"]);
    assert_eq!(bot.output(&["mcp"]), "");
    let wrong = bot.run(&["mcp", "--scope", "telegram:*"]);
    assert!(wrong.stdout.is_empty() && wrong.stderr.contains("never opens a chat"), "{wrong:?}");
}

#[test]
fn it_reaches_a_bot_that_serves_no_http_and_opens_a_dm_only_if_that_is_named() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.bot.set_env("BETIMES_WEB__LISTEN", "");
    scene.start_bot();
    scene.talk(ANA, "I play the oboe");
    let ana = Telegram::entry(ANA);
    let mut usual = Client::start(&scene.bot, &[]);
    assert!(usual.find(&ana, "oboe").unwrap_err().contains("opens no chat"));
    assert_eq!(usual.call("list_groups", json!({})).unwrap()["total"], 0);

    let mut named = Client::start(&scene.bot, &["--scope", &ana]);
    assert!(named.find(&ana, "oboe").unwrap().contains(&json!("I play the oboe")));
}

#[test]
fn each_character_has_its_own_memory_with_or_without_the_bot() {
    let mut bot = Bot::new(&format!("{WEB}[personas.vlad]\n"));
    let mut vlad = Client::start(&bot, &["--persona", "Vlad"]);
    vlad.add("g", "garlic tea");
    let api = Api::start(&mut bot);
    assert_eq!(vlad.find("g", "tea").unwrap(), ["garlic tea"]);
    assert!(api.find("g", "tea").is_empty());
    bot.refuses(&["mcp", "--persona", "igor"], &["--persona", "vlad"]);
}

#[test]
fn the_operator_can_reword_a_tool() {
    let bot = Bot::new("words_dir = 'mine'");
    fs::create_dir_all(bot.path("mine/en")).unwrap();
    bot.write("mine/en/agents.toml", "tools.add_episode.description = 'Keep a recipe.'");
    assert_eq!(Client::start(&bot, &[]).tools()[0]["description"], "Keep a recipe.");
    bot.write("mine/en/agents.toml", "tools.add.description = 'Keep a recipe.'");
    bot.refuses(&["check", "--offline"], &["agents.toml", "tools.add"]);
}

#[test]
#[ignore = "needs the Python SDK, which .ci/run installs"]
fn a_client_of_the_python_sdk_adds_an_episode_and_finds_it() {
    const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/mcp-sdk/bin/python");
    let (mut bot, api, _model) = with_a_past("");
    let visit = |bot: &Bot, server: [&str; 2]| {
        let mut command = Command::new(PYTHON);
        command.args(["-c", include_str!("sdk_client.py")]).args(server).current_dir(bot.path(""));
        let output = command.env_clear().env("HOME", bot.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(output.stdout, b"auto: green tea\nlegacy: green tea\n");
    };
    visit(&bot, [&format!("http://{}/mcp", api.address), TOKEN]);
    visit(&bot, [BINARY, "mcp"]);
    assert_eq!(bot.terminate(), Some(0));
    visit(&bot, [BINARY, "mcp"]);
}
