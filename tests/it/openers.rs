//! Openers on the real wire: sent once at most, whatever the platform does.

use std::fs;

use chrono::{DateTime, TimeDelta, Timelike, Utc};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Fault, Hold, Platform, Telegram, Trouble},
};

on_both_platforms!(
    accepted_and_then_left_hanging_it_is_not_sent_again,
    killed_while_it_is_on_its_way_it_is_not_sent_again,
    none_goes_to_someone_who_has_blocked_the_bot,
    a_reaction_counts_as_an_answer,
);

pub const OPENER: &str = "So how was the interview?";
const HANDS_ALWAYS_FREE: &str = "[life.activity_hours]
work = []
training = []
meal = []
grooming = []
commute = []
errands = []
walk = []";

/// Each of `people` has said yes and told of a plan. For them and the persona it is early evening.
pub fn with_plans<P: Platform>(people: &[i64]) -> Scene<P> {
    let ahead = (18 - Utc::now().hour().cast_signed() + 11).rem_euclid(24) - 11;
    let mut scene = Scene::<P>::prepare();
    // The signs in these zones' names are the other way round.
    let persona = format!("[persona]\ntimezone = \"Etc/GMT{:+}\"", -ahead);
    scene
        .configure(P::GROUP, &format!("[memory]\nextract = false\n{persona}\n{HANDS_ALWAYS_FREE}"));
    scene.start_bot();
    for &person in people {
        scene.platform.dm(person, &format!("/timezone UTC{ahead:+}"));
        scene.platform.dm(person, "/reachout on");
        scene.talk(person, "job interview tomorrow at 3pm");
    }
    scene
}

/// Starts it again from a backup whose times are all so much earlier that the plan is just over.
pub fn skip_to_the_opener<P: Platform>(scene: &mut Scene<P>) {
    stop_until_the_opener(scene);
    scene.start_bot();
}

fn stop_until_the_opener<P: Platform>(scene: &mut Scene<P>) {
    assert_eq!(scene.bot.terminate(), Some(0));
    let backup = scene.bot.export();
    let timers = backup.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let looks = timers.filter(|record| record["value"]["alarm"]["look"].is_object());
    let due = looks.map(|timer| instant(timer["value"]["at"].as_str().unwrap())).max().unwrap();
    restore(&scene.bot, &moved_back(&backup, due - Utc::now()));
    scene.model.on("interview", vec![Answer::text(OPENER); 2]);
}

