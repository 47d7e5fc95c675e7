//! Tools that change something.

use super::*;

const ASKS: &str = "could you put Oslo on my list of cities?";
const QUESTION: &str = "Shall I go ahead with add_city (sky)?\n– city: \"Oslo\"";

fn prepared(more: &str) -> Story {
    let mut story = Story::new(&format!("{MODEL}{SKY}{more}")).with_ana();
    finds(&mut story, Ok("Added as number 7."));
    story.wants = |request| {
        let is_asked = request.prompt.turns.last().unwrap().text.contains(ASKS);
        let is_new = is_asked && request.prompt.tools.results.is_empty();
        Vec::from_iter(is_new.then(|| call("add_city", "Oslo", Effect::Changes)))
    };
    story
}

fn asked() -> Story {
    let mut story = prepared("");
    assert_eq!(story.say(ANA, ASKS), QUESTION);
    assert_eq!(tools_called(&story), 0);
    story
}

fn yes_button(story: &Story) -> String {
    story.sent.last().unwrap().message.buttons[0].command.clone()
}

#[test]
fn a_yes_is_good_for_one_call() {
    let mut story = asked();
    let button = yes_button(&story);
    assert_eq!(story.say(ANA, "yes please"), "On it.\nI see.\nDone: add_city (sky).");
    assert_has(&story.last_prompt(), "Added as number 7.");
    story.say(ANA, "yes");
    assert_has(&story.say(ANA, &button), "no longer waiting");
    assert_eq!(story.say(ANA, ASKS), QUESTION);
    assert_has(&story.say(ANA, &button), "no longer waiting");
    assert_eq!(tools_called(&story), 1);
}

#[test]
fn nothing_else_is_a_yes() {
    for other in ["no", "ok?", "yes but make it Bergen", "what's for dinner", "/new"] {
        let mut story = asked();
        story.say(ANA, other);
        story.say(ANA, "yes");
        assert_eq!(tools_called(&story), 0, "{other}");
    }
}

#[test]
fn nor_is_a_forward_or_anothers_word() {
    let mut story = asked();
    let forward = Some(Forward { author: None, text: "yes".to_owned() });
    let message = story.message(ANA, ChatId::Dm(ANA), "");
    story.receive(Message { forward, ..message });
    story.say_in_club(ANA, ASKS);
    let button = yes_button(&story);
    story.say_in_club(BO, "yes");
    story.say_in_club(BO, &button);
    assert_eq!(tools_called(&story), 0);
    story.say_in_club(ANA, &button);
    assert_eq!(tools_called(&story), 1);
}

#[test]
fn hours_later_only_the_button_counts() {
    for (is_pressed, calls) in [(false, 0), (true, 1)] {
        let mut story = asked();
        let answer = if is_pressed { yes_button(&story) } else { "ok".to_owned() };
        story.pass("90m").say(ANA, &answer);
        assert_eq!(tools_called(&story), calls);
    }
}

#[test]
fn a_server_that_has_since_been_closed_to_them_is_not_called() {
    let mut story = asked();
    story.reconfigure(&format!("{MODEL}{SKY}tools.mcp.sky.people = ['telegram:2']"));
    assert_has(&story.say(ANA, "yes"), "no longer waiting");
    assert_eq!(tools_called(&story), 0);
}

#[test]
fn a_call_whose_end_is_unknown_is_said_to_be_so_and_not_made_again() {
    let mut story = asked();
    story.model = Box::new(|_| None);
    story.say(ANA, "yes");
    story.restart_at(day(0, "09:01"));
    assert_has(
        &story.sent.last().unwrap().message.text,
        "can't tell whether add_city went through",
    );
    assert_eq!(tools_called(&story), 1);
}

#[test]
fn the_receipt_of_a_failure_is_not_left_to_the_model() {
    let mut story = asked();
    finds(&mut story, Err(ModelFailure::Refused("the list is full".to_owned())));
    assert_eq!(story.say(ANA, "yes"), "On it.\nI see.\nadd_city (sky) failed.");
}

#[test]
fn the_question_waits_for_the_reading() {
    let mut story = prepared("conversation.read = true");
    story.model = Box::new(|it| (!it.prompt.task.is_reading()).then(|| Ok("I see.".to_owned())));
    assert_eq!(story.say(ANA, ASKS), "");
    let call = story.requests.iter().find(|it| it.prompt.task.is_reading()).unwrap().id;
    assert_eq!(story.handle(Event::Answered { call, answer: Ok(Completion::of("{}")) }), QUESTION);
    assert_has(&story.say(ANA, "yes"), "Done: add_city");
}
