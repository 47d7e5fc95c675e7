//! The monitors that shape a reply without a word about it: triggers, mode and partnership.

use super::*;

#[test]
fn what_was_just_said_shapes_that_reply_and_no_later_one() {
    let mut story = Story::new(MODEL);
    let lookalikes = [
        "well done!",
        "I'm done with the dishes",
        "I'm not overwhelmed",
        "I'm in the zone 2 queue",
    ];
    story.days(0..14, &lookalikes).assert_silent("triggers");
    for (said, manner) in [
        ("I'm so done", "Ask nothing of them"),
        ("there is too much to do", "Keep to one thing"),
        ("the build keeps failing", "Take their side"),
        ("I keep putting the taxes off", "Make starting sound small"),
        ("I'm on a roll", "Do not distract them"),
        ("最近忙不过来", "一次只说一件"),
    ] {
        story.pass("1d").say(ANA, said);
        story.pass("1m").say(ANA, SMALL_TALK);
        assert_eq!(story.found("triggers").last().unwrap(), &[said]);
        assert_eq!(story.told(manner), 1, "{manner}");
    }
}

#[test]
fn what_they_want_sets_the_style_for_the_sitting() {
    let mut story = Story::new(MODEL);
    story
        .days(0..14, &["haha the bus was late", "the focus of my camera is off"])
        .assert_silent("mode");
    for (said, manner) in [
        ("I'm so sick of these meetings", "Listen, and fix nothing"),
        ("tell me a joke", "They want some fun"),
        ("looking back, I rushed that move", "Think along with them"),
        ("I need to focus now", "open no new subject"),
        ("any advice on sourdough", "They are after advice"),
    ] {
        story.pass("1d").say(ANA, said);
        story.pass("1m").say(ANA, SMALL_TALK);
        assert_has(&story.last_prompt(), manner);
        assert_eq!(story.found("mode").last().unwrap(), &[said]);
        story.pass("2h").say(ANA, SMALL_TALK);
        assert_lacks(&story.last_prompt(), manner);
    }
}

#[test]
fn after_refusals_and_corrections_it_backs_off_and_raises_nothing() {
    let (refusal, correction) = ("no thanks, that won't work", "that's not what I said");
    let mut story = Story::new(MODEL);
    story.days(0..14, &[]).days(14..17, &[refusal, correction, STRAIN]).days(17..19, &[]);
    assert_eq!(story.found("partnership"), [[correction, refusal, correction, refusal]]);
    assert_has(&story.last_prompt(), "suggest nothing, and follow their lead");
    assert_eq!((story.found("stress").len(), story.raised().len()), (1, 0));

    let mut story = Story::new(MODEL);
    story
        .days(0..14, &[])
        .days(14..21, &["I know", "no idea, nobody knows"])
        .assert_silent("partnership");
}

#[test]
fn openers_that_go_unanswered_count_too() {
    let mut story =
        Story::new(&format!("{MODEL}awareness.monitors.partnership.threshold = 2")).with_ana();
    story.answers(Ok("Hello there."));
    story.days(0..14, &[]).assert_silent("partnership");
    story.days(20..21, &[]).pass("1h");
    assert!(story.found("partnership")[0].iter().all(|text| !story.openers_on(text).is_empty()));
}
