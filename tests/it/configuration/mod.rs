//! `init`, `check`, and what the operator is told about a fault in their files.

mod cards;

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::json;

use crate::{
    harness::Bot,
    scene::Scene,
    stand_ins::{Answer, Platform, Telegram},
};

const CHECK: &[&str] = &["check", "--offline"];

#[test]
fn init_writes_a_private_file_that_loads_and_never_overwrites_it() {
    let bot = Bot::unconfigured();
    bot.output(&["init"]);
    let file = bot.path("config.toml");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(bot.output(CHECK).contains("Configuration: config.toml"));

    bot.write("config.toml", "# mine");
    bot.refuses(&["init"], &["already exists"]);
    assert_eq!(fs::read_to_string(file).unwrap(), "# mine");
}

#[test]
fn a_wrong_key_is_named_with_its_file_and_line_but_not_its_value() {
    let bot = Bot::new("\n[telegram]\ntokn = \"1:sesame\"");
    for command in [&["run"], &["chat"], CHECK, &["export", "backup"], &["restore", "backup"]] {
        let said = bot.refuses(command, &["config.toml, line 5", "telegram.tokn", "`token`"]);
        assert!(!said.contains("sesame"), "{said}");
    }
    assert!(!bot.path("data").exists());
}

#[test]
fn a_value_that_cannot_be_used_is_named_with_its_line() {
    for (setting, key) in [
        ("[persona]\ntimezone = \"Mars/Olympus\"", "persona.timezone"),
        ("[persona]\nbedtime = \"07:30\"", "persona.bedtime"),
        ("[life.activity_hours]\nwalk = [\"02:00-04:00\"]", "life.activity_hours.walk"),
        ("[life.activity_hours]\nwork = [\"10:00-10:20\"]", "life.activity_hours.work"),
        ("[access]\npeople = [\"ana\"]", "access.people"),
        ("[model]\nhelper = \"small\"", "model.helper"),
        ("[discord]\ntoken_file = \"absent\"", "discord.token_file"),
    ] {
        Bot::new(setting).refuses(CHECK, &["config.toml, line 4", key]);
    }
}

#[test]
fn an_unknown_category_is_named_with_the_known_ones() {
    let bot = Bot::new("[life.activity_hours]\njuggling = []");
    bot.refuses(CHECK, &["life.activity_hours", "`juggling`", "`leisure`"]);
}

#[test]
fn a_broken_playbook_is_named_with_its_key() {
    let bot = Bot::new("[persona]\nplaybook = \"shop.toml\"");
    bot.write("shop.toml", "extends = \"enquiry\"\nformality = \"chummy\"");
    bot.refuses(CHECK, &["shop.toml", "formality"]);
}

