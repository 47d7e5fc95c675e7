//! The bot as a service: systemd's protocol, credentials, reloading, and a second instance.

use std::{fs, os::unix::net::UnixDatagram};

use rustix::process::Signal;

use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, STRANGER, Scene},
    stand_ins::{Discord, Platform, Telegram},
};

const RELOADED: &str = "the configuration was reloaded";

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
fn sighup_reads_the_files_that_the_configuration_names() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[persona]\nplaybook = \"shop.toml\"");
    let stock = |bot: &Bot, goods| {
        bot.write("shop.toml", format!("extends = \"enquiry\"\nfacts = [\"We sell {goods}.\"]"));
    };
    stock(&scene.bot, "desks");
    scene.start_bot();
    assert!(scene.prompt_for(ANA, "hello").contains("We sell desks."));

    stock(&scene.bot, "lamps");
    scene.bot.signal(Signal::HUP);
    scene.bot.wait_for_log(RELOADED);
    assert!(scene.prompt_for(ANA, "and now?").contains("We sell lamps."));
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
