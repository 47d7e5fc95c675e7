//! The MCP client against a server of the official SDK.

use std::{process::Stdio, time::Duration};

use betimes::{
    chat::{Effect, ToolId},
    config::Source,
    tools::{MOST_CHARACTERS, ToolFailure, Tools},
};
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{
    harness::{Bot, wait_until},
    stand_ins::Mcp,
};

const SUNNY: &str = "Sunny in Oslo, 21 degrees.";

/// Its one server is called `desk`.
struct Client {
    tools: Tools,
    folder: Bot,
}

impl Client {
    fn new(config: &str) -> Self {
        let bot = Bot::new(config);
        bot.write("city.key", "key-77aa\n");
        let config = Source { file: Some(bot.path("config.toml")) }.load().unwrap();
        Self { tools: Tools::new(&config.settings.tools), folder: bot }
    }

    async fn names(&self) -> Vec<String> {
        self.tools.list(&["desk".to_owned()]).await.into_iter().map(|it| it.id.name).collect()
    }

    async fn call(&self, name: &str, arguments: Value) -> Result<String, ToolFailure> {
        let id = ToolId { server: "desk".to_owned(), name: name.to_owned() };
        self.tools.call(&id, arguments.as_object().unwrap().clone()).await
    }

    async fn forecast(&self) -> Result<String, ToolFailure> {
        self.call("forecast", json!({ "city": "Oslo" })).await
    }

    async fn broken(&self, name: &str, arguments: Value) -> String {
        match self.call(name, arguments).await {
            Err(ToolFailure::Broken(why)) => why,
            other => panic!("{other:.200?}"),
        }
    }
}

fn both_ways(keys: &str) -> [(Mcp, Client); 2] {
    [Mcp::over_stdio, Mcp::over_http].map(|table| {
        let server = Mcp::start();
        let client = Client::new(&(table(&server, "desk") + keys));
        (server, client)
    })
}

fn over_stdio(keys: &str) -> (Mcp, Client) {
    let server = Mcp::start();
    let client = Client::new(&(server.over_stdio("desk") + keys));
    (server, client)
}

