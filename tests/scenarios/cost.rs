//! Tokens, money and the cap on it.

use betimes::mind::views::{cost, troubles};

use super::story::*;

/// Each answer then costs 0.06 + 0.004 + 0.036, which is 0.1.
fn priced(more: &str) -> Story {
    let prices =
        "model.price = { input = 100, cached = 10, output = 360 }\naccess.owners = ['telegram:1']";
    let mut story = Story::new(&format!("{MODEL}{prices}\n{more}"));
    story.bill = Some(
        Bill::counted(1000, 400, 100).at(config(&format!("{MODEL}{prices}")).settings.model.price),
    );
    story
}

fn total(story: &Story) -> Bill {
    cost::days(story.store(), story.now().date_naive())
        .unwrap()
        .iter()
        .map(|it| it.total().bill)
        .sum()
}

#[test]
fn usage_gives_tokens_and_money_by_purpose_person_and_day() {
    let mut story = priced("");
    story.say(BO, "hello");
    story.pass("1d").say(BO, "hello");
    story.say(BO, "and again");
    story.say(ANA, "hello");
    let usage = story.say(ANA, "/usage");
    for line in [
        "reply: 3 calls, 1800 in, 1200 cached, 300 out, cost 0.3000",
        "Bo: 2 calls, 1200 in, 800 cached, 200 out, cost 0.2000\nAna: 1 call,",
        "2027-03-01 – 2027-03-02:",
    ] {
        assert_has(&usage, line);
    }
}

#[test]
fn the_cap_stops_replies_until_the_next_day_and_the_owner_hears_once() {
    let mut story = priced("model.daily_spend = 0.5");
    let answers = Vec::from_iter((0..9).map(|_| story.say(BO, "hello")));
    assert_eq!(total(&story).cost.to_string(), "0.5000");
    assert_eq!(answers.iter().filter(|it| it.contains("model.daily_spend was reached")).count(), 1);
    assert_has(&story.say(ANA, "/usage"), "Spent today: 0.5000 of 0.5000");
    story.say(BO, "/forget confirm");
    assert_has(&story.restart_at(day(0, "12:00")).say(BO, "hello"), "used up");
    assert_has(&story.at(day(1, "00:01")).say(BO, "hello"), "I see.");
}

#[test]
fn near_the_cap_a_crowd_gets_one_round_of_calls_at_a_time() {
    let mut story = priced("model.daily_spend = 0.5");
    story.model = Box::new(|_| None);
    (100..200).for_each(|it| drop(story.say(AccountId::new(Platform::Telegram, it), "hello")));
    assert_eq!(story.requests.iter().filter(|it| it.person.is_some()).count(), 8);
}

#[test]
fn the_characters_on_a_token_share_the_cap() {
    let mut story = priced("model.daily_spend = 0.5\npersonas.vlad.name = 'Vlad'");
    story.say(BO, "/persona vlad");
    (0..5).for_each(|_| drop(story.say(BO, "hello")));
    assert_has(&story.say(ANA, "hello"), "used up");
}

#[test]
fn what_nobody_counted_is_marked_as_an_estimate_and_an_outage_costs_nothing() {
    let mut story = priced("");
    let before = total(&story);
    story.answers(Err(ModelFailure::Unavailable { cause: "down".to_owned(), retry_after: None }));
    story.say(BO, "hello");
    assert_eq!(total(story.pass("1h")), before);
    story.bill = None;
    story.answers(Ok("I see."));
    story.say(BO, "hello");
    let added = total(&story) - before;
    assert!(added.tokens == added.estimated && added.output > 0 && !added.cost.is_zero());
}

#[test]
fn an_answer_after_midnight_is_booked_to_the_day_of_its_call() {
    let mut story = priced("");
    story.model = Box::new(|_| None);
    story.at(day(1, "23:59")).say(BO, "hello");
    let answer = Ok(Completion { bill: story.bill, ..Completion::of("I see.") });
    let call = story.requests.last().unwrap().id;
    story.pass("90s").handle(Event::Answered { call, answer });
    let days = cost::days(story.store(), story.now().date_naive()).unwrap();
    assert_eq!(
        (days[0].day, Some(days[0].total().bill)),
        (day(1, "00:00").date_naive(), story.bill)
    );
}

#[test]
fn a_reply_that_hangs_shows_long_before_its_time_out() {
    let mut story = priced("");
    story.model = Box::new(|_| None);
    story.say(BO, "hello");
    let hanging = |story: &Story| {
        troubles::view(story.store(), &config(MODEL).settings, story.now()).unwrap().hanging_since
    };
    assert_eq!(hanging(story.pass("20s")), None);
    story.say(BO, "hello?");
    assert_eq!(hanging(story.pass("20s")), Some(day(0, "09:00")));
    story.answer_last_call("I see.");
    assert_eq!(hanging(&story), None);
}

#[test]
fn a_cap_shows_once_it_is_used_up_and_before_anyone_is_refused() {
    let mut story = priced("model.daily_spend = 0.25");
    let settings = config("model.daily_spend = 0.25");
    let caps = |story: &Story| {
        troubles::view(story.store(), &settings.settings, story.now()).unwrap().caps.len()
    };
    while total(&story).cost.as_f64() < 0.25 {
        assert_eq!(caps(&story), 0);
        assert_has(&story.say(BO, "hello"), "I see.");
    }
    assert_eq!(caps(&story), 1);
}
