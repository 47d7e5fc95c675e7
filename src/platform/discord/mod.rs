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
mod intent;
mod interactions;
mod limits;
mod menu;
mod merge;
mod reactions;
mod rest;
mod send;
mod servers;
mod session;
mod sign_in;
mod socket;
mod voice;
mod wire;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serenity::http::{LightMethod, Request, Route};
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use super::{
    Adapter, Fatal, Finding, Inbox, Opening, Part, SendError, Terms, Unfetched, media,
    pace::{ChatPace, quota},
    recent::Recent,
};
use crate::{
    chat::{ChatId, Media, MessageId, Outgoing, Place},
    config::{Groups, PlatformSettings},
};

/// Events that may wait for the intake before the gateway stops reading.
const WAITING_EVENTS: usize = 256;

pub struct Discord {
    rest: Arc<rest::Rest>,
    intent: Arc<intent::ContentIntent>,
    pace: ChatPace,
    reaction_pace: ChatPace,
    /// For each interaction's token, the nonce of the page that took the place of "thinking…".
    first_answers: Recent<String, String>,
    status: watch::Sender<String>,
}

impl Discord {
    pub fn new(settings: &PlatformSettings) -> Result<Self, Fatal> {
        Ok(Self {
            rest: Arc::new(rest::Rest::new(settings)?),
            intent: Arc::default(),
            pace: ChatPace::new(quota(Duration::from_secs(1), 5)),
            reaction_pace: ChatPace::new(quota(Duration::from_millis(500), 1)),
            first_answers: Recent::default(),
            status: watch::Sender::default(),
        })
    }
}

#[async_trait]
impl Adapter for Discord {
    fn typing_shows(&self) -> Duration {
        Duration::from_secs(10)
    }

    async fn listen(
        &self,
        inbox: &dyn Inbox,
        opening: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal> {
        let (events, waiting) = mpsc::channel(WAITING_EVENTS);
        let (rest, status) = (self.rest.clone(), self.status.subscribe());
        let sign_in = sign_in::SignIn::new(
            rest.clone(),
            self.intent.clone(),
            opening.overhear,
            status.clone(),
        );
        let mut gateway = gateway::Gateway::new(rest, sign_in, status, events);
        let take_in = intake::run(&self.rest, &self.intent, inbox, opening.bookmarks, waiting);
        let publish_menu = async {
            menu::publish(&self.rest, &opening.menu).await;
            std::future::pending().await
        };
        tokio::select! {
            fatal = gateway.run(inbox) => return Err(fatal),
            _ = take_in => {}
            () = publish_menu => {}
            () = stop.cancelled() => {}
        }
        gateway.sign_off().await;
        Ok(())
    }

    fn parts(&self, message: &Outgoing) -> Vec<Part> {
        send::parts(message)
    }

    async fn wait_for_turn(&self, chat: ChatId) {
        self.pace.wait_for_turn(chat).await;
    }

    async fn wait_for_overall_turn(&self) {
        self.rest.limits.wait_for_pace().await;
    }

    async fn send(&self, message: &Outgoing, part: &Part, on: &Terms) -> Result<(), SendError> {
        self.send_part(message, part, &on.nonce).await
    }

    async fn typing(&self, place: Place) {
        let typing = |channel_id| {
            self.rest.perform(Request::new(Route::ChannelTyping { channel_id }, LightMethod::Post))
        };
        let _ = self.rest.in_channel(place.chat, typing).await;
    }

    async fn react(&self, place: Place, message: MessageId, emoji: &str) {
        self.add_reaction(place.chat, message, emoji).await;
    }

    fn overhear(&self) {
        self.intent.want();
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
