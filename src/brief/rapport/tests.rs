//! Scenarios in simulated time, read through the real word lists.

use std::sync::LazyLock;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{config::Config, language::Analysis};

static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::new(<_>::default()).unwrap());

const TALK: [&str; 6] = [
    "hey! how was your morning?",
    "I feel a bit nervous about the talk that I have to give to the whole team",
    "haha",
    "my sister says I should just picture them all as cabbages, does that ever work?",
    "我今天把稿子又改了一遍，感觉好多了",
    "thanks, that helps",
];
const INSULT: &str = "you are useless, shut up";

#[derive(Default)]
struct Chat {
    now: Time,
    rapport: Rapport,
}

impl Chat {
    fn say(&mut self, texts: &[&str], pause: Duration) -> Readings {
        for text in texts {
            self.now += pause;
            self.rapport.observe(self.now, &Analysis::of(&*CONFIG, *text).cues());
        }
        self.rapport.at(self.now)
    }

    fn chat(&mut self, texts: &[&str]) -> Readings {
        self.say(texts, Duration::seconds(30))
    }

    fn wait(&mut self, time: Duration) -> Readings {
        self.now += time;
        self.rapport.at(self.now)
    }
}

#[track_caller]
fn within(reading: f32, low: f32, high: f32) {
    assert!((low..=high).contains(&reading), "{reading} is outside {low}..={high}");
}

#[test]
fn closeness_takes_weeks_and_outlasts_a_holiday() {
    let mut chat = Chat::default();
    let mut days = |count| {
        for _ in 0..count {
            chat.chat(&TALK);
            chat.wait(Duration::days(1));
        }
        chat.rapport.at(chat.now).closeness
    };
    within(days(1), 0.02, 0.06);
    within(days(6), 0.15, 0.3);
    within(days(33), 0.6, 0.8);
    within(chat.wait(Duration::weeks(2)).closeness, 0.55, 0.75);
}

#[test]
fn a_flood_buys_no_more_closeness_than_a_good_talk() {
    within(Chat::default().say(&TALK.repeat(100), Duration::seconds(2)).closeness, 0.05, 0.065);
}

#[test]
fn engagement_needs_turns_pace_and_substance_and_passes() {
    let mut lively = Chat::default();
    within(lively.chat(&TALK.repeat(2)).engagement, 0.65, 1.0);
    within(lively.wait(Duration::hours(1)).engagement, 0.0, 0.02);
    within(Chat::default().chat(&TALK[1..2]).engagement, 0.1, 0.3);
    within(Chat::default().say(&TALK.repeat(2), Duration::minutes(30)).engagement, 0.1, 0.3);
    within(Chat::default().chat(&["ok", "yeah", "lol"].repeat(9)).engagement, 0.1, 0.4);
}

#[test]
fn hostility_passes_in_an_hour_and_hurt_in_a_day() {
    let mut chat = Chat::default();
    within(chat.chat(&[INSULT, "滚"]).hostility, 0.85, 1.0);
    let later = chat.wait(Duration::hours(1));
    within(later.hostility, 0.0, 0.15);
    within(later.hurt, 0.45, 0.7);
    within(chat.wait(Duration::hours(23)).hurt, 0.0, 0.05);
}

#[test]
fn an_apology_mends_more_than_warmth_and_a_barbed_one_nothing() {
    let hurt_after = |text| Chat::default().chat(&[INSULT, text]).hurt;
    let hurts = ["sorry, that was unfair", "love you", "it is raining", "sorry but you're stupid"];
    let hurts = hurts.map(hurt_after);
    assert!(hurts.is_sorted_by(|less, more| less + 0.05 < *more), "{hurts:?}");
}

#[test]
fn demands_and_repeats_are_pestering_for_a_while() {
    for pokes in [["hello??", "answer me", "在吗", "are you there"].as_slice(), &["tell a joke"; 5]]
    {
        let mut chat = Chat::default();
        assert!(!chat.chat(&pokes[..pokes.len() - 1]).pestering());
        assert!(chat.chat(&pokes[pokes.len() - 1..]).pestering());
        assert!(chat.chat(&pokes.repeat(20)).pestering());
        assert!(!chat.wait(Duration::minutes(30)).pestering());
    }
}

#[test]
fn talk_habit_and_distress_are_not_pestering() {
    assert!(!Chat::default().say(&TALK.repeat(10), Duration::seconds(3)).pestering());
    assert!(!Chat::default().chat(&["yes"; 9]).pestering());
    assert!(!Chat::default().chat(&[""; 9]).pestering());
    assert!(!Chat::default().say(&["good morning"; 9], Duration::days(1)).pestering());
    let mut chat = Chat::default();
    assert!(chat.chat(&["hello??"; 9]).pestering());
    assert!(!chat.chat(&["i can't breathe"; 9]).pestering());
}

#[test]
fn a_clock_that_jumps_back_neither_inflates_nor_freezes_it() {
    let mut chat = Chat::default();
    let before = chat.chat(&[INSULT]);
    assert_eq!(chat.wait(Duration::days(-365)), before);
    chat.chat(&["it is raining"]);
    within(chat.wait(Duration::days(1)).hurt, 0.0, 0.05);
}

#[test]
fn it_survives_storage_and_missing_fields() {
    let mut chat = Chat::default();
    chat.chat(&TALK);
    let stored = serde_json::to_string(&chat.rapport).unwrap();
    assert_eq!(serde_json::from_str::<Rapport>(&stored).unwrap(), chat.rapport);
    assert_eq!(serde_json::from_str::<Rapport>(r#"{"readings":{}}"#).unwrap(), Rapport::default());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

    #[test]
    fn readings_stay_in_range_whatever_the_clock_does(
        turns in prop::collection::vec((
            prop::sample::select([TALK.as_slice(), &[INSULT, "hello?", "sorry", "love you"]].concat()),
            prop_oneof![-60..600_i64, -1_000_000_000..1_000_000_000_i64],
        ), 0..40),
    ) {
        let mut chat = Chat::default();
        for (text, pause) in turns {
            let now = chat.say(&[text], Duration::seconds(pause));
            for reading in [now.closeness, now.engagement, now.hostility, now.hurt] {
                within(reading, 0.0, 1.0);
            }
        }
    }
}
