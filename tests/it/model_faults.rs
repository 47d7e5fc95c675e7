//! A model's server that reasons aloud, fails, stalls or rejects the key.

use std::time::Duration;

use serde_json::json;

use crate::{
    scene::{ANA, BO, CROWD, Scene},
    stand_ins::{Answer, Platform, Telegram, Trouble},
};

const EXCUSE: &str = "can't reach my language model";

#[test]
fn reasoning_is_never_shown() {
    let scene = Scene::<Telegram>::start();
    let answers = [
        Answer::text("<think>plan</think>hi"),
        Answer::text("plan</think>hi"),
        Answer::text("<thought>plan</thought>hi"),
        Answer::text("<|channel>thought\nplan<channel|>hi"),
        Answer::text("<tool_call>plan</tool_call>hi<｜end▁of▁sentence｜>"),
        Answer::text("hi\nUser: a plan!\nWren: any time"),
        Answer::message(json!({"content": "hi", "reasoning_content": "plan"})),
        Answer::message(json!({"content": [{"type": "text", "text": "hi"}]})),
    ];
    for (person, answer) in CROWD.zip(answers) {
        scene.model.on("hello", [answer]);
        scene.platform.dm(person, "hello");
        let sent = scene.ledger().wait_for(person, "an answer", |_| true);
        assert!(sent.text.starts_with("hi\n\n") && !sent.text.contains("plan"), "{sent:?}");
    }
}

#[test]
fn an_answer_with_nothing_to_show_leaves_nobody_unanswered() {
    let scene = Scene::<Telegram>::start();
    scene.model.on("first", vec![Answer::text("<think>scheming without end"); 2]);
    scene.model.on("second", [Answer::text("")]);
    scene.platform.dm(ANA, "first");
    scene.talk(BO, "second");
    scene.ledger().wait_for_text(ANA, EXCUSE);
    assert_eq!(scene.ledger().times_sent("scheming"), 0);
}

#[test]
fn reasoning_that_is_cut_off_before_any_tag_is_not_shown() {
    let scene = Scene::<Telegram>::start();
    let cut_off = |words| Answer::ending(words, json!({"finish_reason": "length"}));
    scene.model.on("first", [cut_off("Okay, the user greets me. Some scheming is")]);
    scene.model.on("second", [cut_off("A whole sentence, and a long one. And half")]);
    scene.model.on("third", [Answer::text("scheming</think>third")]);
    scene.model.on("fourth", [cut_off("Such scheming. It goes on")]);
    scene.talk(ANA, "first");
    scene.platform.dm(ANA, "second");
    scene.ledger().wait_for_text(ANA, "A whole sentence");
    scene.talk(ANA, "third");
    scene.talk(ANA, "fourth");
    assert_eq!(["scheming", "And half"].map(|words| scene.ledger().times_sent(words)), [0, 0]);
}

#[test]
fn an_error_under_status_200_reaches_the_operator() {
    let scene = Scene::<Telegram>::start();
    let body = json!({"error": {"message": "No endpoints match your data policy", "code": 404}});
    scene.model.on("hello", [Answer::raw(200, &body.to_string())]);
    scene.platform.dm(ANA, "hello");
    scene.ledger().wait_for_text(ANA, EXCUSE);
    scene.bot.wait_for_log("No endpoints match your data policy");
}

#[test]
fn after_a_401_it_stops_trying_and_says_so() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "api_key = \"sk-sesame\"");
    scene.start_bot();
    scene.model.on("hello", [Answer::error(401, "Incorrect API key provided: sk-sesame")]);
    for person in [ANA, BO] {
        scene.platform.dm(person, "hello");
        scene.ledger().wait_for_text(person, EXCUSE);
    }
    scene.bot.wait_for_log("model.api_key");
    assert_eq!(scene.model.requests().len(), 1);
    assert!(!scene.bot.log().contains("sesame"));
}

#[test]
fn a_time_out_is_not_retried() {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "timeout_ms = 1500");
    scene.start_bot();
    scene.model.on("hello", [Answer::text("Too late.").after(Duration::from_secs(600))]);
    scene.platform.dm(ANA, "hello");
    let excuse = scene.ledger().wait_for_text(ANA, EXCUSE);
    scene.bot.wait_for_log("timeout_ms");
    assert!(excuse.text.contains("/retry") && scene.model.requests().len() == 1, "{excuse:?}");
}

#[test]
fn a_passing_failure_is_retried_unnoticed() {
    let scene = Scene::<Telegram>::start();
    let failures = [
        Answer::error(500, "oops"),
        Answer::raw(502, "<html>Bad Gateway</html>"),
        Answer::error(429, "slow down"),
        Answer::error(402, "insufficient credits for the calls in flight").retry_after(1),
        Answer::ending("Half a sen", json!({"error": {"code": 502, "message": "upstream died"}})),
        Answer::ending("Half a sen", json!({"finish_reason": "error"})),
        Answer::raw(200, "{\"choices\": [{\"message\": {\"content\": \"private wor"),
    ];
    let people = CROWD.take(failures.len());
    for (person, failure) in people.clone().zip(failures) {
        scene.model.on(&format!("I am {person}"), [failure]);
        scene.platform.dm(person, &format!("I am {person}"));
    }
    for person in people {
        scene.ledger().wait_for_text(person, &format!("I am {person}"));
        assert_eq!(scene.model.requests_about(&format!("I am {person}")).len(), 2);
    }
    assert_eq!(scene.ledger().times_sent(EXCUSE), 0);
    assert!(!scene.bot.log().contains("private wor"));
}

#[test]
fn a_dropped_socket_or_garbage_is_retried_unnoticed() {
    let scene = Scene::<Telegram>::start();
    for trouble in [Trouble::DroppedSocket, Trouble::Garbage, Trouble::WrongShape] {
        scene.model.troubles().plan("/completions post", [trouble]);
        scene.talk(ANA, &format!("despite {trouble:?}"));
        assert!(scene.model.troubles().are_over());
    }
    assert_eq!(scene.ledger().times_sent(EXCUSE), 0);
}
