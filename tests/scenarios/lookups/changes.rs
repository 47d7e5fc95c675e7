//! Tools that change something.

use super::*;

const ASKS: &str = "could you put Oslo on my list of cities?";
const QUESTION: &str = "Shall I go ahead with add_city (sky)?\n– city: \"Oslo\"";
const CALL: &str = "sky.add_city (city: \"Oslo\")";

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
    assert_eq!(story.say(ANA, "yes please"), format!("On it.\nDone: {CALL}.\nI see."));
    assert_has(&story.last_prompt(), "Added as number 7.");
    story.say(ANA, "yes");
    assert_has(&story.say(ANA, &button), "no longer waiting");
    assert_eq!(story.say(ANA, ASKS), QUESTION);
    assert_has(&story.say(ANA, &button), "no longer waiting");
    assert_eq!(tools_called(&story), 1);
}

#[test]
fn nothing_else_is_a_yes() {
    for other in ["no", "ok?", "yes but make it Bergen", "what's for dinner", "/new", "/status"] {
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
        &format!("can't tell whether {CALL} went through"),
    );
    assert_eq!(tools_called(&story), 1);
}

#[test]
fn the_receipt_of_a_failure_is_not_left_to_the_model() {
    let mut story = asked();
    finds(&mut story, Err(ModelFailure::Refused("the list is full".to_owned())));
    assert_eq!(story.say(ANA, "yes"), format!("On it.\n{CALL} failed.\nI see."));
    story.say(ANA, "is it on there now?");
    assert_has(&story.last_prompt(), &format!("{CALL} failed."));
}

#[test]
fn the_question_waits_for_the_reading() {
    let mut story = prepared("conversation.read = true");
    story.model = Box::new(|it| (!it.prompt.task.is_reading()).then(|| Ok("I see.".to_owned())));
    assert_eq!(story.say(ANA, ASKS), "");
    let call = story.requests.iter().find(|it| it.prompt.task.is_reading()).unwrap().id;
    assert_eq!(story.handle(Event::Answered { call, answer: Ok(Completion::of("{}")) }), QUESTION);
    assert_has(&story.say(ANA, "yes"), "Done: sky.add_city");
}

#[test]
fn a_yes_in_reply_to_another_message_is_to_that_one() {
    for (text, calls) in [("Did you sleep well?", 0), (QUESTION, 1)] {
        let mut story = asked();
        let quote = Some(Quote { text: text.to_owned(), ..Quote::default() });
        let message = story.message(ANA, ChatId::Dm(ANA), "yes");
        story.receive(Message { quote, ..message });
        assert_eq!(tools_called(&story), calls);
    }
}

#[test]
fn an_ok_before_the_question_has_arrived_is_no_yes() {
    let mut story = prepared("");
    story.platform = Box::new(|_| None);
    story.say(ANA, ASKS);
    story.pass("3s").say(ANA, "ok");
    assert_eq!(tools_called(&story), 0);
}

#[test]
fn two_changes_are_asked_about_once_each() {
    let mut story = prepared("");
    story.wants = |request| {
        let is_new =
            |it: &ToolCall| request.prompt.tools.results.iter().all(|done| done.call != *it);
        ["Oslo", "Bergen"]
            .map(|it| call("add_city", it, Effect::Changes))
            .into_iter()
            .filter(is_new)
            .collect()
    };
    assert_has(&story.say(ANA, ASKS), "Oslo");
    assert_has(&story.say(ANA, "yes"), "– city: \"Bergen\"");
    assert_has(&story.say(ANA, "yes"), "I see.");
    assert_eq!(tools_called(&story), 2);
}

#[test]
fn a_slow_change_leaves_the_next_question_open() {
    let mut story = asked();
    story.model =
        Box::new(|it| (!it.prompt.task.needs_no_model()).then(|| Ok("I see.".to_owned())));
    story.say(ANA, "yes");
    let call = story.requests.last().unwrap().id;
    assert_eq!(story.say(ANA, ASKS), QUESTION);
    let ended = story.handle(Event::Answered { call, answer: Ok(Completion::of("Added.")) });
    assert_eq!(ended, format!("Done: {CALL}."));
    assert_eq!(story.say(ANA, "yes"), "On it.");
}

#[test]
fn a_reminder_that_waits_for_their_zone_outlasts_the_question() {
    let mut story = prepared("");
    story.say(BO, "remind me tomorrow at 5pm to call mum");
    assert_eq!(story.say(BO, ASKS), QUESTION);
    story.say(BO, "yes");
    assert_has(&story.say(BO, "/timezone Berlin"), "call mum");
}

#[test]
fn the_model_is_not_shown_the_question_or_the_receipt_as_words_of_its_own() {
    let mut story = asked();
    story.say(ANA, "yes");
    story.say(ANA, "what else is on there?");
    let turns = &story.requests.last().unwrap().prompt.turns;
    let roles = turns.iter().filter(|it| it.text.contains("add_city")).map(|it| it.role);
    assert_eq!(Vec::from_iter(roles), [Role::User; 2]);
}
