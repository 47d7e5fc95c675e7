//! The platforms: wire types in, vocabulary out, and back.

mod addressing;
mod backoff;
mod configured;
mod discord;
mod edits;
mod http;
mod media;
mod pace;
mod recent;
mod telegram;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text;

pub use addressing::Signs;
pub use text::aloud;

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

pub use self::configured::configured;
use crate::{
    chat::{
        Attachment, Bookmark, ChatId, Incoming, Media, MenuItem, MessageId, Outgoing, Place,
        Platform, Recording,
    },
    config::Groups,
};

/// The adapters' end of the event stream.
#[async_trait]
pub trait Inbox: Send + Sync {
    /// Waits while the stream is full.
    async fn put(&self, incoming: Incoming) -> Result<(), Closed>;

    /// Why the platform cannot be reached, or `None` once it can be.
    fn set_outage(&self, platform: Platform, cause: Option<String>);

    /// Returns once everything put so far is on disk.
    async fn stored(&self) -> Result<(), Closed>;
}

pub type Adapters = HashMap<Platform, Arc<dyn Adapter>>;

/// The bot is shutting down.
#[derive(Debug)]
pub struct Closed;

#[async_trait]
pub trait Adapter: Send + Sync {
    /// How long one call of [`Adapter::typing`] shows.
    fn typing_shows(&self) -> Duration;

    /// How many attempts at a part may end unconfirmed, where each may show as a message of its
    /// own. `None` where the nonce tells the platform that it is a repeat.
    fn most_copies(&self) -> Option<u32> {
        None
    }

    /// Feeds `inbox` until `stop`, reconnecting by itself after any passing fault.
    async fn listen(
        &self,
        inbox: &dyn Inbox,
        opening: Opening,
        stop: CancellationToken,
    ) -> Result<(), Fatal>;

    /// The same message always gives the same parts, so that delivery can resume among them.
    fn parts(&self, message: &Outgoing) -> Vec<Part>;

    /// Waits until the chat's rate limits allow one [`Adapter::send`]. It may be dropped at any point.
    async fn wait_for_turn(&self, chat: ChatId);

    /// The same for the limit on all chats together. Whose turn it is, is decided afterwards.
    async fn wait_for_overall_turn(&self);

    /// Whether the platform answers a call that changes nothing. With [`Adapter::most_copies`],
    /// this keeps an outage from using up a part's attempts.
    async fn is_up(&self) -> bool {
        true
    }

    /// Makes one attempt, at once and in bounded time.
    async fn send(&self, message: &Outgoing, part: &Part, on: &Terms) -> Result<(), SendError>;

    /// Best effort.
    async fn typing(&self, place: Place);

    /// As [`Adapter::typing`], while a voice message is being made.
    async fn recording(&self, place: Place) {
        self.typing(place).await;
    }

    /// Best effort.
    async fn react(&self, _: Place, _: MessageId, _emoji: &str) {}

    /// As [`Opening::overhear`], for a need that arises later.
    fn overhear(&self) {}

    /// Shows what the companion is doing, where the platform has a place for it.
    fn show_status(&self, text: &str);

    /// The bytes of something that came through this adapter, in bounded size and time.
    async fn fetch(&self, media: &Media) -> Result<Vec<u8>, Unfetched>;

    /// Tries the token, and whether it hears what `groups` needs, for `betimes check`.
    async fn check(&self, groups: &Groups) -> Vec<Finding>;
}

/// As much of a message as a platform takes at once.
pub enum Part {
    Page(text::Page),
    File(Attachment),
    Voice(Arc<Recording>),
    /// By its id on the platform.
    Sticker(String),
}

/// How a part is to be sent.
pub struct Terms {
    /// It has at most 25 characters, and is the same for every attempt at this part.
    pub nonce: String,
    /// An opener or an interjection, which is better lost than repeated.
    pub is_unasked: bool,
}

/// What an adapter needs to know as it connects.
#[derive(Clone, Debug)]
pub struct Opening {
    /// A setting needs the text of group messages that do not address the bot.
    pub overhear: bool,
    pub menu: Vec<MenuItem>,
    /// This platform's recently active chats, the latest first.
    pub bookmarks: Vec<Bookmark>,
}

/// A fault that only the operator can mend. The text names the setting and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fatal(pub String);

/// The causes are fit for the log: they hold no token and no message text.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SendError {
    #[error("not sent: {cause}")]
    NotSent { cause: String, retry_after: Option<Duration> },
    #[error("may have been sent: {0}")]
    Unknown(String),
    #[error("the bot may not write there: {0}")]
    Unreachable(String),
    #[error("refused: {0}")]
    Refused(String),
}

/// The cause is fit for the log: it holds no token and no address.
#[derive(Debug, thiserror::Error)]
#[error("an attachment could not be fetched: {0}")]
pub struct Unfetched(pub String);

impl From<SendError> for Unfetched {
    fn from(error: SendError) -> Self {
        Self(error.cause().to_owned())
    }
}

/// One line of `betimes check`.
#[derive(Debug)]
pub enum Finding {
    Fine(String),
    /// It works, but not as the operator may expect.
    Warning(String),
    Problem(String),
}
