//! The bot as a service: systemd's protocol, credentials, reloading, and a second instance.

use std::{fs, os::unix::net::UnixDatagram};

use rustix::process::Signal;

use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, STRANGER, Scene},
    stand_ins::{Discord, Platform, Telegram},
};

const RELOADED: &str = "the configuration was reloaded";
const PHRASES: &str = "words/en/phrases.toml";
const OUR_PHRASE: &str = "snooze_ended = 'Rise and shine.'";

/// From here on it sees a change to its file.
fn running() -> Scene<Telegram> {
    let scene = Scene::start();
    scene.talk(ANA, "hello");
    scene
}

fn edit(bot: &Bot, old: &str, new: &str) {
    let config = fs::read_to_string(bot.path("config.toml")).unwrap();
    assert!(config.contains(old), "{config}");
    bot.write("config.toml", config.replace(old, new));
}

#[test]
fn it_tells_systemd_that_it_is_ready_alive_and_stopping() {
    let mut scene = Scene::<Telegram>::prepare();
    let socket = scene.bot.path("notify");
    let systemd = UnixDatagram::bind(&socket).unwrap();
    systemd.set_nonblocking(true).unwrap();
    scene.bot.set_env("NOTIFY_SOCKET", socket);
    scene.bot.set_env("WATCHDOG_USEC", "2000000");
    let hears = |state: &str| {
        let mut heard = [0; 64];
        wait_until(state, || systemd.recv(&mut heard).is_ok() && heard.starts_with(state.as_ref()));
    };

    scene.bot.start();
    ["READY=1", "WATCHDOG=1", "WATCHDOG=1"].into_iter().for_each(hears);
    scene.bot.signal(Signal::TERM);
    hears("STOPPING=1");
    assert_eq!(scene.bot.wait_for_exit(), Some(0));
}

#[test]
fn the_unit_s_configuration_serves_the_service_by_credentials_and_root_by_the_folder() {
    let (discord, mut bot) = (Discord::start(), Bot::unconfigured());
    bot.write("config.toml", include_str!("../../systemd/config.toml"));
    edit(&bot, "/var/lib/betimes", "data");
    bot.set_env("BETIMES_DISCORD__API_URL", discord.url());
    let secrets = [("discord", Discord::TOKEN), ("store.key", &"k".repeat(44))];

    bot.set_env("CREDENTIALS_DIRECTORY", bot.path(""));
    secrets.iter().for_each(|(name, secret)| bot.write(&format!("secrets_{name}"), secret));
    bot.start();
    discord.ledger().wait_for_sign_in();
    discord.dm(ANA, "hello");
    discord.ledger().wait_for_text(ANA, &Discord::entry(ANA));

    bot.set_env("CREDENTIALS_DIRECTORY", "");
    fs::create_dir(bot.path("secrets")).unwrap();
    secrets.iter().for_each(|(name, secret)| bot.write(&format!("secrets/{name}"), secret));
    assert!(bot.output(&["check"]).contains("the key fits"));
}

#[test]
fn saving_the_file_applies_it() {
    let scene = running();
    edit(&scene.bot, &Telegram::entry(ANA), &Telegram::entry(STRANGER));
    scene.bot.wait_for_log(RELOADED);
    scene.talk(STRANGER, "let in at last");
}

#[test]
fn saving_a_file_that_it_names_applies_that() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[persona]\nplaybook = \"shop.toml\"");
    let stock = |bot: &Bot, goods| {
        bot.write("shop.toml", format!("extends = \"enquiry\"\nfacts = [\"We sell {goods}.\"]"));
    };
    stock(&scene.bot, "desks");
    scene.start_bot();
    assert!(scene.prompt_for(ANA, "hello").contains("We sell desks."));

    stock(&scene.bot, "lamps");
    scene.bot.wait_for_log(RELOADED);
    assert!(scene.prompt_for(ANA, "and now?").contains("We sell lamps."));
}

/// With `words/en/phrases.toml`, if there is a phrase for it.
fn with_words(phrase: Option<&str>) -> Scene<Telegram> {
    let mut scene = Scene::<Telegram>::prepare();
    scene.bot.set_env("BETIMES_WORDS_DIR", "words");
    fs::create_dir_all(scene.bot.path("words/en")).unwrap();
    phrase.iter().for_each(|phrase| scene.bot.write(PHRASES, phrase));
    scene.start_bot();
    scene.talk(ANA, "hello");
    scene
}

