//! What postpones a thought, and the last look before an opener goes.

use super::story::*;

/// The companion is up and has its hands free all day, so that only the person's side matters.
pub const FREE: &str = "life.activity_hours = { work = [], training = [], meal = [], grooming = [], commute = [], errands = [], walk = [] }\n";

/// Ana's exam is over at 18:00.
fn after_the_exam(toml: &str) -> Story {
    let mut story = Story::seeded(&format!("{FREE}{toml}"), 1, day(0, "17:30")).with_ana();
    story.say(ANA, "/reachout off");
    story.at(day(0, "18:30")).say(ANA, "exam tomorrow at 4pm");
    story.at(day(1, "17:45")).say(ANA, "/reachout on");
    story
}

#[test]
fn it_waits_out_the_ten_minutes_after_their_message() {
    let mut story = after_the_exam("");
    story.at(day(1, "17:56")).say(ANA, "ok");
    assert_eq!(story.pass("1h").holds(Hold::JustWrote), [(day(1, "18:00"), Some(day(1, "18:06")))]);
}

#[test]
fn in_conversation_it_looks_again_in_a_quarter_and_the_next_reply_asks_instead() {
    let mut story = after_the_exam("");
    story.at(day(1, "17:57")).say(ANA, "ok");
    story.at(day(1, "17:59")).say(ANA, "yes");
    assert_has(&story.at(day(1, "18:01")).say(ANA, "fine"), "“exam”");
    assert_eq!(story.holds(Hold::InConversation), [(day(1, "18:00"), Some(day(1, "18:15")))]);
    assert_eq!(story.pass("3d").openers_on("exam"), []);
}

#[test]
fn after_one_opener_the_next_waits_half_an_hour() {
    let mut story = after_the_exam("");

    story.say(ANA, "meeting tomorrow at 4pm");
    story.say(ANA, "lecture tomorrow at 4pm");
    story.pass("3d");
    let (_, until) = story.holds(Hold::JustOpened)[0];
    assert!(story.openers().iter().any(|sent| until == Some(sent.at + Duration::minutes(30))));
}

#[test]
fn a_stated_end_holds_through_silence_and_further_messages() {
    let mut story = after_the_exam("");
    story.say(ANA, "in a meeting until 9");
    story.at(day(1, "18:40")).say(ANA, "ugh");
    assert_eq!(story.at(day(1, "20:59")).openers(), []);
    assert_eq!(story.holds(Hold::Busy)[0], (day(1, "18:00"), Some(day(1, "21:00"))));
}

#[test]
fn it_does_not_write_in_the_middle_of_a_plan_that_they_told_it_of() {
    let mut story = Story::seeded(FREE, 1, day(0, "15:00")).with_ana();
    story.say(ANA, "exam today at 4pm");
    story.say(ANA, "concert today at 5:30pm");
    assert_eq!(story.at(day(0, "19:29")).openers(), []);
    assert_eq!(story.holds(Hold::Busy)[0], (day(0, "18:00"), Some(day(0, "19:30"))));
}

#[test]
fn an_open_ended_busy_ends_with_a_message_more_than_a_quarter_later() {
    for (wrote_again, still_busy) in [("17:25", true), ("17:45", false)] {
        let mut story = Story::seeded(FREE, 1, day(0, "15:00")).with_ana();
        story.say(ANA, "exam today at 4pm");
        story.at(day(0, "17:20")).say(ANA, "watching a film");
        story.at(day(0, wrote_again)).say(ANA, "ok");
        assert_eq!(!story.at(day(0, "18:05")).holds(Hold::Busy).is_empty(), still_busy);
    }
}

#[test]
fn its_sleep_is_journalled_once_and_ends_at_one_of_its_looks() {
    let mut story = Story::new("");
    story.say(ANA, "/reachout on");
    story.say(ANA, "/timezone +10");
    story.say(ANA, "exam tomorrow at 10am");
    let [(at, Some(look))] = story.at(day(1, "09:00")).holds(Hold::Asleep)[..] else { panic!() };
    assert_eq!((at, (look - at).num_seconds() % (20 * 60)), (day(1, "02:00"), 0));
    assert!((day(1, "07:10")..=day(1, "08:10")).contains(&look));
}

#[test]
fn full_hands_put_a_thought_off_by_looks_of_twenty_five_minutes() {
    let mut story = Story::new("").with_ana();
    for morning in 0..10 {
        story.at(day(morning, "09:00")).say(ANA, "exam today at 10am");
    }
    let waits: Vec<_> =
        story.holds(Hold::HandsFull).iter().filter_map(|(at, look)| Some((*look)? - *at)).collect();
    assert!(
        !waits.is_empty() && waits.iter().all(|wait| wait.num_seconds() % (25 * 60) == 0),
        "{waits:?}"
    );
}

fn wording_the_opener() -> Story {
    let mut story = after_the_exam(MODEL);
    story.model = Box::new(|_| None);
    story.until(|story| story.calls(CallPurpose::Opener) == 1);
    story
}

#[test]
fn if_they_write_while_an_opener_is_being_worded_they_get_only_a_reply() {
    let mut story = wording_the_opener();
    let opener = story.requests.last().unwrap().id;
    story.answers(Ok("Hello! How was the exam?"));
    assert_eq!(story.say(ANA, "hi"), "Hello! How was the exam?");
    assert_eq!(
        story.handle(Event::Answered { call: opener, answer: Ok(Completion::of("Too late")) }),
        ""
    );
    assert_eq!((story.pass("30m").openers(), &story.abandoned), (vec![], &vec![opener]));
}

#[test]
fn an_opener_that_waits_for_its_platform_is_withdrawn_when_they_write() {
    let mut story = after_the_exam("");
    story.platform = Box::new(|_| None);
    story.until(|story| story.openers().len() == 1);
    story.say(BO, "hello");
    assert_eq!(story.withdrawn.len(), 0);
    story.say(ANA, "stop messaging me");
    assert_eq!(story.withdrawn.len(), 1);
}

#[test]
fn an_opener_that_is_worded_into_quiet_hours_is_dropped() {
    let mut story = wording_the_opener();
    assert_eq!(story.at(day(1, "22:01")).answer_last_call("How was it?"), "");
}

#[test]
fn an_opener_that_hangs_is_never_sent_again_but_a_reply_is() {
    let mut story = after_the_exam("");
    story.platform = Box::new(|_| None);
    story.until(|story| story.openers().len() == 1);
    story.say(BO, "hello");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    let now = story.now();
    story.restart_at(now).pass("3d");
    assert_eq!(story.openers_on("exam").len(), 1);
    assert_eq!(
        story
            .sent_as(SentAs::Reply)
            .iter()
            .filter(|it| it.message.place.chat == ChatId::Dm(BO))
            .count(),
        2
    );
}
