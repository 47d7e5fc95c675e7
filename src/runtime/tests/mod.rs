//! A platform and a model that misbehave on request, for the queues and the real actor.

mod personas;
mod queues;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use tokio::{sync::Semaphore, time::sleep};
use tokio_util::sync::CancellationToken;

use super::Services;
use crate::{
    chat::*,
    config::Groups,
    model::{Chat, Models, OnDraft, Photo},
    platform::{
        Adapter, Adapters, Fatal, Finding, Inbox, Opening, Part, SendError, Terms, Unfetched,
    },
};

/// Each send takes a permit from both limits. It panics over "boom", and "later" pauses for an hour.
struct FakePlatform {
    chat_limit: Semaphore,
    overall_limit: Semaphore,
    sent: Mutex<Vec<String>>,
    nonces: Mutex<Vec<String>>,
    statuses: Mutex<Vec<String>>,
}

impl FakePlatform {
    fn with_limits(chat: usize, overall: usize) -> (Arc<Self>, Adapters) {
        let (chat_limit, overall_limit) = (Semaphore::new(chat), Semaphore::new(overall));
        let (sent, nonces, statuses) = Default::default();
        let fake = Arc::new(Self { chat_limit, overall_limit, sent, nonces, statuses });
        (fake.clone(), [(Platform::Local, fake as _)].into())
    }

    fn sent(&self) -> String {
        self.sent.lock().unwrap().join(" ")
    }
}

#[async_trait]
impl Adapter for FakePlatform {
    fn typing_shows(&self) -> Duration {
        Duration::from_secs(5)
    }
    async fn listen(
        &self,
        _: &dyn Inbox,
        _: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        stop.cancelled().await;
        Ok(())
    }
    fn parts(&self, _: &Outgoing) -> Vec<Part> {
        vec![Part::File(Attachment { name: String::new(), content: String::new() })]
    }
    async fn wait_for_turn(&self, _: ChatId) {
        self.chat_limit.acquire().await.unwrap().forget();
    }
    async fn wait_for_overall_turn(&self) {
        self.overall_limit.acquire().await.unwrap().forget();
    }
    async fn send(&self, message: &Outgoing, _: &Part, on: &Terms) -> Result<(), SendError> {
        self.nonces.lock().unwrap().push(on.nonce.clone());
        if message.text == "later" {
            let retry_after = Some(Duration::from_secs(3600));
            return Err(SendError::NotSent { cause: String::new(), retry_after });
        }
        self.sent.lock().unwrap().push(message.text.clone());
        assert!(!message.text.contains("boom"), "the platform was asked to panic");
        Ok(())
    }
    async fn typing(&self, _: Place) {}
    fn show_status(&self, text: &str) {
        self.statuses.lock().unwrap().push(text.to_owned());
    }
    async fn fetch(&self, _: &Media) -> Result<Vec<u8>, Unfetched> {
        Err(Unfetched(String::new()))
    }
    async fn check(&self, _: &Groups) -> Vec<Finding> {
        Vec::new()
    }
}

/// Says the last word of the last turn. It panics over "crash", and never answers "ponder".
struct Echo;

#[async_trait]
impl Chat for Echo {
    async fn ask(&self, prompt: &Prompt, _: Vec<Photo>, _: OnDraft<'_>) -> ModelResult {
        match prompt.turns.last().and_then(|turn| turn.text.split_whitespace().last()).unwrap() {
            "crash" => panic!("the model was asked to panic"),
            "ponder" => std::future::pending().await,
            word => Ok(Completion::of(word)),
        }
    }
}

fn echo() -> Services {
    let mut models = Models::default();
    (models.provider, models.built_in) = (Some(Arc::new(Echo) as _), Some(Arc::new(Echo) as _));
    Services { models, ..Services::default() }
}

fn account(number: i64) -> AccountId {
    AccountId::new(Platform::Local, number)
}

fn message(from: i64, chat: ChatId, text: &str) -> Incoming {
    let from = Sender { id: account(from), name: "Ana".to_owned(), language: None };
    let now = chrono::Utc::now();
    Incoming::Message(Message::new(from, chat.into(), Origin::Button, now, text.to_owned()))
}

async fn until(mut holds: impl FnMut() -> bool) {
    let wait = async {
        while !holds() {
            sleep(Duration::from_millis(2)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), wait).await.expect("it never came about");
}
