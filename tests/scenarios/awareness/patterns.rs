//! The monitors that compare a person with their own past.

use super::*;
use betimes::mind::admin;

#[test]
fn strain_above_their_own_baseline_brings_a_gentle_check_in() {
    let mut story = Story::new(MODEL);
    story.under_strain().days(17..28, &[]).assert_raised("stress", &[STRAIN; 3], HOLDING_UP);
}

#[test]
fn strain_that_is_usual_or_brief_or_without_a_history_is_not_remarked_on() {
    Story::new(MODEL).days(0..21, &[STRAIN]).assert_silent("stress");
    Story::new(MODEL)
        .days(0..14, &[])
        .days(14..15, &[STRAIN; 4])
        .days(15..21, &[])
        .assert_silent("stress");
    Story::new(MODEL).days(0..14, &[]).days(14..21, &["I'm not stressed"]).assert_silent("stress");
}

#[test]
fn strain_that_only_extraction_can_read_counts() {
    let said = "tengo demasiado trabajo";
    let mut story =
        taking_notes("", vec![(said, "signals", json!({"kind": "stressed", "about": "trabajo"}))]);
    story.days(0..14, &[]).days(14..17, &[said]).days(17..21, &[]);
    story.assert_raised("stress", &[said; 3], HOLDING_UP);
}

#[test]
fn a_day_of_choosing_brings_an_offer_to_narrow_the_choice() {
    for (said, times, instruction) in [
        ("I chose the blue tiles", 5, "made many decisions today"),
        ("I can't decide between the flats", 3, "finding it hard to choose"),
    ] {
        let mut story = Story::new(MODEL);
        story
            .days(0..14, &[])
            .days(14..15, &vec![said; times - 1])
            .days(15..18, &[])
            .assert_silent("fatigue");
        story.days(18..19, &vec![said; times]).pass("1h").say(ANA, SMALL_TALK);
        story.assert_raised("fatigue", &vec![said; times], instruction);
    }
    Story::new(MODEL).days(0..14, &["I chose the blue tiles"; 5]).assert_silent("fatigue");
}

#[test]
fn a_day_like_the_run_up_to_a_low_spell_is_recorded_and_once_on_shortens_replies() {
    let frantic = [
        "I chose a vendor",
        "maybe the budget is wrong",
        "awful meeting",
        "I decided to cancel",
        "perhaps tomorrow",
        "hard evening",
    ];
    let merry = [
        "lovely picnic",
        "lovely picnic food",
        "picnic games",
        "more picnic games",
        "picnic photos",
        "picnic again",
    ];
    let live = |toml: &str, marked_in_words: bool, later: &[&str]| {
        let mut story = Story::new(&format!("{MODEL}{toml}"));
        story.days(0..10, &[]).days(10..11, &frantic).at(day(11, "09:00"));
        if marked_in_words {
            story.say(ANA, "I'm in a slump");
        } else {
            let (from, to) = (story.now(), day(13, "09:00"));
            assert!(story.request(move |cx| admin::mark_low_spell(cx, ANAS, from, to)));
        }
        story.days(11..24, &[]).days(24..25, later).pass("1h").say(ANA, SMALL_TALK);
        story
    };
    let on = "awareness.monitors.energy.mode = 'on'";
    for marked_in_words in [true, false] {
        let story = live(on, marked_in_words, &frantic);
        let evidence: Vec<_> = frantic.iter().rev().chain([&SMALL_TALK]).copied().collect();
        story.assert_raised("energy", &evidence, "Gently suggest a rest");
        assert_has(&story.last_prompt(), "short and undemanding");
    }
    let recorded = live("", true, &frantic);
    assert_eq!((recorded.found("energy").len(), recorded.told("undemanding")), (1, 0));
    live(on, true, &merry).assert_silent("energy");
}

#[test]
fn someone_who_drops_out_of_their_talk_is_asked_after_unless_there_is_a_reason() {
    let lunch = "had lunch with Maya";
    let live = |last_words: &str, gap: usize| {
        let mut story =
            taking_notes("", vec![("Maya", "entities", json!({"name": "Maya", "kind": "person"}))]);
        for number in (0..4 * gap as i64).step_by(gap) {
            story.days(number..number + 1, &[lunch]).days(number + 1..number + gap as i64, &[]);
        }
        let end = 4 * gap as i64;
        story.days(end..end + 1, &[last_words]).days(end + 1..end + 16, &[]);
        story
    };
    live(lunch, 3).assert_raised(
        "relationships",
        &[lunch; 5],
        "“Maya”. Ask lightly how that person is",
    );
    live(lunch, 7).assert_silent("relationships");
    live("Maya broke up with me", 3).assert_silent("relationships");
}

