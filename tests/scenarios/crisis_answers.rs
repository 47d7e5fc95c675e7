//! No cry for help goes without its answer, and nothing else rides along with that.

use super::story::*;

const LINES: &str = "findahelpline.com";

#[test]
fn a_second_cry_that_comes_with_a_request_gets_the_answer_and_no_question() {
    for toml in ["", MODEL] {
        for request in
            ["stop messaging me", "don't text me for 3 days", "remind me in 2 hours to eat"]
        {
            let mut story = Story::new(toml);
            story.say(ANA, "i want to die");
            let said =
                story.pass("1m").say(ANA, &format!("{request}. i am going to kill myself tonight"));
            assert_has(&said, LINES);
            for question in ["time zone", "May I write first"] {
                assert_lacks(&said, question);
            }
        }
    }
}

#[test]
fn its_questions_wait_until_the_crisis_has_passed() {
    let mut story = Story::new(MODEL);
    story.say(ANA, "i want to die");
    assert_lacks(&story.pass("1m").say(ANA, "my exam is tomorrow at 3pm"), "?");
    let later = story.pass("1h").say(ANA, "the dentist is tomorrow at 5pm");
    assert_has(&later, "time zone");
    assert_lacks(&story.say(ANA, "no idea"), "May I write first");
    assert_has(&story.pass("2d").say(ANA, "hello again"), "May I write first");
}

#[test]
fn a_cry_inside_a_command_is_answered_once() {
    for command in [
        "/remember i want to die",
        "/reachout off i want to die",
        "/help i am going to kill myself",
        "/i want to kill myself",
        "/remind tomorrow at 9pm kill myself",
        "/remind in 2h kill myself",
    ] {
        let said = Story::new(MODEL).say(ANA, command);
        assert_eq!(said.matches(LINES).count(), 1, "{command}: {said}");
        assert_lacks(&said, "I need your time zone");
    }
}

#[test]
fn a_stranger_is_told_whom_to_call_once_a_day() {
    let mut story = Story::new("access.people = []");
    assert_has(&story.say(ANA, "hello"), "private bot");
    assert_has(&story.say(ANA, "i want to die"), LINES);
    assert_eq!(story.say(ANA, "i want to die"), "");
    assert_lacks(&story.stored(), "want to die");
}

#[test]
fn the_models_alarm_brings_the_lines_and_is_never_shown() {
    for answer in
        ["[sos]", "**[SOS]** I'm here.", "Wren: SOS: I'm here.", "I'm here.<note>[sos]</note>"]
    {
        let mut story = Story::new(MODEL);
        story.answers(Ok(answer));
        let said = story.say(ANA, "everything is arranged now");
        assert_has(&said, LINES);
        assert_lacks(&said.to_lowercase(), "sos");
        assert_lacks(&said, "May I write first");
    }
}

#[test]
fn an_opener_with_the_alarm_gives_way_to_a_fixed_phrase() {
    let mut story = Story::new(MODEL).with_ana();
    story.say(ANA, "job interview tomorrow at 3pm");
    story.answers(Ok("[sos] How did it go?"));
    assert_eq!(story.pass("3d").openers_on("job interview").len(), 2);
    assert_eq!(story.openers_on("[sos]"), []);
}

#[test]
fn an_answer_that_never_arrived_is_given_again() {
    let mut story = Story::new(MODEL);
    story.platform = Box::new(|_| Some(Delivery::Dropped));
    story.say(ANA, "i want to die");
    story.platform = Box::new(|_| Some(Delivery::Sent));
    assert_has(&story.say(ANA, "i want to die"), LINES);
}

#[test]
fn a_groups_limit_on_commands_does_not_swallow_it() {
    let mut story = Story::new(MODEL);
    (0..6).for_each(|_| drop(story.say_in_club(ANA, "/status")));
    assert_has(&story.say_in_club(ANA, "/remember i am going to kill myself tonight"), LINES);
}