fn uses_our_phrase(scene: &Scene<Telegram>) {
    scene.platform.dm(ANA, "/snooze off");
    scene.ledger().wait_for_text(ANA, "Rise and shine.");
}

#[test]
fn sighup_finds_a_new_word_file() {
    let scene = with_words(None);
    scene.bot.write(PHRASES, OUR_PHRASE);
    scene.bot.signal(Signal::HUP);
    scene.bot.wait_for_log(RELOADED);
    uses_our_phrase(&scene);
}

#[test]
fn a_file_that_is_empty_or_missing_while_it_is_saved_changes_nothing() {
    let scene = running();
    let config = fs::read(scene.bot.path("config.toml")).unwrap();
    scene.bot.write("config.toml", "");
    wait_until("a verdict", || {
        [RELOADED, "the file is empty"].iter().any(|it| scene.bot.log().contains(it))
    });
    scene.talk(ANA, "still there?");
    fs::remove_file(scene.bot.path("config.toml")).unwrap();
    scene.bot.wait_for_log("No such file");
    scene.talk(ANA, "and now?");
    scene.bot.write("config.toml", config);
    scene.bot.wait_for_log(RELOADED);
}

#[test]
fn a_half_written_file_applies_only_if_it_stays_so() {
    let scene = running();
    let config = fs::read_to_string(scene.bot.path("config.toml")).unwrap();
    scene.bot.write("config.toml", config.split_once("[access]").unwrap().0);
    scene.bot.wait_for_log("config.toml may be half written");
    scene.talk(ANA, "still there?");
    scene.bot.wait_for_log(RELOADED);
    scene.platform.dm(ANA, "and now?");
    scene.ledger().wait_for_text(ANA, &Telegram::entry(ANA));
}

#[test]
fn a_word_file_that_is_missing_for_a_moment_stays_in_force() {
    let scene = with_words(Some(OUR_PHRASE));
    fs::remove_file(scene.bot.path(PHRASES)).unwrap();
    scene.bot.signal(Signal::HUP);
    scene.bot.wait_for_log("phrases.toml may be half written");
    uses_our_phrase(&scene);
}

#[test]
fn an_edit_applies_once_the_card_that_it_names_is_there() {
    let scene = running();
    scene.configure(Telegram::GROUP, "[persona]\ncard = \"mira.json\"");
    scene.bot.wait_for_log("the old settings stay in force");
    scene.bot.write("mira.json", r#"{"description": "She keeps a lighthouse."}"#);
    scene.bot.wait_for_log(RELOADED);
    assert!(scene.prompt_for(ANA, "who are you?").contains("She keeps a lighthouse."));
}

#[test]
fn a_stop_in_the_middle_of_a_reload_is_clean() {
    let mut scene = running();
    scene.bot.signal(Signal::HUP);
    scene.bot.signal(Signal::TERM);
    assert_eq!(scene.bot.wait_for_exit(), Some(0));
    let log = scene.bot.log();
    assert!(!log.contains("panicked"), "{log}");
}

#[test]
fn a_broken_edit_keeps_the_old_settings_until_it_is_mended() {
    let scene = running();
    edit(&scene.bot, "people =", "peeple =");
    scene.bot.wait_for_log("the old settings stay in force: config.toml, line 4: access.peeple");
    scene.talk(ANA, "still there?");
    edit(&scene.bot, "peeple =", "people =");
    scene.bot.wait_for_log(RELOADED);
}

#[test]
fn a_key_that_needs_a_restart_says_so() {
    let scene = running();
    edit(&scene.bot, "/data\"", "/elsewhere\"");
    scene.bot.wait_for_log("the change to data_dir needs a restart");
    scene.talk(ANA, "still there?");
    assert!(!scene.bot.path("elsewhere").exists());
}

#[test]
fn a_second_instance_is_refused_and_the_first_carries_on() {
    let scene = running();
    scene.bot.refuses(&["run"], &["in use by another Betimes"]);
    scene.talk(ANA, "still there?");
    assert!(scene.bot.export().contains("still there?"));
}
