//! Discord, through serenity's requests, builders and events, over connections of our own.

mod backlog;
mod check;
mod content;
mod directory;
mod dm_channels;
mod failure;
mod format;
mod gateway;
mod handover;
mod history;
mod ids;
mod incoming;
mod intake;
mod interactions;
mod limits;
mod rest;
mod send;
mod socket;
mod wire;

use std::{sync::Arc, time::Duration};

use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use super::{Adapter, Fatal, Finding, Inbox, Opening, SendError, Unfetched, media, text::Page};
use crate::{
    chat::{ChatId, Media, Outgoing, Place},
    config::{DiscordSettings, Groups},
};

/// Events that may wait for the intake before the gateway stops reading.
const WAITING_EVENTS: usize = 256;

pub struct Discord {
    rest: Arc<rest::Rest>,
    sender: send::Sender,
    status: watch::Sender<String>,
}

impl Discord {
    pub fn new(settings: &DiscordSettings) -> Result<Self, Fatal> {
        let rest = Arc::new(rest::Rest::new(settings)?);
        Ok(Self { sender: send::Sender::new(rest.clone()), rest, status: watch::Sender::default() })
    }
}

impl Adapter for Discord {
    type Part = Page;

    const TYPING_SHOWS: Duration = Duration::from_secs(10);

    async fn listen(
        &self,
        inbox: impl Inbox,
        opening: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        let (events, waiting) = mpsc::channel(WAITING_EVENTS);
        let (intents, status) = (gateway::intents(&opening), self.status.subscribe());
        let mut gateway = gateway::Gateway::new(self.rest.clone(), intents, status, events);
        let take_in = intake::run(&self.rest, inbox.clone(), opening.bookmarks, waiting);
        let publish_menu = async {
            interactions::publish_menu(&self.rest, &opening.menu).await;
            std::future::pending().await
        };
        tokio::select! {
            fatal = gateway.run(&inbox) => return Err(fatal),
            _ = take_in => {}
            () = publish_menu => {}
            () = stop.cancelled() => {}
        }
        gateway.sign_off().await;
        Ok(())
    }

    fn parts(&self, message: &Outgoing) -> Vec<Page> {
        send::pages(message)
    }

    async fn wait_for_turn(&self, chat: ChatId) {
        self.sender.wait_for_turn(chat).await;
    }

    async fn send(&self, message: &Outgoing, page: &Page, nonce: &str) -> Result<(), SendError> {
        self.sender.send(message, page, nonce).await
    }

    async fn typing(&self, place: Place) {
        let _ = self.sender.typing(place.chat).await;
    }

    fn show_status(&self, text: &str) {
        self.status.send_if_modified(|status| std::mem::replace(status, text.to_owned()) != text);
    }

    /// The reference is the attachment's address as Discord signed it, so no token goes along.
    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched> {
        let url = media.reference.parse().map_err(|_| Unfetched("it has no address".to_owned()))?;
        media::download(&self.rest.client, url).await
    }

    async fn check(&self, groups: &Groups) -> Vec<Finding> {
        check::findings(&self.rest, groups).await
    }
}
