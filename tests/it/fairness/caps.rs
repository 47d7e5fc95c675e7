//! The daily caps on model calls: that they hold, and that the owner hears of each.

use chrono::{Timelike, Utc};
use serde_json::json;

use super::{ERASED, make_owner, second, simulate, text_of};
use crate::{
    harness::{Bot, wait_until},
    scene::{ANA, BO, CROWD, Scene},
    stand_ins::{Model, Platform, Telegram},
};

const CAPPED: &str = "used up today's replies";
const ONLY_REPLIES: &str = "[memory]\nextract = false\n[life]\nreply_delay = 'none'";

/// With Bo as the owner, and in a zone in which the day does not end during the test.
fn start_with_caps(caps: &str) -> Scene<Telegram> {
    let zone = if (6..18).contains(&Utc::now().hour()) { "UTC" } else { "Pacific/Tarawa" };
    let mut scene = Scene::<Telegram>::prepare();
    let more = format!("{caps}\n{ONLY_REPLIES}\n[persona]\ntimezone = '{zone}'");
    scene.configure(Telegram::GROUP, &more);
    make_owner(&mut scene.bot, BO);
    scene.start_bot();
    scene
}

#[test]
fn a_person_s_cap_outlasts_their_erasure_until_the_day_ends() {
    const HOUR: i64 = 3600;
    let model = Model::start();
    let bot = Bot::new(&format!("{}daily_calls_per_person = 1\n{ONLY_REPLIES}", model.config()));
    let lines = [
        (0, "the first"),
        (60, "one too many"),
        (120, "/forget confirm"),
        (180, "as a newcomer"),
        (11 * HOUR, "late that day"),
        (22 * HOUR, "the next day"),
    ];
    let said = |(at, text)| json!({"at": second(at), "from": "ana", "text": text});
    let sent = simulate(&bot, lines.map(said));

    let times = |words| sent.iter().filter(|it| text_of(it).contains(words)).count();
    assert_eq!([ERASED, "You said", "the first", "the next day"].map(times), [1, 2, 1, 1]);
    assert_eq!(model.calls(), 2);
}

#[test]
fn what_keeps_the_cap_of_someone_erased_outlasts_a_restart_and_does_not_name_them() {
    let mut scene = start_with_caps("daily_calls_per_person = 1");
    scene.talk(ANA, "the first");
    scene.platform.dm(ANA, "/forget confirm");
    scene.ledger().wait_for_text(ANA, ERASED);
    wait_until("her id to be gone", || !scene.bot.export().contains(&Telegram::entry(ANA)));
    assert_eq!(scene.bot.terminate(), Some(0));

    scene.start_bot();
    scene.platform.dm(ANA, "as a newcomer");
    let answer = scene.ledger().wait_for(ANA, "an answer", |it| {
        it.text.contains(CAPPED) || it.text.contains("as a newcomer")
    });
    assert!(answer.text.contains(CAPPED), "{answer:?}");
    assert_eq!(scene.model.calls(), 1);
}

#[test]
fn the_owner_hears_of_each_cap_once() {
    let scene =
        start_with_caps("daily_calls = 4\ndaily_calls_per_person = 1\ndaily_calls_per_group = 1");
    let (telegram, ledger) = (&scene.platform, scene.ledger());
    let [a, b, c, d, e, f, g] = std::array::from_fn(|index| CROWD.start + index as i64);
    let meet_a_cap = |person| {
        telegram.dm(person, "one too many");
        ledger.wait_for_text(person, CAPPED);
    };
    for person in [a, b] {
        scene.talk(person, "hello");
        meet_a_cap(person);
    }
    telegram.mention(c, "hello");
    ledger.wait_for_text(Telegram::GROUP, "You said");
    telegram.mention(d, "one too many");
    ledger.wait_for_text(Telegram::GROUP, CAPPED);
    scene.talk(e, "the last of the day");
    meet_a_cap(f);
    meet_a_cap(g);

    ledger.wait_for_text(BO, "model.daily_calls was reached");
    telegram.dm(BO, "/usage");
    ledger.wait_for_text(BO, "4 of 4");
    let notices = ["daily_calls_per_person", "daily_calls_per_group", "daily_calls"]
        .map(|cap| ledger.times_sent(&format!("model.{cap} was reached")));
    assert_eq!(notices, [1, 1, 1]);
}
