//! The `[tools]` table, and what `betimes check` says of it.

use std::{fs, os::unix::fs::symlink};

use betimes::config::Source;

use crate::{
    harness::{Bot, wait_until},
    stand_ins::{Mcp, Site, server::Server},
};

#[test]
fn check_lists_each_server_s_tools_and_shows_no_secret() {
    let server = Mcp::start();
    let calendar =
        server.over_stdio("calendar") + "allow = ['add_event', 'forecast']\nenv.KEY = 'key-77aa'\n";
    let weather = server
        .over_http("weather")
        .replace(&format!("token = '{}'", Mcp::TOKEN), "token_file = 'token'");
    let bot = Bot::new(&(calendar + &weather));
    bot.write("token", Mcp::TOKEN);

    assert!(
        !bot.output(&["check", "--offline"]).contains("tools.") && server.environments().is_empty()
    );
    let run = bot.run(&["check"]);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{run:?}");
    assert_eq!(
        Vec::from_iter(run.stdout.lines().filter(|it| it.contains("tools."))),
        [
            "ok   tools.mcp.calendar offers add_event (asks first), forecast",
            "ok   tools.mcp.calendar also has, if you allow them: die, echo, hang",
            "ok   tools.mcp.weather offers die, echo, forecast, hang",
            "ok   tools.mcp.weather also has, if you allow them: add_event (asks first)",
        ]
    );
    wait_until("the server to be stopped", || server.running() == 0);
}

#[test]
fn check_says_what_is_wrong_with_each_server() {
    let (server, site, closed) = (Mcp::start(), Site::start(), Server::reserve());
    let tables = [
        server.over_stdio("typo") + "allow = ['forcast']\n",
        server.over_http("locked").replace(Mcp::TOKEN, "hush"),
        format!("[tools.mcp.off]\nurl = 'http://{}/hush'\n", closed.address),
        format!("[tools.mcp.page]\nurl = '{}'\n", site.article("/hush", "Hush", "hush")),
        format!(
            "[tools.mcp.moved]\nurl = '{}'\n",
            site.redirect("/moved", &site.link("/away").replace("127.0.0.1", "localhost"))
        ),
        "[tools.mcp.absent]\ncommand = 'npx -y server'\n".to_owned(),
        "[tools.mcp.brief]\ncommand = '/bin/sh'\nargs = ['-c', 'echo hush; echo hush >&2']\n"
            .to_owned(),
    ];
    let said = Bot::new(&tables.concat()).refuses(
        &["check"],
        &[
            "FIX  tools.mcp.typo has no tool called forcast",
            "FIX  tools.mcp.locked: the server answered with status 401",
            "FIX  tools.mcp.off: the server cannot be reached",
            "FIX  tools.mcp.page: the server's answer is not MCP",
            "FIX  tools.mcp.moved: the server answered with status 307",
            "FIX  tools.mcp.absent: the command cannot be started: it is not in PATH",
            "FIX  tools.mcp.brief: the server ended",
        ],
    );
    assert!(!said.contains("hush"), "{said}");
    assert!(site.visits().iter().all(|(path, _)| path != "/away"));
}

#[test]
fn a_command_is_found_beside_the_file_or_in_either_path() {
    let server = Mcp::start();
    for (command, keys) in
        [("bin/own", ""), ("own", "env.PATH = 'bin:/usr/bin:/bin'"), ("bash", "")]
    {
        let mut bot = Bot::unconfigured();
        fs::create_dir_all(bot.path("etc/bin")).unwrap();
        symlink("/bin/bash", bot.path("etc/bin/own")).unwrap();
        bot.write(
            "etc/config.toml",
            server.over_stdio("desk").replace("/bin/bash", command) + keys,
        );
        bot.set_env("PATH", "/bin");
        bot.set_env("BETIMES_TOOLS__MCP__DESK__ENV__API_KEY", "007");
        assert!(bot.output(&["check", "--config", "etc/config.toml"]).contains("desk offers die"));
        let environment = server.environments().pop().unwrap();
        assert_eq!(
            (environment["API_KEY"].as_str(), environment.contains_key("HOME")),
            ("007", false)
        );
    }
}

#[test]
fn a_bad_setting_is_refused_by_its_key_and_not_quoted() {
    for (table, words) in [
        ("tools.allow_hosts = ['http://wiki.lan']", "tools.allow_hosts: write each host alone"),
        ("tools.allow_hosts = ['wiki.lan:8080']", "tools.allow_hosts: write each host alone"),
        ("[tools.mcp.a]", "tools.mcp.a: it needs a command or a url"),
        (
            "tools.mcp.a = { command = 'x', url = 'http://localhost' }",
            "tools.mcp.a: it needs a command or a url",
        ),
        ("tools.mcp.'a b'.command = 'x'", "tools.mcp.a b: a server's name"),
        ("tools.mcp.a.url = 'ftp://hush'", "tools.mcp.a.url: "),
        ("tools.mcp.a = { command = 'x', token = 'hush' }", "tools.mcp.a.token: it goes with url"),
        (
            "tools.mcp.a = { url = 'http://localhost', env.A = 'hush' }",
            "tools.mcp.a.env: it goes with command",
        ),
        (
            "tools.mcp.a = { url = 'http://localhost', token_file = 'none' }",
            "tools.mcp.a.token_file: ",
        ),
        ("tools.mcp.a = { command = 'x', env = 'KEY=hush' }", "tools.mcp.a.env: write it as"),
        ("tools.mcp.a = { command = 'x', env_files.KEY = 'none' }", "tools.mcp.a.env_files.KEY: "),
        ("tools.mcp.a = { command = 'x', people = ['ana'] }", "tools.mcp.a.people: "),
        (
            "tools.mcp.a = { command = 'x', allow = [], read_only = ['b'] }",
            "tools.mcp.a.read_only: ",
        ),
        ("tools.mcp.a = { command = 'x', timeout_ms = 0 }", "tools.mcp.a.timeout_ms: "),
    ] {
        let said = Bot::new(table).refuses(&["check", "--offline"], &["line 3", words]);
        assert!(!said.contains("hush"), "{said}");
    }
}

#[test]
fn a_server_is_for_everyone_unless_it_names_people() {
    let bot = Bot::new(
        "[tools.mcp]\nopen.command = 'x'\nown = { command = 'x', people = ['telegram:1'] }",
    );
    let tools = Source { file: Some(bot.path("config.toml")) }.load().unwrap().settings.tools;
    assert_eq!(tools.servers_for("telegram:1".parse().unwrap()), ["open", "own"]);
    assert_eq!(tools.servers_for("discord:1".parse().unwrap()), ["open"]);
}
