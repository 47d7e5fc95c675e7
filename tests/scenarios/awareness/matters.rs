//! The monitors of what extraction has found open: loops, commitments, decisions and lessons.

use super::*;

const LEASE: &str = "the landlord never answered about the lease";
const SPANISH: &str = "I've decided to learn Spanish";
const BACKUPS: &str = "from now on I make backups first";
const REPORT: &str = "I promised Bo the quarterly report";

fn story() -> Story {
    let open = |kind, text| json!({"kind": kind, "text": text});
    let dated = |kind, text, due| json!({"kind": kind, "text": text, "due": due});
    let done = |kind, text| json!({"kind": kind, "text": text, "done": true});
    taking_notes(
        "",
        vec![
            ("about the lease", "loops", open("thread", "the lease")),
            ("the visa", "loops", dated("thread", "the visa", "2027-05-01")),
            ("Spanish", "loops", open("decision", "learn Spanish")),
            (BACKUPS, "loops", open("lesson", "make backups")),
            ("made my backups", "loops", done("lesson", "make backups")),
            (REPORT, "loops", dated("promise", "quarterly report", "2027-03-20 13:00")),
            ("sent the quarterly", "loops", done("promise", "quarterly report")),
            ("ramen recipe", "loops", open("promise", "look up a ramen recipe")),
        ],
    )
}

#[test]
fn a_thread_that_is_left_open_is_followed_up_and_a_dated_one_is_left_alone() {
    let mut story = story();
    story.days(0..1, &[LEASE, "still waiting for the visa"]).days(1..7, &[]).assert_silent("loops");
    story.days(7..28, &[]).assert_raised("loops", &[LEASE], &format!("{LEASE}”. Ask lightly"));
}

#[test]
fn talk_that_circles_is_met_with_one_small_step() {
    let mut story = story();
    story.days(0..14, &[]).days(14..17, &[LEASE]).days(17..19, &[]).assert_silent("loops");
    story.days(19..20, &[LEASE]).days(20..28, &[]);
    story.assert_raised("loops", &[LEASE; 4], "keep coming back to “the lease”");
}

#[test]
fn a_promise_of_theirs_is_mentioned_as_it_falls_due_unless_it_is_kept() {
    let mut due = story();
    due.days(0..1, &[REPORT]).days(1..19, &[]).assert_silent("commitments");
    due.days(19..28, &[]).assert_raised("commitments", &[REPORT], "That is due about now");
    assert_eq!(due.raised(), [(day(19, "12:00"), "commitments")]);

    let mut kept = story();
    kept.days(0..1, &[REPORT]).days(1..10, &[]).days(10..11, &["sent the quarterly report"]);
    kept.days(11..28, &[]).assert_silent("commitments");
}

#[test]
fn it_keeps_a_promise_of_its_own() {
    let mut story = story();
    story.days(0..14, &[]).days(14..15, &["can you find me a recipe?"]).days(15..21, &[]);
    story.assert_raised(
        "commitments",
        &["I will look up a ramen recipe."],
        "Keep that promise now",
    );
}

#[test]
fn a_decision_is_asked_about_after_a_month_without_progress() {
    let mut stalled = story();
    stalled.days(0..1, &[SPANISH]).days(1..40, &[]);
    stalled.assert_raised("decisions", &[SPANISH], "whether that still stands");

    let mut moving = story();
    moving.days(0..1, &[SPANISH]).days(1..20, &[]).days(20..21, &["first Spanish class, loved it"]);
    moving.days(21..40, &[]).assert_silent("decisions");
}

#[test]
fn what_ripens_is_noticed_without_any_news() {
    let mut story = story();
    assert_eq!(story.days(0..1, &[SPANISH]).pass("31d").found("decisions"), [[SPANISH]]);
}

#[test]
fn a_lesson_gets_a_nudge_unless_it_was_applied() {
    let mut unapplied = story();
    unapplied.days(0..1, &[BACKUPS]).days(1..21, &[]);
    unapplied.assert_raised("lessons", &[BACKUPS], "have had a chance to try it");

    let mut applied = story();
    applied.days(0..1, &[BACKUPS]).days(1..10, &[]).days(10..11, &["made my backups like a pro"]);
    applied.days(11..28, &[]).assert_silent("lessons");
}

#[test]
fn at_most_one_is_raised_in_a_day() {
    let mut story = story();
    story
        .days(0..1, &[SPANISH])
        .days(16..17, &[BACKUPS])
        .days(23..24, &[LEASE])
        .at(day(31, "12:00"));
    for _ in 0..16 {
        story.pass("5h").say(ANA, SMALL_TALK);
    }
    let raised = story.raised();
    assert_eq!(Vec::from_iter(raised.iter().map(|it| it.1)), ["decisions", "loops", "lessons"]);
    assert!(raised.windows(2).all(|pair| pair[1].0 - pair[0].0 >= Duration::days(1)));
}
