//! Work that grows with a history or with the store: erasures, the rewrite and backups.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
};

use super::{ERASED, OLD_MESSAGES, place_of, with_history};
use crate::{
    harness::wait_until,
    scene::{ANA, BO},
    stand_ins::{Platform, Telegram},
};

/// Each with its confirmation.
const REMOVE_HISTORY: (&str, &str) = ("/memory remove history", "Removed.");
const FORGET: (&str, &str) = ("/forget confirm", ERASED);

fn others_are_answered_meanwhile_and_they_afterwards((command, done): (&str, &str)) {
    let scene = with_history(["--person", &Telegram::entry(ANA)]);
    scene.platform.dm(ANA, command);
    scene.platform.dm(ANA, "I am back");
    scene.platform.dm(BO, "anyone there?");

    let order = [(BO, "anyone there?"), (ANA, done), (ANA, "I am back")];
    let places = order.map(|(chat, words)| place_of(scene.ledger(), chat, words));
    assert!(places.is_sorted(), "{order:?} came at {places:?}");
    let kept = scene.bot.export();
    assert!(kept.contains(r#""text":"I am back""#) && !kept.contains("ballast"));
}

fn it_is_finished_after_a_kill((command, done): (&str, &str)) {
    let mut scene = with_history(["--person", &Telegram::entry(ANA)]);
    scene.platform.dm(ANA, command);
    scene.talk(BO, "anyone there?");
    scene.bot.kill();
    assert_eq!(scene.ledger().times_tried(done), 0, "Bo had to wait until it was done");

    scene.start_bot();
    scene.ledger().wait_for_text(ANA, done);
    assert!(!scene.bot.export().contains("ballast"));
}

#[test]
fn while_a_history_is_removed_others_are_answered_and_its_owner_afterwards() {
    others_are_answered_meanwhile_and_they_afterwards(REMOVE_HISTORY);
}

#[test]
fn while_a_person_is_erased_others_are_answered_and_they_afterwards() {
    others_are_answered_meanwhile_and_they_afterwards(FORGET);
}

#[test]
fn the_removal_of_a_history_is_finished_after_a_kill() {
    it_is_finished_after_a_kill(REMOVE_HISTORY);
}

#[test]
fn an_erasure_is_finished_after_a_kill() {
    it_is_finished_after_a_kill(FORGET);
}

#[test]
fn people_are_answered_while_the_store_is_rewritten() {
    const REWRITTEN: &str = "the store was rewritten";
    let scene = with_history(["--group", "notes"]);
    scene.talk(ANA, "hello");
    scene.platform.dm(ANA, "/forget confirm");
    wait_until("the copy to begin", || scene.bot.path("data/store/sled.1").exists());

    scene.platform.dm(BO, "/timezone Berlin");
    scene.ledger().wait_for_text(BO, "Europe/Berlin");
    assert!(!scene.bot.log().contains(REWRITTEN), "Bo had to wait until it was done");
    scene.bot.wait_for_log(REWRITTEN);
    assert!(scene.bot.export().contains("Europe/Berlin"));
}

#[test]
fn people_are_answered_while_a_backup_waits_for_its_reader() {
    let scene = with_history(["--group", "notes"]);
    // As `betimes export` asks for it. It is far more than the socket holds.
    let mut socket = UnixStream::connect(scene.bot.path("data/store/control")).unwrap();
    socket.write_all(b"export\n").unwrap();
    let mut backup = BufReader::new(socket).lines().map(Result::unwrap);
    assert!(backup.next().unwrap().contains("betimes_format"));

    scene.talk(BO, "anyone there?");
    let episodes = backup.filter(|line| line.contains(r#""text":"ballast"#)).count();
    assert_eq!(episodes, OLD_MESSAGES, "Bo had to wait until the backup was broken off");
}