fn called(server: &Mcp) -> Vec<String> {
    server.calls().into_iter().map(|(name, _)| name).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn only_read_only_tools_are_offered_and_can_be_called() {
    for (server, client) in both_ways("") {
        assert_eq!(client.names().await, ["die", "echo", "forecast", "hang"]);
        assert_eq!(client.forecast().await.unwrap(), SUNNY);
        assert_eq!(client.broken("add_event", json!({})).await, "no such tool is allowed");
        assert_eq!(server.calls(), [("forecast".to_owned(), json!({ "city": "Oslo" }))]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn allow_names_the_tools_instead() {
    for (server, client) in both_ways("allow = ['add_event', 'typo']") {
        let tools = client.tools.list(&["desk".to_owned()]).await;
        assert_eq!(Vec::from_iter(tools.iter().map(|it| it.effect)), [Effect::Changes]);
        assert_eq!(tools[0].schema["properties"]["title"]["type"], "string");
        assert_eq!(
            client.call("add_event", json!({ "title": "Tea" })).await.unwrap(),
            "Added Tea."
        );
        assert_eq!(client.forecast().await, Err(ToolFailure::not_allowed()));
        assert_eq!(called(&server), ["add_event"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tool_s_own_error_is_passed_on_and_costs_no_restart() {
    for (server, client) in both_ways("") {
        for (city, words) in [("Atlantis", "No such city."), ("", "city is missing")] {
            let outcome = client.call("forecast", json!({ "city": city })).await;
            assert_eq!(outcome, Err(ToolFailure::Reported(words.to_owned())));
        }
        assert!(server.environments().len() <= 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_result_is_cut_and_a_huge_one_is_refused() {
    for (_server, client) in both_ways("") {
        let long = client.call("echo", json!({ "text": "雨", "times": 200_000 })).await.unwrap();
        assert!(long == "雨".repeat(MOST_CHARACTERS) + "\n[…]");
        client.broken("echo", json!({ "text": "a", "times": 5 << 20 })).await;
        assert_eq!(client.forecast().await.unwrap(), SUNNY);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_hangs_costs_that_call_which_is_not_repeated() {
    for (server, client) in both_ways("timeout_ms = 3000") {
        assert_eq!(client.broken("hang", json!({})).await, "the server did not answer within 3s");
        wait_until("it and its child to be killed", || server.running() == 0);
        assert_eq!(client.forecast().await.unwrap(), SUNNY);
        assert_eq!(called(&server), ["hang", "forecast"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_dies_in_a_call_is_started_again_at_the_next() {
    let (server, client) = over_stdio("");
    assert_eq!(client.broken("die", json!({})).await, "the server ended, or closed the connection");
    wait_until("its child to be killed", || server.running() == 0);
    assert_eq!((client.names().await.len(), server.environments().len()), (4, 1));
    assert_eq!(client.forecast().await.unwrap(), SUNNY);
    assert_eq!(
        (called(&server), server.environments().len()),
        (vec!["die".into(), "forecast".into()], 2)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hang_is_noticed_also_when_its_caller_has_left() {
    let (server, client) = over_stdio("timeout_ms = 3000");
    tokio::select! {
        outcome = client.call("hang", json!({})) => panic!("{outcome:?}"),
        () = async { while server.calls().is_empty() { tokio::time::sleep(Duration::from_millis(5)).await } } => {}
    }
    wait_until("it to be killed", || server.running() == 0);
    assert_eq!(client.forecast().await.unwrap(), SUNNY);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_broken_call_does_not_cost_another_that_is_under_way() {
    let (server, client) = over_stdio("");
    let breaking = async {
        client.broken("echo", json!({ "text": "a", "times": 5 << 20 })).await;
        server.release();
    };
    let (waiting, ()) = tokio::join!(client.call("hang", json!({})), breaking);
    assert_eq!(waiting.unwrap(), "At last.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_is_started_once_at_its_first_use_and_stopped_with_the_tools() {
    let (server, client) = over_stdio("");
    assert!(client.tools.list(&[]).await.is_empty() && server.environments().is_empty());
    assert!(join_all((0..8).map(|_| client.names())).await.iter().all(|it| it.len() == 4));
    assert_eq!((server.environments().len(), server.running()), (1, 1));
    drop(client);
    wait_until("it to be stopped", || server.running() == 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_is_down_is_rested_and_then_tried_again() {
    let (server, client) = over_stdio("");
    server.set_down(true);
    for _ in 0..50 {
        assert!(client.names().await.is_empty());
    }
    assert!(server.environments().len() < 5);
    server.set_down(false);
    let look = || tokio::runtime::Handle::current().block_on(client.names());
    tokio::task::block_in_place(|| wait_until("its tools", || !look().is_empty()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_first_start_goes_on_without_the_reply() {
    let server = Mcp::start();
    let held = server
        .over_stdio("desk")
        .replace("\"exec 3", "\"until [ -e go ]; do sleep 0.1; done; exec 3");
    let client = Client::new(&held);
    assert!(client.names().await.is_empty());
    assert!(futures::poll!(Box::pin(client.names())).is_ready());
    client.folder.write("go", "");
    assert_eq!(client.forecast().await.unwrap(), SUNNY);
    assert_eq!((client.names().await.len(), server.environments().len()), (4, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_gets_only_its_own_environment_and_its_keys_are_not_passed_on() {
    let (server, client) =
        over_stdio("env = { CITY = 'Oslo', DAYS = 3 }\nenv_files.KEY = 'city.key'");
    let said = client.call("echo", json!({ "text": "Oslo?key=key-77aa" })).await;
    assert_eq!(said.unwrap(), "Oslo?key=<secret>");
    let mut environment = server.environments().remove(0);
    // The shell adds it.
    assert!(std::path::Path::new(&environment.remove("PWD").unwrap()).join("config.toml").exists());
    assert_eq!(json!(environment), json!({ "CITY": "Oslo", "DAYS": "3", "KEY": "key-77aa" }));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_http_server_that_has_forgotten_the_session_costs_no_call() {
    let [_, (server, client)] = both_ways("");
    client.names().await;
    server.forget_sessions().await;
    assert_eq!(client.forecast().await.unwrap(), SUNNY);
    assert_eq!(called(&server), ["forecast"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn read_only_vouches_for_a_tool_that_its_server_does_not_mark() {
    let (_server, client) = over_stdio("read_only = ['add_event']");
    let tools = client.tools.list(&["desk".to_owned()]).await;
    assert_eq!(Vec::from_iter(tools.iter().map(|it| it.effect)), [Effect::Reads; 5]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_speaks_only_the_newest_protocol_is_understood() {
    for (server, client) in both_ways("") {
        server.refuse_older_protocols();
        assert_eq!(client.forecast().await.unwrap(), SUNNY);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_died_while_idle_costs_no_call() {
    let (server, client) = over_stdio("");
    client.names().await;
    server.end_the_last_run();
    // Nothing shows when the client has noticed.
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(client.forecast().await.unwrap(), SUNNY);
    assert_eq!(server.environments().len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the Python SDK, which .ci/run installs"]
async fn a_server_of_the_python_sdk_is_understood() {
    const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/mcp-sdk/bin/python");
    const SCRIPT: &str = include_str!("../stand_ins/weather_server.py");
    let mut command = tokio::process::Command::new(PYTHON);
    command.args(["-c", SCRIPT, "http"]).stdout(Stdio::piped()).kill_on_drop(true);
    let mut server = command.spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let port = output.next_line().await.unwrap().unwrap();
    // The SDK redirects from this path to `/mcp`.
    let over_http = format!("url = 'http://127.0.0.1:{port}/mcp/'");
    for keys in [format!("command = {PYTHON:?}\nargs = ['-c', {SCRIPT:?}]"), over_http] {
        let client = Client::new(&format!("[tools.mcp.desk]\n{keys}"));
        assert_eq!(client.forecast().await.unwrap(), SUNNY);
        assert_eq!(client.names().await, ["forecast"]);
        assert!(matches!(client.call("forecast", json!({})).await, Err(ToolFailure::Reported(_))));
    }
}
