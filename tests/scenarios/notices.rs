//! What is said only once counts when it has arrived.

use super::story::*;

const WHAT_IT_IS: &str = "an AI, not a person. I keep";

#[test]
fn a_newcomer_whose_dm_is_refused_learns_in_the_group_what_it_is() {
    let mut story = Story::new(MODEL);
    story.platform = Box::new(|sent| {
        Some(if sent.message.place.chat.is_dm() { Delivery::Unreachable } else { Delivery::Sent })
    });
    story.say_in_club(ANA, "/memory");
    assert_has(story.sent[1].message.footer.as_deref().unwrap(), WHAT_IT_IS);
    assert_lacks(&story.say_in_club(ANA, "hello"), WHAT_IT_IS);
}

#[test]
fn each_notice_that_was_lost_comes_again_and_then_no_more() {
    for (toml, notice) in [
        (MODEL, WHAT_IT_IS),
        (MODEL, "Which time zone"),
        ("", "needs a language model"),
        (&format!("{MODEL}model.daily_calls = 0"), "used up"),
    ] {
        let mut story = Story::new(toml);
        story.platform = Box::new(|_| Some(Delivery::Dropped));
        assert_has(&story.say(ANA, "exam tomorrow at 3pm"), notice);
        story.platform = Box::new(|_| Some(Delivery::Sent));
        assert_has(&story.say(ANA, "dentist tomorrow at 5pm"), notice);
        assert_lacks(&story.say(ANA, "dinner tomorrow at 7pm"), notice);
    }
}

#[test]
fn the_question_of_consent_is_put_again_if_it_was_lost() {
    let mut story = Story::new(MODEL);
    story.platform = Box::new(|sent| {
        Some(if sent.message.buttons.is_empty() { Delivery::Sent } else { Delivery::Dropped })
    });
    story.say(ANA, "hello");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    assert_has(&story.say(ANA, "hello again"), "May I write first");
}
