//! Before, as well as after; and birthdays.

use super::*;

#[test]
fn what_matters_gets_a_word_the_evening_before_or_that_morning_and_a_question_after() {
    for seed in 0..8 {
        let mut story = Story::seeded("", seed, day(0, "19:00")).with_ana();
        story.say(ANA, "interview on friday at 3pm, what should I wear?");
        story.pass("9d");
        let ([(wished, wish)], [(asked, question)]) =
            (&story.raised_as(Source::PlanAhead)[..], &story.raised_as(Source::Plan)[..])
        else {
            panic!("{seed}: {:?}", story.topics());
        };
        assert!((day(3, "17:00")..day(4, "15:00")).contains(wished) && *asked > day(4, "15:00"));
        assert_has(wish, "ood luck");
        assert_has(wish, if *wished < day(4, "00:00") { "tomorrow" } else { "today" });
        assert_has(question, "“interview”");
        assert!(story.openers().len() <= 3 && story.openers_on("wear").is_empty());
    }
}

#[test]
fn the_wish_fits_the_event() {
    for (plan, wish) in
        [("surgery", Some("thinking of you")), ("wedding", Some("a good one")), ("haircut", None)]
    {
        let mut story = Story::new("").with_ana();
        story.say(ANA, &format!("{plan} on thursday at 2pm"));
        let wishes = story.pass("5d").raised_as(Source::PlanAhead);
        assert_eq!(wishes.len(), usize::from(wish.is_some()), "{plan}");
        wishes.iter().zip(wish).for_each(|((_, text), words)| assert_has(text, words));
    }
}

#[test]
fn the_wish_moves_with_its_plan() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "exam on wednesday at 2pm");
    story.pass("1h").say(ANA, "the exam was moved to friday");
    let [(at, _)] = story.pass("6d").raised_as(Source::PlanAhead)[..] else {
        panic!("{:?}", story.topics())
    };
    assert!((day(3, "17:00")..day(4, "14:00")).contains(&at));
}

#[test]
fn a_wish_keeps_to_their_snooze() {
    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "exam on wednesday at 2pm");
    story.say(ANA, "my birthday is 4 march");
    story.say(ANA, "/snooze 5d");
    assert_eq!(story.at(day(5, "08:00")).openers(), []);
}

#[test]
fn a_birthday_is_wished_on_its_morning_in_their_zone_every_year() {
    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "my birthday is 12 march");
    story.say(ANA, "/timezone Athens");
    story.at(day(300, "12:00")).say(ANA, "hey");
    let wishes = story.at(day(380, "12:00")).raised_as(Source::Birthday);
    let days = Vec::from_iter(wishes.iter().map(|(at, _)| at.format("%F").to_string()));
    assert_eq!(days, ["2027-03-12", "2028-03-12"]);
    assert!(
        wishes
            .iter()
            .all(|(at, text)| (6..11).contains(&at.hour()) && text.contains("Happy birthday")),
        "{wishes:?}"
    );
    assert_eq!(story.raised_as(Source::Plan), []);
}

#[test]
fn a_birthday_is_wished_on_the_date_last_told_and_not_once_it_is_removed() {
    let wished_after = |then: &str| {
        let mut story = Story::new(RULES).with_ana();
        story.say(ANA, "my birthday is on the 4th of march");
        story.pass("1h").say(ANA, then);
        Vec::from_iter(
            story
                .pass("9d")
                .raised_as(Source::Birthday)
                .iter()
                .map(|it| (it.0 - day(0, "00:00")).num_days()),
        )
    };
    assert_eq!(wished_after("oops, my birthday is march 6"), [5]);
    assert_eq!(wished_after("/memory remove history"), [0; 0]);
}

#[test]
fn a_hard_time_has_no_cheer() {
    let mut story = Story::new(RULES).with_ana();
    ["concert on wednesday", "my birthday is 5 march", "my mum died"]
        .iter()
        .for_each(|it| drop(story.say(ANA, it)));
    story.each_evening(1..6, "hey");
    assert_eq!(story.raised_as(Source::PlanAhead), []);
    assert_has(&story.raised_as(Source::Birthday)[0].1, "hard time");

    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "flight on friday for my grandma's funeral");
    assert_has(&story.pass("6d").raised_as(Source::PlanAhead)[0].1, "thinking of you");
}

#[test]
fn a_birthday_that_is_put_right_the_day_before_is_not_wished() {
    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "my birthday is 4 march");
    story.at(day(2, "15:00")).say(ANA, "oops my birthday is 4 may");
    assert_eq!(story.pass("3d").raised_as(Source::Birthday), []);
}

#[test]
fn with_their_zone_unknown_a_birthday_is_wished_at_their_hour_and_never_early() {
    let mut story = Story::seeded(RULES, 1, day(0, "09:10"));
    story.say(ANA, "/reachout on");
    story.say(ANA, "my birthday is 4 march");
    let [(at, _)] = story.pass("6d").raised_as(Source::Birthday)[..] else {
        panic!("{:?}", story.topics())
    };
    assert!((day(3, "08:00")..day(3, "11:00")).contains(&at));
}

#[test]
fn wishes_leave_room_to_ask_how_each_plan_went() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "exam on tuesday at 2pm");
    story.say(ANA, "interview on wednesday at 2pm");
    assert_eq!(story.pass("6d").raised_as(Source::Plan).len(), 2);
}

#[test]
fn a_round_birthday_is_wished_although_the_word_is_not_said() {
    let mut story = Story::new(RULES).with_ana();
    story.say(ANA, "i hit the big 4-0 on the 5th, not ready");
    story.each_evening(1..8, "hey");
    assert_eq!(
        (story.raised_as(Source::Birthday).len(), story.raised_as(Source::Plan).len()),
        (1, 0)
    );
}

fn words_of_joy_after(said: &[&str]) -> Vec<(Time, String)> {
    let mut story = Story::new("").with_ana();
    for it in said {
        story.pass("20m").say(ANA, it);
    }
    story.each_evening(1..7, "hey").raised_as(Source::GoodNews)
}

#[test]
fn good_news_is_remembered_once_on_a_later_day() {
    for news in [
        "They offered me the job! It's at a map company in Lisbon",
        "passed, with four minors",
        "i finally passed my driving test",
        "we got engaged!!",
        "答辩通过了！",
    ] {
        let [(at, _)] = words_of_joy_after(&[news])[..] else { panic!("{news}") };
        assert!((day(1, "09:00")..day(4, "00:00")).contains(&at), "{news}");
    }
}

#[test]
fn nothing_is_celebrated_that_is_not_theirs_not_new_or_no_longer_so() {
    for said in [
        &["I didn't get the job"][..],
        &["my sister got the job"],
        &["I hope I passed"],
        &["I got a job interview"],
        &["I got promoted two years ago"],
        &["I got the job but I don't want it"],
        &["grandpa passed"],
        &["I passed the bakery"],
        &["I got the job!", "the offer fell through"],
        &["I got the job!", "my dog died"],
        &["我朋友被录取了"],
    ] {
        assert_eq!(words_of_joy_after(said), [], "{said:?}");
    }
}
