//! A clock that jumps, either way, while it runs.

use super::story::*;

#[test]
fn a_reply_that_was_seconds_away_comes_in_seconds() {
    for jump in [Duration::minutes(-3), Duration::days(-400), Duration::days(400)] {
        let mut story = Story::new(&format!("{MODEL}conversation.debounce_ms = 1500"));
        assert_eq!(story.say(ANA, "hello"), "");
        let then = story.now() + jump;
        assert_eq!(story.set_clock(then).pass("2s").sent_as(SentAs::Reply).len(), 1, "{jump}");
    }
}

#[test]
fn the_history_keeps_its_order() {
    let mut story = Story::new(MODEL);
    story.say(ANA, "first the quince");
    let mut next = story.message(ANA, ChatId::Dm(ANA), "then the damson");
    next.sent_at += Duration::seconds(5);
    story.set_clock(day(-1, "09:00")).receive(next);
    let prompt = story.last_prompt();
    assert!(prompt.find("quince").unwrap() < prompt.find("damson").unwrap());
}

#[test]
fn a_year_ahead_for_a_minute_disorders_no_chat_and_delays_no_other_s_retention() {
    let mut story = Story::new(&format!("{MODEL}memory.retention = '30d'"));
    story.set_clock(day(365, "09:00")).say(ANA, "first the quince");
    let mut next = story.message(ANA, ChatId::Dm(ANA), "then the damson");
    next.sent_at += Duration::seconds(5);
    story.set_clock(day(0, "09:01")).receive(next);
    let prompt = story.last_prompt();
    assert!(prompt.find("quince").unwrap() < prompt.find("damson").unwrap());

    story.say(BO, "a medlar");
    assert_lacks(&story.pass("32d").stored(), "medlar");
}

#[test]
fn a_daily_reminder_is_not_repeated_by_a_step_back_nor_silenced_by_a_wrong_year() {
    let mut story = Story::new("");
    story.say(ANA, "/timezone UTC");
    story.say(ANA, "/remind every day at 10am stretch");
    story.at(day(0, "10:05")).set_clock(day(0, "09:30")).at(day(0, "12:00"));
    assert_eq!(story.sent_as(SentAs::Reminder).len(), 1);

    story.set_clock(day(365, "12:00")).set_clock(day(0, "12:01")).at(day(2, "12:00"));
    let times: Vec<_> = story.sent_as(SentAs::Reminder).iter().map(|sent| sent.at).collect();
    assert_eq!(times, [day(0, "10:00"), day(365, "12:00"), day(1, "10:00"), day(2, "10:00")]);
}

#[test]
fn a_jump_ahead_brings_no_burst_of_openers() {
    let mut story = Story::new("");
    for person in (10..30).map(|number| AccountId::new(Platform::Telegram, number)) {
        story.say(person, "/timezone UTC");
        story.say(person, "/reachout often");
    }
    story.set_clock(day(7, "15:00")).pass("9m");
    assert_eq!(story.openers(), []);
    assert!(!story.pass("2d").openers().is_empty());
}

#[test]
fn a_wrong_year_that_is_put_right_within_a_day_prunes_nothing_and_stops_no_pruning() {
    let mut story = Story::new("memory.retention = '30d'");
    story.say(ANA, "a medlar");
    story.restart_at(day(365, "09:00")).pass("20h").restart_at(day(1, "09:00"));
    assert_has(&story.pass("1h").stored(), "medlar");
    assert_lacks(&story.at(day(32, "09:00")).stored(), "medlar");
}
