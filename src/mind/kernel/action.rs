//! What the mind asks the runtime to do, once the store is committed.

use serde::{Deserialize, Serialize};

use super::happening::Entry;
use crate::{
    chat::{
        Attempt, GroupId, Host, Incoming, MessageId, Outgoing, PersonId, PersonaId, Place,
        Platform, Prompt, Route, Scope, SentAs, Time,
    },
    memory::search::{News, Query},
};

#[derive(Debug)]
pub enum Action {
    /// Ends in `Event::Delivered`.
    Send(Box<SendRequest>),
    /// Shows for a few seconds that it is typing.
    Typing(Place),
    /// Best effort. Both platforms take the emoji.
    React {
        place: Place,
        message: MessageId,
        emoji: String,
    },
    /// From now on, a group there needs the messages that do not address the bot.
    Overhear(Platform),
    /// Becomes `Event::Relayed` for another character of this process.
    Relay {
        to: PersonaId,
        news: Box<Relayed>,
    },
    /// Drops the message, unless it is already on the wire.
    Withdraw(SendId),
    /// Ends in `Event::Answered`.
    Ask(Box<Request>),
    /// Ends in `Event::Recalled`.
    Recall {
        call: CallId,
        recall: Box<Recall>,
    },
    /// Ends in `Event::Embedded`.
    Embed {
        call: CallId,
        texts: Vec<String>,
    },
    /// Ends in `Event::Surveyed`.
    Survey(Survey),
    /// Ends in `Event::Scanned`, or in `Event::Answered` if it fails.
    Scan(Scan),
    Reindex(Scope, News),
    /// Rewrites the store. Ends in `Event::Rewritten`, unless it fails.
    Rewrite,
    Abandon(CallId),
    Journal(Box<Entry>),
    /// What it is doing, for a platform that shows it.
    ShowStatus(String),
    /// For the log. It holds nobody's words.
    Warn(String),
    /// The operator may want to admit this group.
    GroupRefused {
        group: GroupId,
        within: Vec<GroupId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SendId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallId(pub u64);

/// A stored message, ready for a platform.
#[derive(Debug)]
pub struct SendRequest {
    pub id: SendId,
    /// Whose turn it takes.
    pub person: PersonId,
    pub priority: Priority,
    pub message: Outgoing,
    /// The content of its attachment, which is read only when its turn comes.
    pub export: Option<ExportFile>,
    pub sent_as: SentAs,
    pub posted: Time,
    /// Not worth sending after this.
    pub stale: Time,
    pub late: Option<LateWording>,
    pub parts_sent: usize,
    /// The attempts at the next part that may have arrived.
    pub unconfirmed: u32,
}

/// What a reminder says in place of its text, if its platform holds it up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LateWording {
    pub from: Time,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub id: CallId,
    /// The chat that it is for, if any.
    pub place: Option<Place>,
    pub person: Option<PersonId>,
    pub priority: Priority,
    pub prompt: Prompt,
    pub host: Host,
    pub attempt: Attempt,
    pub asked: Time,
}

impl Request {
    pub fn route(&self) -> Route {
        Route { host: self.host, attempt: self.attempt, asked: self.asked }
    }
}

/// What goes first, in every queue. Within a priority, people take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Distress,
    Reminder,
    /// Someone is waiting, and is shown that the companion is typing.
    Reply,
    Notice,
    /// Nobody is waiting for it.
    Background,
    /// To someone who is not admitted. It may be dropped.
    Refusal,
}

/// A search that the mind asks for.
#[derive(Debug)]
pub struct Recall {
    pub query: Query,
    /// To be embedded for the query first. The call has been paid for.
    pub embed: Option<String>,
}

/// One pass of these monitors over a scope.
#[derive(Debug)]
pub struct Survey {
    pub scope: Scope,
    pub now: Time,
    pub monitors: Vec<String>,
}

/// Dividing a person's records into files. That grows with their history, so it runs beside the actor.
#[derive(Debug)]
pub struct Scan {
    pub call: CallId,
    pub person: PersonId,
    pub now: Time,
}

/// The records about a person whose keys lie beyond `after`, as far as `last`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportFile {
    pub person: PersonId,
    pub asked: Time,
    pub after: String,
    pub last: Option<String>,
}

/// What one character tells another.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all that is passed on is a message")]
pub enum Relayed {
    /// It came to the token that the two share.
    Incoming(Incoming),
    /// The sender's store holds notes that the other has not read.
    Notes,
    /// The sender, a bot of its own, has written in a group.
    Spoke(Box<Spoken>),
}

#[derive(Clone, Debug)]
pub struct Spoken {
    pub place: Place,
    pub by: PersonaId,
    pub text: String,
    /// As for a message there.
    pub within: Vec<GroupId>,
    /// The person's message with which the characters' talk began.
    pub after: Option<MessageId>,
}
