//! More is asked of it in a group than the channel takes.

use super::story::*;

fn member(number: i64) -> AccountId {
    AccountId::new(Platform::Telegram, 100 + number)
}

fn mobbed(people: i64) -> Story {
    let mut story = Story::new(MODEL);
    (0..people).for_each(|number| {
        drop(story.pass("100ms").say_in_club(member(people - number), "hello?"))
    });
    story
}

#[test]
fn no_model_is_paid_for_a_reply_that_could_not_go_out_in_time() {
    let mut story = mobbed(40);
    let replies = story.pass("1h").sent_as(SentAs::Reply);
    assert_eq!((replies.len(), story.calls(CallPurpose::Reply)), (24, 24));
    assert!(replies.iter().all(|reply| reply.at < day(0, "09:04")));
    let dropped =
        story.journal.iter().filter(|it| matches!(it.happening, Happening::Unanswered { .. }));
    assert_eq!(dropped.count(), 16);
}

#[test]
fn whoever_has_waited_longest_is_next() {
    let replies = mobbed(18).pass("1h").sent_as(SentAs::Reply);
    let answered = replies.iter().map(|reply| reply.message.reply_to.unwrap().0);
    assert_eq!(Vec::from_iter(answered), Vec::from_iter(1..=18));
}

#[test]
fn a_cry_for_help_waits_for_no_turn() {
    let mut story = mobbed(12);
    assert_has(&story.say_in_club(ANA, "I don't want to live anymore"), "988");
}
