//! Taking up the Message Content intent while the bot runs.

use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::{
    discord_script::*,
    rig::{Listening, opening, until},
};
use crate::{chat::Hearing, platform::Adapter};

/// Longer than the first pause before another attempt.
const LULL: Duration = Duration::from_millis(1500);

async fn hearing(gateway: &mut Connection, inbox: &mut Listening, number: i64) -> Hearing {
    gateway.tell("INTERACTION_CREATE", interaction(number, OPEN, 8, slash("listen", "on"))).await;
    inbox.message().await.hearing
}

async fn stays_with_its_session(scene: &mut Scene) {
    assert!(timeout(LULL, scene.connections.recv()).await.is_err());
}

async fn granted() -> Scene {
    let scene = Scene::new().await;
    scene.set_flags(MESSAGE_CONTENT_GRANTED);
    scene
}

#[tokio::test]
async fn a_need_that_is_known_before_it_connects_costs_no_second_session() {
    let mut scene = granted().await;
    scene.adapter.overhear();
    let _inbox = scene.listen(opening());
    let gateway = scene.session(MESSAGE_CONTENT_GRANTED).await;
    assert!(gateway.asks_for_content);
    scene.adapter.overhear();
    stays_with_its_session(&mut scene).await;
}

#[tokio::test]
async fn it_asks_for_the_intent_only_once_the_operator_has_granted_it() {
    let mut scene = Scene::new().await;
    scene.adapter.overhear();
    let (mut inbox, mut gateway) = (scene.listen(opening()), scene.session(0).await);
    assert!(!gateway.asks_for_content);
    assert_eq!(hearing(&mut gateway, &mut inbox, 1).await, Hearing::Addressed);
    stays_with_its_session(&mut scene).await;

    scene.set_flags(MESSAGE_CONTENT_GRANTED);
    assert_eq!(hearing(&mut gateway, &mut inbox, 2).await, Hearing::All);
    assert!(scene.connection().await.asks_for_content);
}

#[tokio::test]
async fn in_the_change_of_sessions_nothing_is_lost_or_doubled() {
    let mut scene = granted().await;
    let (mut inbox, mut old) =
        (scene.listen(opening()), scene.session(MESSAGE_CONTENT_GRANTED).await);
    old.say(message(id(1), OPEN, "")).await;
    assert_eq!(hearing(&mut old, &mut inbox, 2).await, Hearing::All);
    assert!(!old.asks_for_content);

    scene.adapter.overhear();
    let mut new = scene.connection().await;
    let history = [(6, "in both"), (3, "blank at first"), (1, "before it was asked to listen")];
    scene.script.on("/20/messages", json!(history.map(|(n, text)| message(id(n), OPEN, text))));
    old.say(message(id(3), OPEN, "")).await;
    old.say(message(id(4), PRIVATE, "/status")).await;
    new.ready(MESSAGE_CONTENT_GRANTED).await;
    new.describe(false).await;
    for (gateway, text) in [(&mut old, ""), (&mut new, "in both")] {
        gateway.say(message(id(5), PRIVATE, "/why")).await;
        gateway.say(message(id(6), OPEN, text)).await;
        gateway.tell("INTERACTION_CREATE", interaction(7, PRIVATE, 0, slash("help", ""))).await;
    }
    old.until_closed().await;
    new.say(message(id(8), OPEN, "afterwards")).await;

    for text in ["/status", "/why", "/help", "blank at first", "in both", "afterwards"] {
        let message = inbox.message().await;
        assert_eq!((&*message.text, message.open_to.is_some()), (text, !text.starts_with('/')));
    }
    assert_eq!(scene.script.calls("/callback").len(), 2);
}

#[tokio::test]
async fn nor_is_a_message_that_came_blank_while_its_channel_s_history_was_awaited() {
    let mut scene = granted().await;
    scene.script.on_each("/20/messages", |_| None);
    let (mut inbox, mut old) =
        (scene.listen(after_downtime()), scene.session(MESSAGE_CONTENT_GRANTED).await);
    until(|| !scene.script.calls("/20/messages").is_empty()).await;
    old.say(message(id(1), OPEN, "")).await;
    old.say(message(id(2), PRIVATE, "/status")).await;
    assert_eq!(inbox.message().await.text, "/status");

    scene.script.on("/20/messages", json!([message(id(1), OPEN, "blank at first")]));
    scene.adapter.overhear();
    let _new = scene.session(MESSAGE_CONTENT_GRANTED).await;
    assert_eq!(inbox.message().await.text, "blank at first");
}

#[tokio::test]
async fn a_refusal_leaves_the_old_session_running_and_is_not_tried_again() {
    let mut scene = granted().await;
    let (mut inbox, mut old) =
        (scene.listen(opening()), scene.session(MESSAGE_CONTENT_GRANTED).await);
    scene.adapter.overhear();
    let mut refused = scene.connection().await;
    refused.close_with(4014).await;
    refused.until_closed().await;
    scene.adapter.overhear();
    stays_with_its_session(&mut scene).await;
    assert_eq!(hearing(&mut old, &mut inbox, 1).await, Hearing::Addressed);
}

#[tokio::test]
async fn an_intent_that_is_taken_away_is_done_without_until_it_is_back() {
    let mut scene = granted().await;
    scene.adapter.overhear();
    let (mut inbox, mut first) =
        (scene.listen(opening()), scene.session(MESSAGE_CONTENT_GRANTED).await);
    scene.set_flags(0);
    first.close_with(4014).await;
    let mut second = scene.session(0).await;
    assert!(!second.asks_for_content);
    assert_eq!(hearing(&mut second, &mut inbox, 1).await, Hearing::Addressed);
    scene.set_flags(MESSAGE_CONTENT_GRANTED);
    assert_eq!(hearing(&mut second, &mut inbox, 2).await, Hearing::All);
    assert!(scene.connection().await.asks_for_content);
}

#[tokio::test]
async fn when_discord_does_not_say_what_is_granted_the_session_s_word_holds() {
    let mut scene = Scene::new().await;
    let (mut inbox, mut gateway) =
        (scene.listen(opening()), scene.session(MESSAGE_CONTENT_GRANTED).await);
    until(|| !scene.script.calls("/commands").is_empty()).await;
    let asked = scene.script.calls("/applications/@me").len();
    scene.script.on_each("/applications/@me", |_| None);
    for number in 1..4 {
        assert_eq!(hearing(&mut gateway, &mut inbox, number).await, Hearing::All);
    }
    assert_eq!(scene.script.calls("/applications/@me").len(), asked + 1);
}