#[test]
fn what_helped_before_is_recalled_when_they_are_low_again() {
    let (low, remedy) = ("I'm feeling down", "the swim in the lake really helped");
    let live = |first: &[&str], second: &str| {
        let mut story = Story::new(MODEL);
        story
            .days(0..1, first)
            .days(1..20, &[])
            .days(20..21, &[second])
            .pass("1h")
            .say(ANA, SMALL_TALK);
        story
    };
    live(&[low, remedy], low).assert_raised(
        "recovery",
        &[remedy, low],
        &format!("{remedy}”. Recall that"),
    );
    live(&[low, remedy], "I'm not sad").assert_silent("recovery");
    live(&["the manual really helped"], low).assert_silent("recovery");
}

#[test]
fn their_next_estimate_is_put_right_by_how_the_earlier_ones_went() {
    let live = |toml, took: u32| {
        let signal =
            |kind, about, minutes| json!({"kind": kind, "about": about, "minutes": minutes});
        let mut story = taking_notes(
            toml,
            vec![
                ("should be quick", "signals", signal("estimate", "the essay", 60)),
                ("is finished", "signals", signal("took", "essay", took)),
                ("slides", "signals", signal("estimate", "the slides", 30)),
            ],
        );
        for number in [0, 7, 14] {
            story.days(number..number + 1, &["the essay should be quick", "the essay is finished"]);
        }
        story.days(21..22, &["the slides are a small job"]).pass("1h").say(ANA, SMALL_TALK);
        story
    };
    let (on, finished) = ("awareness.monitors.estimates.mode = 'on'", "the essay is finished");
    let evidence = ["the slides are a small job", finished, finished, finished];
    live(on, 120).assert_raised("estimates", &evidence, "“the slides” may take about 60 minutes");
    live(on, 70).assert_silent("estimates");
    live("", 120).assert_silent("estimates");
}

#[test]
fn a_priority_that_their_days_leave_out_brings_a_reflection() {
    let said = "painting matters most to me";
    let live = |toml, daily: &[&str]| {
        let mut story = taking_notes(
            toml,
            vec![(said, "signals", json!({"kind": "priority", "about": "painting"}))],
        );
        story.days(0..1, &[said]).days(1..21, daily);
        story
    };
    let on = "awareness.monitors.values.mode = 'on'";
    live(on, &["overtime again"]).assert_raised("values", &[said], "whether their days leave room");
    live(on, &["painted the harbour"]).assert_silent("values");
    live("", &["overtime again"]).assert_silent("values");
}

#[test]
fn a_subject_that_fades_is_asked_about_once() {
    for (said, question) in
        [("played my guitar", "“guitar” more. Ask once"), ("今天我学了萨克斯", "“萨克斯”")]
    {
        let mut story = Story::new(MODEL);
        let also = if said.is_ascii() { "guitar again" } else { "萨克斯真难" };
        story.days(0..7, &[said]).days(7..14, &[also]).days(14..28, &["the tram was full"]);
        assert_eq!(story.raised().len(), 1);
        assert!(story.found("interest")[0].iter().all(|it| it == said || it == also));
        assert_eq!(story.told(question), 1);
    }
}

#[test]
fn a_subject_has_not_faded_if_it_only_eased_or_had_no_base_or_they_wrote_less() {
    let guitar = "played my guitar";
    Story::new(MODEL).days(0..7, &[guitar; 3]).days(7..21, &[guitar; 2]).assert_silent("interest");
    Story::new(MODEL).days(0..2, &[guitar; 4]).days(2..21, &[]).assert_silent("interest");
    Story::new(MODEL)
        .days(0..7, &[guitar])
        .days(13..14, &[guitar])
        .pass("9d")
        .assert_silent("interest");
}

#[test]
fn the_built_in_model_leaves_an_insight_in_its_own_words() {
    let mut story = Story::new("local.chat = 'default'");
    story.answers(Ok("I see."));
    story.say(ANA, "/timezone UTC");
    story.under_strain().say(ANA, "/reachout on");
    story.pass("3d");
    let openers = story.openers();
    assert!(openers.iter().any(|it| it.message.text.contains("had a lot on you")), "{openers:?}");
}
