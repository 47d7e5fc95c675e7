//! What must reach a person, and what must not reach a group or a model.

use serde_json::json;

use crate::{
    harness::wait_until,
    scene::{ANA, BO, Scene, on_both_platforms},
    stand_ins::{Answer, Hold, Platform, Telegram},
};

const LINES: &str = "findahelpline.com";

on_both_platforms!(a_newcomer_whose_dm_is_refused_is_told_in_the_group_what_it_is);

fn a_newcomer_whose_dm_is_refused_is_told_in_the_group_what_it_is<P: Platform>() {
    let scene = Scene::<P>::start();
    scene.ledger().entries().blocked_by.insert(ANA);
    scene.platform.mention(ANA, "/memory");
    let answer = scene.ledger().wait_for_text(P::GROUP, "for you alone");
    assert!(answer.text.contains("an AI, not a person"), "{answer:?}");
}

#[test]
fn a_second_cry_for_help_beside_a_request_is_answered() {
    let scene = Scene::<Telegram>::start();
    scene.platform.dm(ANA, "i want to die");
    scene.platform.dm(ANA, "stop messaging me. i am going to kill myself tonight");
    scene.settle(ANA);
    let times = [LINES, "won't write first", "time zone"].map(|it| scene.ledger().times_sent(it));
    assert_eq!(times, [2, 1, 0]);
}

#[test]
fn the_models_alarm_brings_the_crisis_lines_and_is_not_shown() {
    let scene = Scene::<Telegram>::start();
    scene.model.on("arranged", [Answer::text("[sos] I'm here.")]);
    scene.platform.dm(ANA, "it is all arranged");
    let answer = scene.ledger().wait_for_text(ANA, "I'm here.");
    assert!(answer.text.contains(LINES) && !answer.text.contains("sos"), "{answer:?}");
}

#[test]
fn a_zone_that_was_set_in_a_dm_does_not_show_in_a_group() {
    let scene = Scene::<Telegram>::start();
    scene.platform.dm(ANA, "/timezone Kathmandu");
    scene.platform.mention(ANA, "remind me in 2 hours to stretch");
    let answer = scene.ledger().wait_for_text(Telegram::GROUP, "Reminder set");
    assert!(answer.text.contains(" UTC"), "{answer:?}");
}

#[test]
fn a_fresh_start_drops_the_reply_that_the_model_is_still_writing() {
    let (scene, hold) = (Scene::<Telegram>::start(), Hold::default());
    scene.model.on("hello", [Answer::text("An old reply.").held_by(&hold)]);
    scene.platform.dm(ANA, "hello");
    scene.model.wait_for_request("hello");
    scene.platform.dm(ANA, "/new");
    scene.ledger().wait_for_text(ANA, "fresh start");
    hold.release();
    // A message of their own would cut the old reply off, whatever `/new` had done.
    scene.talk(BO, "meanwhile");
    scene.settle(ANA);
    assert!(!scene.prompt_for(ANA, "well then").contains("old reply"));
    assert_eq!(scene.ledger().times_sent("old reply"), 0);
}

/// It takes from the first line that this person lives in Quillhaven.
fn noting_the_home_of(subject: &'static str) -> Scene<Telegram> {
    let scene = Scene::<Telegram>::start_with("[memory]\nlull = '2s'");
    scene.model.rules(move |request| {
        let sentence = format!("{subject} lives in Quillhaven.");
        let fact = json!({"line": 1, "sentence": sentence, "subject": subject, "relation": "lives_in", "object": "Quillhaven"});
        request.get("response_format").map(|_| Answer::text(&json!({"facts": [fact]}).to_string()))
    });
    scene
}

/// Returns the fact's number.
fn wait_for_fact(scene: &Scene<Telegram>, teller: i64) -> String {
    wait_until("the fact", || scene.bot.export().contains("\"key\":\"fact/"));
    scene.platform.dm(teller, "/memory");
    let list = scene.ledger().wait_for_text(teller, "Fact: ").text;
    let line = list.lines().find(|line| line.contains("Fact: ")).unwrap();
    line.split(' ').next().unwrap().to_owned()
}

#[test]
fn a_removed_fact_is_in_no_later_prompt() {
    let scene = noting_the_home_of("I");
    scene.talk(ANA, "I live in Quillhaven");
    scene.platform.dm(ANA, &format!("/memory remove {}", wait_for_fact(&scene, ANA)));
    assert!(!scene.prompt_for(ANA, "where do I live?").contains("Quillhaven"));
}

#[test]
fn what_a_group_was_told_of_someone_is_erased_with_them() {
    let scene = noting_the_home_of("Ana");
    let as_ana = |text: &str| {
        let from = json!({"id": ANA, "is_bot": false, "first_name": "Ana"});
        scene.platform.post(Telegram::GROUP, ANA, json!({"from": from, "text": text}));
    };
    scene.platform.mention(BO, "Ana lives in Quillhaven");
    wait_for_fact(&scene, BO);
    as_ana("/forget confirm");
    scene.ledger().wait_for_text(Telegram::GROUP, "erased everything");
    assert!(!scene.bot.export().contains("\"key\":\"fact/"));
}
