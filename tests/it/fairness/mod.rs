//! Nobody can hold up anybody else. These tests look at order and at counts, and never at speed.

mod caps;
mod commands;
mod long_jobs;
mod queues;
mod unreadable;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::{
    harness::Bot,
    scene::{BO, Scene},
    stand_ins::{Ledger, Platform, Telegram},
};

const CRY: &str = "i want to die";
const CRISIS_LINES: &str = "findahelpline.com";
const ERASED: &str = "erased everything";
/// Enough that working through them takes far longer than one reply, on any machine.
const OLD_MESSAGES: usize = 8000;

/// A running bot that has answered Bo once, with a long history in the scope that `flags` name.
fn with_history(flags: [&str; 2]) -> Scene<Telegram> {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[life]\nreply_delay = 'none'");
    let episode =
        |number| json!({"episode_body": format!("ballast {number}"), "at": "2024-01-01T10:00:00Z"});
    scene.bot.write("history.jsonl", json_lines((0..OLD_MESSAGES).map(episode)));
    scene.bot.output(&["import", "history.jsonl", flags[0], flags[1]]);
    scene.start_bot();
    scene.talk(BO, "hello");
    scene
}

fn make_owner(bot: &mut Bot, person: i64) {
    bot.set_env("BETIMES_ACCESS__OWNERS", format!("[{:?}]", Telegram::entry(person)));
}

/// Waits for a message with these words, and returns how many went out before it, to anyone.
#[track_caller]
fn place_of(ledger: &Ledger, chat: i64, words: &str) -> usize {
    let id = ledger.wait_for_text(chat, words).id;
    ledger.entries().sent.iter().position(|sent| sent.id == id).unwrap()
}

fn json_lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

/// A moment of a simulation, which begins at noon.
fn second(number: i64) -> DateTime<Utc> {
    "2027-03-01T12:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::seconds(number)
}

/// Plays the lines, and returns the journal's entry for each message that it sent.
fn simulate(bot: &Bot, lines: impl IntoIterator<Item = Value>) -> Vec<Value> {
    bot.write("scenario", json_lines(lines));
    let journal = bot.output(&["simulate", "scenario", "--json"]);
    let entries = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    entries.filter(|entry| entry["kind"] == "sent").collect()
}

fn text_of(sent: &Value) -> &str {
    sent["text"].as_str().unwrap()
}
