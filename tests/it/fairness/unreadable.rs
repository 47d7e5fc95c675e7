//! A stored record with a field of the wrong type costs only what needed it.

use std::fs;

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{json_lines, make_owner};
use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, CROWD, Scene},
    stand_ins::{Fault, Platform, Telegram},
};

const OWNER: i64 = CROWD.start;
/// Ana's word, which also goes into the field: a parser's complaint would quote it.
const WORD: &str = "marmalade";

/// Stopped, with a history, a reminder and an unsent reply of Ana's in its store.
fn in_the_middle_of_a_chat() -> Scene<Telegram> {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[life]\nreply_delay = 'none'");
    make_owner(&mut scene.bot, OWNER);
    scene.bot.make_its_clock_movable();
    scene.start_bot();
    scene.talk(ANA, &format!("I hide the {WORD}"));
    scene.platform.dm(ANA, &format!("/remind in 15 minutes stir the {WORD}"));
    scene.ledger().wait_for_text(ANA, "Reminder set");
    scene.ledger().plan("unsent", Fault::HangsBeforeAccepting);
    scene.platform.dm(ANA, &format!("unsent {WORD}"));
    wait_until("the attempt", || scene.ledger().times_tried("unsent") == 1);
    scene.bot.kill();
    scene
}

/// By way of a backup, in each record of this kind that is Ana's or the only one. Returns their keys.
fn mistype(bot: &Bot, kind: &str, field: &str) -> Vec<String> {
    let (mut lines, mut keys) = (Vec::new(), Vec::new());
    for text in bot.export().lines() {
        let mut line: Value = serde_json::from_str(text).unwrap();
        let key = line["key"].as_str().unwrap_or_default().to_owned();
        let is_hers = key.starts_with(&format!("{kind}/")) && text.contains(&Telegram::entry(ANA));
        if is_hers || key == format!("{kind}/") {
            *line["value"].pointer_mut(field).expect("the record has no such field") = json!(WORD);
            keys.push(key);
        }
        line.as_object_mut().unwrap().remove("checksum");
        lines.push(line);
    }
    assert!(!keys.is_empty(), "the backup holds no {kind}");
    bot.write("edited.jsonl", json_lines(lines));
    fs::remove_dir_all(bot.path("data")).unwrap();
    bot.output(&["restore", "edited.jsonl"]);
    keys
}

fn it_goes_on_and_reports(kind: &str, field: &str) {
    let mut scene = in_the_middle_of_a_chat();
    let keys = mistype(&scene.bot, kind, field);
    scene.start_bot();
    scene.talk(BO, "hello");
    // Her reminder is due by then.
    scene.bot.move_its_clock(TimeDelta::minutes(20));
    scene.platform.dm(ANA, "hello again");

    wait_until("a key in the log", || keys.iter().any(|key| scene.bot.log().contains(key)));
    scene.talk(BO, "anyone there?");
    let notice = scene.ledger().wait_for(OWNER, "a notice", |_| true);
    assert!(!notice.text.contains(WORD), "{notice:?}");
    assert_eq!(scene.bot.terminate(), Some(0));
    assert!(!scene.bot.log().contains(WORD), "the log quotes her");
}

#[test]
fn a_person() {
    it_goes_on_and_reports("person", "/record/quiet");
}

#[test]
fn a_member_of_a_chat() {
    it_goes_on_and_reports("tie", "/record/unreachable");
}

#[test]
fn an_episode() {
    it_goes_on_and_reports("episode", "/id");
}

#[test]
fn a_reminder() {
    it_goes_on_and_reports("loop", "/id");
}

#[test]
fn a_timer() {
    it_goes_on_and_reports("timer", "/alarm");
}

#[test]
fn an_unsent_message() {
    it_goes_on_and_reports("letter", "/parts_sent");
}

#[test]
fn its_day() {
    it_goes_on_and_reports("day", "/life/seed");
}
