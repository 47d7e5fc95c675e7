//! Telegram, through teloxide's requests and a long poll of our own.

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
mod rich;
mod send;
mod wire;
mod words;

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{
    Adapter, Fatal, Finding, Inbox, Opening, SendError, Unfetched, edits::Wordings, recent::Recent,
};
use crate::{
    chat::{ChatId, Media, MessageId, Outgoing, Place},
    config::{Groups, TelegramSettings},
};

pub struct Telegram {
    api: api::Api,
    pace: send::Pace,
    authors: Authors,
    wordings: Wordings,
}

/// Who wrote the latest messages, which a reaction does not say.
type Authors = Recent<(ChatId, MessageId), Author>;

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Bot,
    Person,
}

impl Telegram {
    pub fn new(settings: &TelegramSettings) -> Result<Self, Fatal> {
        Ok(Self {
            api: api::Api::new(settings)?,
            pace: send::Pace::new(settings.calls_a_second),
            authors: Recent::default(),
            wordings: Wordings::default(),
        })
    }
}

impl Adapter for Telegram {
    type Part = send::Part;

    const TYPING_SHOWS: Duration = Duration::from_secs(5);
    const MOST_COPIES: Option<u32> = Some(2);

    async fn listen(
        &self,
        inbox: impl Inbox,
        opening: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        stop.run_until_cancelled(poll::listen(self, inbox, &opening)).await.unwrap_or(Ok(()))
    }

    fn parts(&self, message: &Outgoing) -> Vec<Self::Part> {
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

    /// Telegram has no use for a nonce.
    async fn send(&self, message: &Outgoing, part: &Self::Part, _: &str) -> Result<(), SendError> {
        Ok(send::part(self, message, part).await?)
    }

    async fn send_unasked(
        &self,
        message: &Outgoing,
        part: &Self::Part,
        _: &str,
    ) -> Result<(), SendError> {
        send::part(self, message, part).await.map_err(failure::Failure::for_unasked)
    }

    async fn typing(&self, place: Place) {
        send::typing(self, place).await;
    }

    fn show_status(&self, _: &str) {}

    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched> {
        files::fetch(&self.api, media).await
    }

    async fn check(&self, groups: &Groups) -> Vec<Finding> {
        check::findings(&self.api, groups).await
    }
}