#[test]
fn a_picture_without_a_card_is_refused() {
    let bot = Bot::new("[persona]\ncard = \"wren.png\"");
    let mut picture = Vec::new();
    png::Encoder::new(&mut picture, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    bot.write("wren.png", picture);
    bot.refuses(CHECK, &["wren.png", "no card in it"]);
}

#[test]
fn the_environment_overrides_the_file_and_is_named_when_it_is_wrong() {
    let mut bot = Bot::new("[persona]\nname = \"Wren\"");
    bot.set_env("BETIMES_PERSONA__NAME", "Juno");
    assert!(bot.output(CHECK).contains("For Juno it is"));
    bot.set_env("BETIMES_PERSONA__WAKE", "dawn");
    bot.refuses(CHECK, &["BETIMES_PERSONA__WAKE"]);
}

#[test]
fn a_container_platforms_variables_are_no_settings() {
    let mut bot = Bot::new("");
    for service in ["BETIMES", "BETIMES_WEB", "BETIMES_MODEL__A", "BETIMES_DB_1"] {
        for (name, value) in [
            ("SERVICE_HOST", "10.0.0.11"),
            ("SERVICE_PORT", "7420"),
            ("SERVICE_PORT_HTTP_ALT", "7420"),
            ("PORT", "tcp://10.0.0.11:7420"),
            ("PORT_7420_TCP", "tcp://10.0.0.11:7420"),
            ("PORT_7420_TCP_ADDR", "10.0.0.11"),
            ("PORT_53_UDP_PORT_START", "53"),
            ("NAME", "/bot/betimes"),
        ] {
            bot.set_env(&format!("{service}_{name}"), value);
        }
    }
    bot.set_env("BETIMES_ENV_BETIMES_PERSONA__NAME", "Other");
    bot.set_env("BETIMES_PERSONA__NAME", "/a/b");
    assert!(bot.output(CHECK).contains("For /a/b it is"));
}

#[test]
fn a_mistyped_variable_is_refused() {
    for name in
        ["BETIMES_PERSONA_NAME", "BETIMES_DATADIR", "BETIMES_WEB__PORT", "BETIMES_MODLE__NAME"]
    {
        let mut bot = Bot::new("");
        bot.set_env(name, "7420");
        bot.refuses(CHECK, &["BETIMES_", "unknown field"]);
    }
}

#[test]
fn a_variable_that_looks_like_a_number_is_text_where_text_is_wanted() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.bot.set_env("BETIMES_MODEL__NAME", "4.10");
    scene.bot.set_env("BETIMES_MODEL__MAX_REPLY_TOKENS", "77");
    scene.bot.set_env("BETIMES_MODEL__EXTRA_BODY__TEMPERATURE", "0.5");
    scene.bot.set_env("BETIMES_MODEL__VISION", "True");
    scene.bot.set_env("BETIMES_WEB__TOKEN", "0071234567890123");
    assert!(scene.bot.output(&["check"]).contains("0071234567890123"));
    let sent =
        ["model", "max_tokens", "temperature"].map(|it| scene.model.requests()[0][it].clone());
    assert_eq!(sent, [json!("4.10"), json!(77), json!(0.5)]);
}

#[test]
fn the_operators_words_and_key_file_are_used() {
    let scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "api_key_file = \"model.key\"");
    scene.bot.write("model.key", "\u{feff}sk-sesame\r\n");
    scene.model.on("Hello", [Answer::error(401, "no such key: sk-sesame")]);
    scene.bot.refuses(&["check"], &["no such key: <secret>"]);

    let bot = Bot::new("words_dir = \"mine\"");
    fs::create_dir_all(bot.path("mine/en")).unwrap();
    bot.write("mine/en/phrases.toml", "snooze_ended = \"Rise and shine.\"");
    assert!(bot.run_with_input(&["chat"], "/snooze off\n").stdout.contains("Rise and shine."));
}

#[test]
fn an_added_language_without_phrases_is_confirmed_by_its_own_name() {
    let bot = Bot::new("words_dir = \"mine\"");
    fs::create_dir_all(bot.path("mine/it")).unwrap();
    bot.write("mine/it/language.toml", "name = \"Italiano\"");
    let said = bot.run_with_input(&["chat"], "/language it\n/language fr\n").stdout;
    assert!(said.contains("Italiano it is.") && said.contains("Va pour le français."), "{said}");
}

#[test]
fn with_nothing_to_serve_run_says_where_to_put_a_token() {
    let mut bot = Bot::unconfigured();
    bot.set_env("BETIMES_WEB__LISTEN", "");
    bot.refuses(&["run"], &["betimes init", "DISCORD_TOKEN"]);
}

#[test]
fn check_tries_the_model_unless_it_is_offline() {
    let scene = Scene::<Telegram>::prepare();
    scene.bot.output(CHECK);
    assert!(scene.model.requests().is_empty());
    scene.model.on("Hello", [Answer::error(404, "no such model")]);
    scene.bot.refuses(&["check"], &["no such model"]);
    assert!(scene.bot.output(&["check"]).contains("answered in"));
}

#[test]
fn completions_need_no_configuration_and_know_the_flags() {
    for shell in ["bash", "zsh", "Fish"] {
        assert!(Bot::unconfigured().output(&["completions", shell]).contains("max-calls"));
    }
}
