//! Their life comes before its own.

use super::*;

#[test]
fn at_most_a_third_are_about_its_day_and_never_two_in_a_row() {
    let mut story = Story::new("").with_ana();
    let raised = story.each_evening(0..30, "not much going on here really").topics();
    let own = Vec::from_iter(raised.iter().map(|it| it.1.is_its_own()));
    assert!(own.contains(&true) && own.windows(2).all(|pair| pair != [true, true]), "{raised:?}");
    assert!(
        (1..=own.len()).all(|first| 3 * own[..first].iter().filter(|it| **it).count() <= first)
    );
}

#[test]
fn its_own_questions_do_not_repeat_until_it_has_asked_them_all() {
    let mut story = Story::new("").with_ana();
    let asked = story.each_evening(0..30, "hey").raised_as(Source::CheckIn);
    assert_eq!(std::collections::BTreeSet::from_iter(asked[..12].iter().map(|it| &it.1)).len(), 12);
}

#[test]
fn to_someone_who_only_says_ok_it_writes_less_until_they_say_more() {
    let openers = |answer| Story::new("").with_ana().each_evening(0..21, answer).openers().len();
    let counts = ["ok", "嗯嗯", "pretty good week over here"].map(openers);
    assert!(matches!(counts, [1..=7, 1..=7, 10..=21]), "{counts:?}");
    let mut story = Story::new("").with_ana();
    let before = story.each_evening(0..21, "ok").openers().len();
    assert!(story.each_evening(21..28, "pretty good week over here").openers().len() >= before + 3);
}

#[test]
fn it_stops_telling_of_its_day_to_someone_who_brushes_that_off() {
    let mut story = Story::new("").with_ana();
    for number in 0..20 {
        let is_its_own =
            story.at(day(number, "19:00")).topics().last().is_some_and(|it| it.1.is_its_own());
        story.say(ANA, if is_its_own { "cool" } else { "pretty good week over here" });
    }
    assert_eq!(story.topics().iter().filter(|it| it.1.is_its_own()).count(), 2);
}

#[test]
fn the_daily_ai_reminder_goes_on_the_first_reply_unless_the_operator_wants_it_sooner() {
    for on_openers in [false, true] {
        let mut story = Story::new(&format!(
            "safety = {{ ai_reminder_daily = true, ai_reminder_on_openers = {on_openers} }}"
        ))
        .with_ana();
        story.at(day(0, "21:00")).say(ANA, "hey");
        story.until(|it| it.openers().last().is_some_and(|it| it.at > day(1, "00:00")));
        assert_eq!(story.openers().last().unwrap().message.footer.is_some(), on_openers);
        assert_eq!(story.say(ANA, "hey").contains("I'm an AI"), !on_openers);
    }
}
