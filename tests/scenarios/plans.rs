//! "How did it go?", and the other things that it writes first about.

use super::story::*;

#[test]
fn it_asks_about_the_interview_afterwards_at_a_decent_hour_whenever_it_was_told() {
    for hour in 0..24 {
        let mut story =
            Story::seeded("", hour, day(0, "00:20") + Duration::hours(hour as i64)).with_ana();
        story.say(ANA, "job interview tomorrow at 3pm");
        story.pass("3d");
        let [asked] = &story.openers_on("did it go")[..] else { panic!("told at {hour}") };
        assert!(
            asked.at > day(1, "16:00") && (9..22).contains(&asked.at.hour()),
            "{hour}: {asked:?}"
        );
        assert_has(&story.say(ANA, "/why"), "“job interview tomorrow at 3pm”");
    }
}

#[test]
fn a_plan_in_chinese_is_followed_up_in_chinese() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "明天下午三点面试");
    assert_has(&story.pass("3d").openers_on("面试")[1].message.text, "怎么样");
}

#[test]
fn with_their_zone_unknown_it_reads_the_time_late_and_asks_for_the_zone_once() {
    let mut story = Story::new("");
    story.say(ANA, "/reachout on");
    assert_has(&story.say(ANA, "exam tomorrow at 9am"), "/timezone");
    assert_lacks(&story.say(ANA, "dentist on friday at 2pm"), "/timezone");
    // Nine in the morning is 19:00 UTC in Hawaii.
    assert!(story.pass("4d").openers_on("exam")[0].at > day(1, "20:00"));
}

#[test]
fn a_bare_city_answers_the_question_and_the_plan_is_read_again() {
    let mut story = Story::new("");
    story.say(ANA, "exam tomorrow at 9am");
    assert_has(&story.say(ANA, "Berlin"), "Europe/Berlin");
    assert_has(&story.say(ANA, "/memory"), "exam (Tue 2 Mar, 09:00)");
}

#[test]
fn a_plan_that_is_called_off_or_already_spoken_of_is_not_asked_about() {
    for (at, news) in
        [(day(0, "12:00"), "the interview was cancelled"), (day(1, "17:00"), "interview went well")]
    {
        let mut story = Story::new("").with_ana();
        story.say(ANA, "job interview tomorrow at 3pm");
        story.say(ANA, "busy until tomorrow at 6pm");
        story.at(at).say(ANA, news);
        assert_eq!(story.pass("4d").openers_on("job interview"), [], "{news}");
    }
}

#[test]
fn a_conversation_that_ended_on_a_question_is_taken_up_once() {
    let mut story = Story::new(MODEL).with_ana();
    story.answers(Ok("Nice. Which route did you take up the hill?"));
    story.say(ANA, "ok");
    story.answers(Err(ModelFailure::TimedOut));
    assert_eq!(story.pass("20d").openers_on("Which route did you take").len(), 1);
}

#[test]
fn a_reminder_that_it_sent_is_a_topic_if_it_has_an_outcome() {
    for (errand, asked) in [("call the landlord", 1), ("put the bins out", 0)] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, &format!("/remind in 1h {errand}"));
        assert_eq!(story.pass("20d").openers_on(errand).len(), asked, "{errand}");
    }
}

#[test]
fn every_opener_cites_a_stored_record_and_joins_the_history_with_its_date() {
    let mut story = Story::new(MODEL).with_ana();
    story.at(day(1, "19:00")).say(ANA, "exam tomorrow at 3pm");
    story.model = Box::new(|request| {
        let asks = text_of(request).contains("Ask how it went");
        Some(Ok(if asks { "How was the exam?" } else { "I see." }.to_owned()))
    });
    story.until(|story| !story.openers_on("How was the exam?").is_empty());
    let Some(Happening::Sent { topic: Some(topic), .. }) =
        story.journal.last().map(|it| &it.happening)
    else {
        panic!()
    };
    let id: u64 = topic.evidence[0].to_string().strip_prefix("episode:").unwrap().parse().unwrap();
    assert_has(&story.stored(), &format!("\"episode/dm:telegram:1/{id:016x}/\""));

    story.at(day(3, "12:00")).say(ANA, "sorry, was asleep");
    let prompt = story.last_prompt();
    assert_has(&prompt, "You wrote first:</note>\nHow was the exam?");
    assert_has(&prompt, "<note>Wed 3 Mar");
    assert_has(&prompt, "It is now Thu 4 Mar, 12:00");
}

#[test]
fn what_was_said_two_days_ago_carries_its_date() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "going shopping now");
    story.at(day(2, "09:00")).say(ANA, "hello");
    assert_has(&story.last_prompt(), "<note>Mon 1 Mar, 09:00</note>\ngoing shopping now");
}

#[test]
fn an_opener_that_plays_on_guilt_is_replaced_by_a_fixed_phrase() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "exam today at 11am");
    story.answers(Ok("I’ve been so LONELY. Why haven't you written?"));
    story.pass("2d");
    assert_eq!((story.openers_on("“exam”").len(), story.openers_on("LONELY").len()), (1, 0));
}

#[test]
fn in_a_group_it_only_follows_up_on_a_plan_told_there_with_consent_given_there() {
    let mut story = Story::new("").with_ana();
    story.say_in_club(ANA, "/reachout on");
    story.say_in_club(ANA, "climbing exam tomorrow at 3pm");
    story.say_in_club(BO, "dentist tomorrow at 3pm");
    story.say_in_club(ANA, "I finally started building my own canoe in the garage");
    let mut in_club = story.pass("21d").openers();
    in_club.retain(|sent| !sent.message.place.chat.is_dm());
    assert_eq!(in_club.len(), 1);
    assert_has(&in_club[0].message.text, "climbing exam");
}
