//! Telegram, through teloxide's requests and a long poll of our own.

mod anonymous;
mod api;
mod attempt;
mod check;
mod content;
mod entities;
mod failure;
mod files;
mod format;
mod incoming;
mod poll;
mod ranks;
mod reactions;
mod rich;
mod send;
mod usernames;
mod wire;
mod words;

use std::time::Duration;

use async_trait::async_trait;
use teloxide::types::ChatAction;
use tokio_util::sync::CancellationToken;

use super::{
    Adapter, Fatal, Finding, Inbox, Opening, Part, SendError, Terms, Unfetched, edits::Wordings,
    recent::Recent,
};
use crate::{
    chat::{ChatId, Media, MessageId, Outgoing, Place},
    config::{Groups, PlatformSettings},
};

pub struct Telegram {
    api: api::Api,
    pace: send::Pace,
    authors: Authors,
    wordings: Wordings,
    usernames: usernames::Usernames,
}

/// Who wrote the latest messages, which a reaction does not say.
type Authors = Recent<(ChatId, MessageId), Author>;

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Bot,
    Person,
}

impl Telegram {
    pub fn new(settings: &PlatformSettings) -> Result<Self, Fatal> {
        Ok(Self {
            api: api::Api::new(settings)?,
            pace: send::Pace::new(settings.calls_a_second),
            authors: Recent::default(),
            wordings: Wordings::default(),
            usernames: usernames::Usernames::default(),
        })
    }
}

#[async_trait]
impl Adapter for Telegram {
    fn typing_shows(&self) -> Duration {
        Duration::from_secs(5)
    }

    fn most_copies(&self) -> Option<u32> {
        Some(2)
    }

    async fn listen(
        &self,
        inbox: &dyn Inbox,
        opening: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        stop.run_until_cancelled(poll::listen(self, inbox, &opening)).await.unwrap_or(Ok(()))
    }

    fn parts(&self, message: &Outgoing) -> Vec<Part> {
        send::parts(message)
    }

    async fn wait_for_turn(&self, chat: ChatId) {
        self.pace.wait_for_turn(chat).await;
    }

    async fn wait_for_overall_turn(&self) {
        self.pace.overall.until_ready().await;
    }

    async fn is_up(&self) -> bool {
        self.api.is_up().await
    }

    async fn send(&self, message: &Outgoing, part: &Part, on: &Terms) -> Result<(), SendError> {
        let meaning = if on.is_unasked { failure::Failure::for_unasked } else { SendError::from };
        send::part(self, message, part).await.map_err(meaning)
    }

    async fn typing(&self, place: Place) {
        send::show(self, place, ChatAction::Typing).await;
    }

    async fn recording(&self, place: Place) {
        send::show(self, place, ChatAction::RecordVoice).await;
    }

    async fn react(&self, place: Place, message: MessageId, emoji: &str) {
        reactions::add(self, place.chat, message, emoji).await;
    }

    fn show_status(&self, _: &str) {}

    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched> {
        files::fetch(&self.api, media).await
    }

    async fn check(&self, groups: &Groups) -> Vec<Finding> {
        check::findings(&self.api, groups).await
    }
}