fn instant(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

/// Values hold times in RFC 3339, and timers' keys hold them as microseconds in hexadecimal.
fn moved_back(backup: &str, by: TimeDelta) -> String {
    let by = TimeDelta::seconds(by.num_seconds() + 1);
    let times = Regex::new(r#""([0-9-]{10}T[0-9:.]+Z)"|due/([0-9a-f]{16})"#).unwrap();
    let earlier = |found: &Captures| match found.get(1) {
        Some(time) => serde_json::to_string(&(instant(time.as_str()) - by)).unwrap(),
        None => {
            let micros = i64::from_str_radix(&found[2], 16).unwrap();
            format!("due/{:016x}", micros - by.num_microseconds().unwrap())
        }
    };
    let checksum = Regex::new(r#","checksum":"\w+""#).unwrap();
    checksum.replace(&times.replace_all(backup, earlier), "").into_owned()
}

fn restore(bot: &Bot, backup: &str) {
    bot.write("earlier.jsonl", backup);
    fs::remove_dir_all(bot.path("data")).unwrap();
    bot.output(&["restore", "earlier.jsonl"]);
}

fn accepted_and_then_left_hanging_it_is_not_sent_again<P: Platform>() {
    let mut scene = with_plans::<P>(&[ANA]);
    scene.ledger().plan(OPENER, Fault::HangsAfterAccepting);
    skip_to_the_opener(&mut scene);
    scene.bot.wait_for_log("may have been sent");
    // Had she written now, that alone would have withdrawn it.
    wait_until("the outbox to empty", || !scene.bot.export().contains("\"letter/"));
    assert_eq!((scene.ledger().times_tried(OPENER), scene.ledger().times_sent(OPENER)), (1, 1));

    scene.talk(ANA, "it went well");
    assert!(scene.model.requests_about("it went well")[0].to_string().contains(OPENER));
}

#[test]
fn on_telegram_it_is_not_sent_again_after_any_server_error() {
    let mut scene = with_plans::<Telegram>(&[ANA, BO]);
    for status in [500, 502] {
        scene.ledger().plan(OPENER, Fault::StatusAfterAccepting(status));
    }
    skip_to_the_opener(&mut scene);
    wait_until("both openers", || scene.ledger().times_sent(OPENER) >= 2);
    wait_until("the outbox to empty", || !scene.bot.export().contains("\"letter/"));
    assert_eq!(scene.ledger().times_tried(OPENER), 2);
}

fn killed_while_it_is_on_its_way_it_is_not_sent_again<P: Platform>() {
    let mut scene = with_plans::<P>(&[ANA]);
    scene.ledger().plan(OPENER, Fault::HangsAfterAccepting);
    skip_to_the_opener(&mut scene);
    scene.ledger().wait_for_text(ANA, OPENER);
    assert!(scene.bot.export().contains("\"letter/"));
    scene.bot.kill();
    scene.start_bot();
    scene.settle(ANA);
    assert_eq!(scene.ledger().times_tried(OPENER), 1);
}

fn none_goes_to_someone_who_has_blocked_the_bot<P: Platform>() {
    let (mut scene, hold) = (with_plans::<P>(&[ANA, BO]), Hold::default());
    scene.model.on("go away", [Answer::text("As you wish.").held_by(&hold)]);
    scene.platform.dm(ANA, "go away");
    scene.model.wait_for_request("go away");
    scene.platform.block(ANA);
    hold.release();
    scene.bot.wait_for_log("may not write there");

    skip_to_the_opener(&mut scene);
    scene.ledger().wait_for_text(BO, OPENER);
    scene.platform.dm(ANA, "/why");
    scene.ledger().wait_for_text(ANA, "I couldn't reach you");
    assert_eq!(scene.ledger().times_tried(OPENER), 1);
}

fn a_reaction_counts_as_an_answer<P: Platform>() {
    let mut scene = with_plans::<P>(&[ANA]);
    skip_to_the_opener(&mut scene);
    let opener = scene.ledger().wait_for_text(ANA, OPENER);
    let is_unanswered = || scene.bot.export().contains("\"unanswered\":1");
    wait_until("the opener to be counted", is_unanswered);
    scene.platform.react(ANA, &opener);
    wait_until("the reaction to be counted", || !is_unanswered());
}

/// A reply may ask after the plan too, and would get the opener's words.
fn settle_without_the_model(scene: &Scene<Telegram>) {
    scene.ledger().wait_for_text(ANA, "I won't write first");
    scene.platform.dm(ANA, "/status");
    scene.ledger().wait_for_text(ANA, "for me, and I'm");
}

#[test]
fn none_goes_out_before_telegram_s_whole_backlog_is_read() {
    let mut scene = with_plans::<Telegram>(&[ANA, BO]);
    stop_until_the_opener(&mut scene);
    (0..250).for_each(|_| scene.platform.say_in_group(BO, "chatter"));
    scene.platform.dm(ANA, "/reachout off");
    scene.platform.troubles().plan("/getupdates post", [Trouble::Status(502); 3]);
    scene.start_bot();
    scene.ledger().wait_for_text(BO, OPENER);
    settle_without_the_model(&scene);
    assert_eq!(scene.ledger().times_tried(OPENER), 1);
}

#[test]
fn none_goes_out_while_telegram_cannot_be_polled() {
    let (mut scene, hold) = (with_plans::<Telegram>(&[ANA]), Hold::default());
    scene.model.on("interview", [Answer::text(OPENER).held_by(&hold)]);
    let calls = scene.model.calls();
    skip_to_the_opener(&mut scene);
    wait_until("the opener to be worded", || scene.model.calls() > calls);
    let troubles = scene.platform.troubles();
    troubles.plan("/getupdates post", [Trouble::Status(502); 4]);
    // This ends the poll that is open.
    scene.platform.say_in_group(BO, "chatter");
    wait_until("two polls to fail", || troubles.left() <= 2);
    scene.platform.dm(ANA, "/reachout off");
    hold.release();
    settle_without_the_model(&scene);
    assert_eq!(scene.ledger().times_tried(OPENER), 0);
}
