//! How an insight reaches the person, and when it does not.

use super::*;

const COFFEE: &str = "[awareness.rules.coffee]
words = 'coffee | espresso'
unless = 'no coffee'
window = '7d'
threshold = 4
phrase = 'That makes {{ count }} coffees this week.'\n";

#[test]
fn with_consent_it_writes_first_about_it_and_can_say_why() {
    let mut story = Story::new("").with_ana();
    story.under_strain().pass("2d");
    assert_eq!(story.openers_on("How are you holding up?").len(), 1);
    let why = story.say(ANA, "/why");
    assert_has(&why, "because I had noticed something");
    assert_has(&why, STRAIN);

    let mut story = Story::new(MODEL).with_ana();
    assert_eq!(story.under_strain().pass("2d").told(HOLDING_UP), 1);
}

#[test]
fn without_consent_it_waits_for_a_reply_which_needs_no_model() {
    let mut story = Story::new("");
    assert_eq!(story.under_strain().pass("10h").openers(), []);
    assert_has(&story.say(ANA, SMALL_TALK), "How are you holding up?");
    assert_lacks(&story.say(ANA, SMALL_TALK), "holding up");
}

#[test]
fn it_is_pruned_like_any_suggestion_and_waits_for_a_better_moment() {
    for said in ["I'm devastated", "what is the capital of Peru?", "gotta go", "I need to vent"] {
        let mut story = Story::new(MODEL);
        story.under_strain().say(ANA, said);
        assert_eq!(story.told(HOLDING_UP), 0, "{said}");
        story.pass("12h").say(ANA, SMALL_TALK);
        assert_eq!(story.told(HOLDING_UP), 1, "{said}");
    }
}

#[test]
fn a_kind_that_is_waved_off_is_dropped_and_agreeing_is_no_refusal() {
    for (answer, times) in [("please stop analysing me", 1), ("别再分析我了", 1), ("I know", 2)]
    {
        let mut story = Story::new(MODEL);
        story.under_strain().say(ANA, SMALL_TALK);
        story.pass("1m").say(ANA, answer);
        story.days(17..45, &[]).days(45..48, &[STRAIN]).days(48..49, &[]);
        assert_eq!((story.found("stress").len(), story.raised().len()), (2, times), "{answer}");
    }
}

#[test]
fn nothing_personal_is_noticed_in_a_group_or_carried_into_one() {
    let mut story = Story::new(MODEL);
    for number in 0..17 {
        story
            .at(day(number, "10:00"))
            .say_in_club(ANA, if number < 14 { SMALL_TALK } else { STRAIN });
        story.days(number..number + 1, if number < 14 { &[] } else { &[STRAIN] });
    }
    story.pass("1h").say_in_club(ANA, SMALL_TALK);
    assert_eq!((story.found("stress").len(), story.told(HOLDING_UP)), (1, 0));
}

#[test]
fn the_mode_threshold_period_and_ignore_list_are_heeded() {
    for (setting, found, told) in [
        ("enabled = false", 0, 0),
        ("monitors.stress.mode = 'off'", 0, 0),
        ("monitors.stress.mode = 'record'", 1, 0),
        ("monitors.stress.threshold = 4", 0, 0),
        ("monitors.stress.period = '30d'", 0, 0),
        ("monitors.stress.ignore = ['audit']", 0, 0),
        ("monitors.stress.ignore = ['aud']", 1, 1),
    ] {
        let mut story = Story::new(&format!("{MODEL}awareness.{setting}"));
        story.under_strain().say(ANA, SMALL_TALK);
        assert_eq!(
            (story.found("stress").len(), story.told(HOLDING_UP)),
            (found, told),
            "{setting}"
        );
    }
}

#[test]
fn an_operators_rule_counts_matching_messages_in_its_window() {
    let mut story = Story::new(COFFEE);
    story.days(0..3, &["an espresso", "no coffee after that"]).days(3..10, &["coffeehouse jazz"]);
    story.days(10..13, &["more coffee"]).pass("1h").assert_silent("coffee");
    story.days(13..14, &["more coffee"]).pass("1h");
    assert_eq!(story.found("coffee"), [["more coffee"; 4]]);
    assert_has(&story.say(ANA, SMALL_TALK), "That makes 4 coffees this week.");
}

#[test]
fn two_insights_on_the_same_evidence_are_raised_as_one() {
    let rule = "[awareness.rules.audit]\nsignal = 'stressed'\nwindow = '7d'\nthreshold = 3\nphrase = 'Again?'";
    let mut story = Story::new(rule);
    let standing = |listed: Listed| format!("{} {:?}", listed.insight.monitor, listed.standing);
    let listed = story.under_strain().insights(rule, ANAS);
    assert_eq!(
        Vec::from_iter(listed.into_iter().map(standing)),
        ["stress Offered", "audit Merged"]
    );
    assert_eq!(story.days(17..22, &[]).raised().len(), 1);
}
