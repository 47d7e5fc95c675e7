//! A newcomer's first five minutes, at a terminal.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{
    harness::Bot,
    scene::{ANA, BO, STRANGER, on_both_platforms},
    stand_ins::{Answer, Model, Platform, Telegram},
    terminal::Terminal,
};

const KEY: &str = "sk-the-key-of-this-test";

on_both_platforms!(init_and_one_dm_give_a_bot_that_answers_its_owner_who_then_admits_others);

/// The one thing that a newcomer would not do is to point it at the stand-in.
fn newcomer<P: Platform>(platform: &P) -> Bot {
    let mut bot = Bot::unconfigured();
    bot.set_env(&format!("BETIMES_{}__API_URL", P::NAME.to_uppercase()), platform.url());
    bot
}

fn begin<P: Platform>(bot: &Bot, arguments: &[&str]) -> Terminal {
    let mut terminal = Terminal::run(bot, arguments);
    terminal.answer("Language", "");
    terminal.answer("time zone", "Europe/Berlin");
    terminal.answer("Platform", P::NAME);
    terminal
}

fn code_in(terminal: &mut Terminal) -> String {
    terminal.read_to("It works once.");
    terminal.read_to("Start it").split_whitespace().next().unwrap().to_owned()
}

fn mode(bot: &Bot, name: &str) -> u32 {
    bot.path(name).metadata().unwrap().permissions().mode() & 0o777
}

fn init_and_one_dm_give_a_bot_that_answers_its_owner_who_then_admits_others<P: Platform>() {
    let (platform, model) = (P::start(), Model::start().counting());
    let (bot, ledger) = (newcomer(&platform), platform.ledger());
    let mut terminal = begin::<P>(&bot, &["init"]);
    terminal.answer("token (it will not show)", P::TOKEN);
    assert!(terminal.read_to("language model").contains("https://"));
    terminal.answer("Model (", &model.url());
    terminal.answer("API key", KEY);
    terminal.read_to("2  stand-in-2");
    terminal.answer("Which model", "2");
    terminal.read_to("stand-in-2 answered");
    terminal.answer("Price of input", "$0.10 $0.01 $0.40");
    terminal.answer("most to spend", "");
    let code = code_in(&mut terminal);
    terminal.answer("now?", "");
    ledger.wait_for_sign_in();

    platform.dm(ANA, &code.to_lowercase());
    ledger.wait_for_text(ANA, "my owner now");
    platform.dm(ANA, "marmalade");
    ledger.wait_for_text(ANA, "You said marmalade");
    platform.command(ANA, ANA, "usage", "");
    ledger.wait_for_text(ANA, "of 1.0000");

    platform.dm(STRANGER, &code);
    ledger.wait_for_text(STRANGER, "private bot");
    platform.dm(BO, "knock knock");
    let admit = format!("/admit {}", P::entry(BO));
    platform.press(ANA, &ledger.wait_for(ANA, "Bo's knock", |it| it.buttons == [&*admit]), &admit);
    ledger.wait_for_text(BO, "let in");
    platform.dm(BO, "quince");
    ledger.wait_for_text(BO, "You said quince");
    platform.command(ANA, P::GROUP, "admit", "");
    let admitted = ledger.wait_for_text(P::GROUP, "may now talk to me").text;
    assert!(admitted.contains("Climb"), "it goes by its title: {admitted}");
    platform.mention(STRANGER, "damson");
    ledger.wait_for_text(P::GROUP, "damson");

    let visible = terminal.shown() + &fs::read_to_string(bot.path("config.toml")).unwrap();
    assert!(!visible.contains(P::TOKEN) && !visible.contains(KEY), "{visible}");
    assert_eq!(
        ["secrets", "secrets/model", "secrets/owner-code"].map(|it| mode(&bot, it)),
        [0o700, 0o600, 0o600]
    );
    assert_eq!(model.troubles().keys(), [format!("Bearer {KEY}")]);
    assert!(model.requests().iter().all(|it| it["model"] == "stand-in-2"));
    assert!(!bot.export().to_uppercase().contains(&code));
}

