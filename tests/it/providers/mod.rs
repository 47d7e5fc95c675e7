//! Providers' own ways: retired models, word filters, small windows, dead keys and small batches.

mod fallbacks;
mod faults;
mod pair;

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::{
    harness::wait_until,
    scene::{ANA, BO, CROWD, Scene},
    stand_ins::{Answer, Platform, Telegram},
};

/// Bo is the owner. `more` goes on from the end of the `[model]` table.
fn owned(more: &str) -> Scene<Telegram> {
    let mut scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, more);
    scene.bot.set_env("BETIMES_ACCESS__OWNERS", format!("[{:?}]", Telegram::entry(BO)));
    scene.start_bot();
    scene
}

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

#[test]
fn a_retired_model_is_reported_with_those_on_offer() {
    let scene = owned("");
    scene.model.rules(|_| Some(Answer::error(400, "Model Not Exist")));
    scene.platform.dm(ANA, "hello");
    scene.ledger().wait_for_text(BO, "stand-in-2, other");
    scene.bot.refuses(&["check"], &["does not serve stand-in", "stand-in-2, other"]);
}

#[test]
fn one_refused_word_does_not_silence_the_chat() {
    let scene = Scene::<Telegram>::start();
    let objection = || Answer::error(400, "Content Exists Risk");
    scene.model.rules(move |request| request.to_string().contains("zorblat").then(objection));
    scene.talk(ANA, "my cat is Miso");
    scene.platform.dm(ANA, "what is zorblat?");
    scene.ledger().wait_for_text(ANA, "leave it out");
    assert!(scene.prompt_for(ANA, "never mind").contains("Miso"));
}

#[test]
fn a_window_below_the_settings_shrinks_the_prompt() {
    let scene = Scene::<Telegram>::start();
    let overflow = || Answer::error(400, "the request exceeds the available context size");
    scene.model.rules(move |request| (request.to_string().len() > 4000).then(overflow));
    for number in 0..5 {
        scene.talk(ANA, &format!("{number} {}end", "and so on ".repeat(50)));
    }
    assert!(scene.model.calls() > 5);
}

#[test]
fn a_dead_key_is_known_whatever_its_status() {
    let scene = owned("");
    let body = json!([{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}]);
    scene.model.rules(move |_| Some(Answer::raw(400, &body.to_string())));
    for person in CROWD.take(2) {
        scene.platform.dm(person, "hello");
        scene.ledger().wait_for_text(person, "/retry");
    }
    scene.ledger().wait_for_text(BO, "API key not valid");
    assert!(scene.model.calls() <= 2, "only the first turn is tried");
}

#[test]
fn an_outage_uses_up_no_cap() {
    let scene = owned("daily_calls = 50");
    scene.model.rules(|_| Some(Answer::error(503, "overloaded")));
    CROWD.for_each(|person| scene.platform.dm(person, "hello"));
    CROWD.for_each(|person| drop(scene.ledger().wait_for_text(person, "if it comes back")));
    scene.platform.dm(BO, "/usage");
    scene.ledger().wait_for_text(BO, "today: 0 of 50");
}

#[test]
fn a_model_that_takes_no_system_role_gets_that_text_in_the_first_turn() {
    let scene = Scene::<Telegram>::start();
    let refusal = || Answer::error(400, "System role not supported");
    scene.model.rules(move |request| (request["messages"][0]["role"] == "system").then(refusal));
    scene.talk(ANA, "hello");
    assert!(scene.prompt_for(ANA, "and again").contains("You are Wren"));
    assert_eq!(scene.model.requests_about("and again").len(), 1, "it is not tried with one again");
}

#[test]
fn embeddings_go_in_batches_that_the_provider_and_our_limit_take() {
    let too_many = Answer::error(400, "input.contents should not be larger than 10");
    let too_long = Answer::raw(200, &" ".repeat(5 << 20));
    for refusal in [too_many, too_long] {
        let mut scene = Scene::<Telegram>::prepare();
        scene.configure(Telegram::GROUP, "embeddings = 'small'\n[memory]\nextract = false");
        let lines = (0..40).map(|it| {
            format!("{}\n", json!({"group_id": "notes", "episode_body": format!("note {it}")}))
        });
        scene.bot.write("notes.jsonl", String::from_iter(lines));
        let (taken, batches) = mpsc::channel();
        scene.model.rules(move |request| match &request["input"] {
            texts if count(texts) > 10 => Some(refusal.clone()),
            texts if texts.to_string().contains("note 17") => Some(Answer::error(400, "no")),
            texts => taken.send(count(texts)).ok().and(None),
        });
        scene.start_bot();
        scene.bot.output(&["import", "notes.jsonl"]);
        let mut embedded = 0;
        wait_until("all but the refused one", || {
            embedded += batches.try_iter().sum::<usize>();
            embedded == 39
        });
    }
}

#[test]
fn the_history_that_a_provider_can_cache_stays_put_past_sixty_messages() {
    let scene = Scene::<Telegram>::prepare();
    scene.configure(Telegram::GROUP, "[life]\nreply_delay = 'none'");
    let line = |it| json!({"at": format!("2027-03-01T12:{it:02}:00Z"), "from": "ana", "text": format!("line {it}")});
    scene.bot.write("talk.jsonl", String::from_iter((0..40).map(|it| format!("{}\n", line(it)))));
    scene.bot.output(&["simulate", "talk.jsonl"]);
    let last = &scene.model.requests_about("line 39")[0];
    assert!(count(&last["messages"]) > 78, "{last}");
}

#[test]
fn a_model_that_stays_down_ends_in_a_line_that_says_so() {
    let scene = Scene::<Telegram>::prepare();
    scene.model.rules(|_| Some(Answer::error(503, "overloaded")));
    let hello = json!({"at": "2027-03-01T12:00:00Z", "from": "ana", "text": "hello"});
    scene.bot.write("talk.jsonl", hello.to_string());
    let hour = scene.bot.output(&["simulate", "talk.jsonl", "--until", "2027-03-01T13:00:00Z"]);
    assert!(hour.contains("if it comes back") && hour.contains("stopped trying"), "{hour}");
}
