//! Sends the parts of a message to Telegram, within its rate limits.

use std::{num::NonZeroU16, time::Duration};

use governor::{DefaultDirectRateLimiter, RateLimiter};
use serde::de::IgnoredAny;
use teloxide::{payloads::SendChatAction, types as tg};
use tokio::time::Instant;
use tracing::warn;

use super::{Author, Telegram, attempt::Attempt, failure::Failure, format::MEASURE};
use crate::{
    chat::{ChatId, MessageId, Outgoing, Place},
    platform::{
        Part, SendError,
        pace::{ChatPace, overall, quota},
        recent::Recent,
        text::{self},
    },
};

/// Telegram takes about a message a second in a chat, 20 a minute in a group, and 30 a second.
pub struct Pace {
    chats: ChatPace,
    groups: ChatPace,
    pub overall: DefaultDirectRateLimiter,
    pub reactions: ChatPace,
    /// When Telegram asked for a pause in a chat's reactions, and for how long.
    pub reactions_barred: Recent<ChatId, (Instant, Duration)>,
}

impl Pace {
    pub fn new(calls_a_second: Option<NonZeroU16>) -> Self {
        Self {
            chats: ChatPace::new(quota(Duration::from_secs(1), 3)),
            groups: ChatPace::new(quota(Duration::from_secs(4), 5)),
            overall: RateLimiter::direct(overall(calls_a_second, 25)),
            reactions: ChatPace::new(quota(Duration::from_secs(2), 3)),
            reactions_barred: Recent::default(),
        }
    }

    pub async fn wait_for_turn(&self, chat: ChatId) {
        if !chat.is_dm() {
            self.groups.wait_for_turn(chat).await;
        }
        self.chats.wait_for_turn(chat).await;
    }
}

pub fn parts(message: &Outgoing) -> Vec<Part> {
    let pages = text::pages(message, &MEASURE).into_iter().map(Part::Page);
    pages.chain(message.attachment.clone().map(Part::File)).collect()
}

/// A refused request shows nothing, so a plainer one may follow at once.
pub async fn part(telegram: &Telegram, message: &Outgoing, part: &Part) -> Result<(), Failure> {
    let chat = message.place.chat;
    let mut attempt = Attempt::new(message, part);
    let sent = loop {
        match attempt.send(&telegram.api, part).await {
            Err(Failure::Moved(supergroup)) if attempt.follow_to(supergroup) => {}
            Err(Failure::Other(SendError::Refused(cause)))
                if attempt.leave_out_a_detail(&cause, part) =>
            {
                warn!("a message to {chat}: {cause}; trying a plainer one");
            }
            outcome => break outcome?,
        }
    };
    if let Some(id) = sent["message_id"].as_i64() {
        telegram.authors.insert((chat, MessageId(id)), Author::Bot);
    }
    Ok(())
}

pub async fn show(telegram: &Telegram, place: Place, action: tg::ChatAction) {
    // Typing is left out when the allowance is needed for messages.
    if telegram.pace.overall.check().is_ok() {
        let action = SendChatAction::new(recipient(place.chat), action);
        let action = SendChatAction { message_thread_id: topic(place), ..action };
        let _: Result<IgnoredAny, _> = telegram.api.call(action).await;
    }
}

pub fn recipient(chat: ChatId) -> tg::ChatId {
    match chat {
        ChatId::Dm(person) => tg::ChatId(person.number),
        ChatId::Group(group) | ChatId::Server(group) => tg::ChatId(group.number),
    }
}

pub fn topic(place: Place) -> Option<tg::ThreadId> {
    place.thread.map(|thread| tg::ThreadId(tg::MessageId(thread.0)))
}