#[test]
fn a_token_or_a_key_that_is_refused_is_asked_for_again() {
    let (platform, model) = (Telegram::start(), Model::start());
    model.on("Hello", [Answer::error(401, "Incorrect API key: wrong-key")]);
    let bot = newcomer(&platform);
    let mut terminal = begin::<Telegram>(&bot, &["init"]);
    terminal.answer("token (it will not show)", "9:wrong");
    assert!(terminal.read_to("Try again").contains("FIX"));
    terminal.answer("keep it", "");
    terminal.answer("token (it will not show)", &format!(" \"{}\" ", Telegram::TOKEN));
    terminal.answer("Model (", &model.url());
    terminal.answer("API key", "wrong-key");
    terminal.answer("Which model", "STAND");
    terminal.answer("Which model [stand-in-2]", "");
    assert!(terminal.read_to("Try again").contains("rejected the key"));
    terminal.answer("keep it", "again");
    terminal.answer("Model (", &model.url());
    terminal.answer("API key", KEY);
    terminal.answer("Which model", "other");
    terminal.answer("Price of input", "");
    let code = code_in(&mut terminal);
    terminal.answer("now?", "n");
    assert_eq!(terminal.wait_for_exit(), Some(0));
    assert!(!terminal.shown().contains("wrong-key"));

    let checked = bot.output(&["check"]);
    assert!(checked.contains("other answered") && checked.contains(&code), "{checked}");
    assert_eq!(fs::read_to_string(bot.path("secrets/model")).unwrap().trim(), KEY);
}

#[test]
fn leaving_half_way_writes_nothing() {
    let platform = Telegram::start();
    let bot = newcomer(&platform);
    let mut terminal = begin::<Telegram>(&bot, &["init"]);
    terminal.answer("token (it will not show)", Telegram::TOKEN);
    terminal.answer("Model (", "\u{4}");
    assert_eq!(terminal.wait_for_exit(), Some(1));
    assert!(!bot.path("config.toml").exists() && !bot.path("secrets").exists());
}

#[test]
fn for_the_service_it_replaces_only_the_packaged_file_and_keeps_the_secrets_out_of_it() {
    let platform = Telegram::start();
    let mut bot = newcomer(&platform);
    bot.set_env("BETIMES_DATA_DIR", bot.path("state"));
    let arguments = ["init", "--service", "--config", "config.toml"];
    let packaged = include_str!("../../systemd/config.toml");
    bot.write("config.toml", format!("{packaged}# mine"));
    bot.refuses(&arguments, &["already exists"]);

    bot.write("config.toml", packaged);
    let mut terminal = begin::<Telegram>(&bot, &arguments);
    terminal.answer("token (it will not show)", Telegram::TOKEN);
    terminal.answer("Model (", "none");
    let code = code_in(&mut terminal);
    terminal.read_to("systemctl enable --now betimes");
    assert_eq!(terminal.wait_for_exit(), Some(0));
    let names = ["config.toml", "secrets/store.key", "secrets/telegram"];
    assert_eq!(names.map(|it| mode(&bot, it)), [0o644, 0o600, 0o600]);
    assert!(!fs::read_to_string(bot.path("config.toml")).unwrap().contains(&code));

    // As systemd hands them over, to a service that cannot read the folder.
    fs::create_dir(bot.path("credentials")).unwrap();
    for name in ["store.key", "telegram", "owner-code"] {
        fs::rename(
            bot.path("secrets").join(name),
            bot.path(&format!("credentials/secrets_{name}")),
        )
        .unwrap();
    }
    bot.set_env("CREDENTIALS_DIRECTORY", bot.path("credentials"));
    bot.start();
    platform.dm(ANA, &format!("/start {code}"));
    platform.ledger().wait_for_text(ANA, "my owner now");
}
