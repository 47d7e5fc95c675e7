//! What the mind is told, and what it asks for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Recall,
    awareness::{Report, Survey},
    journal::Entry,
};
use crate::{
    chat::{
        Completion, Delivery, GroupId, Incoming, ModelFailure, Outgoing, PersonId, Place, Prompt,
        SentAs, Time,
    },
    config::Config,
    memory::{
        Embedding, Scope,
        search::{Found, News},
    },
};

pub enum Event {
    /// The process has started. Whatever was under way when it last stopped is taken up.
    Started,
    Reconfigured(Arc<Config>),
    Incoming(Incoming),
    /// Handles the earliest timer, if it is due.
    Wake,
    Answered {
        call: CallId,
        answer: Result<Completion, ModelFailure>,
    },
    Recalled {
        call: CallId,
        found: Found,
    },
    Embedded {
        call: CallId,
        answer: Result<Vec<Embedding>, ModelFailure>,
    },
    /// A background call gave its place to a reply, and waits to be made again.
    Interrupted(CallId),
    Surveyed(Report),
    Scanned(Scanned),
    Rewritten,
    PartsSent {
        send: SendId,
        parts: usize,
        /// The attempts at the next part that may have arrived.
        unconfirmed: u32,
    },
    Delivered {
        send: SendId,
        outcome: Delivery,
    },
}

#[derive(Debug)]
pub enum Action {
    /// Ends in [`Event::Delivered`].
    Send(Box<SendRequest>),
    /// Shows for a few seconds that it is typing.
    Typing(Place),
    /// Drops the letter, unless it is already on the wire.
    Withdraw(SendId),
    /// Ends in [`Event::Answered`].
    Ask(Request),
    /// Ends in [`Event::Recalled`].
    Recall {
        call: CallId,
        recall: Box<Recall>,
    },
    /// Ends in [`Event::Embedded`].
    Embed {
        call: CallId,
        texts: Vec<String>,
    },
    /// Ends in [`Event::Surveyed`].
    Survey(Survey),
    /// Ends in the event that [`Scan::run`] returns.
    Scan(Scan),
    Reindex(Scope, News),
    /// Rewrites the store. Ends in [`Event::Rewritten`], unless it fails.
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

/// A stored letter, ready for a platform.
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

#[derive(Debug)]
pub struct Request {
    pub id: CallId,
    /// The chat that it is for, if any.
    pub place: Option<Place>,
    pub person: Option<PersonId>,
    pub priority: Priority,
    pub prompt: Prompt,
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

/// A read that grows with someone's history, and so runs beside the actor.
#[derive(Debug)]
pub struct Scan {
    pub call: CallId,
    pub person: PersonId,
}

pub struct Scanned;

impl Scan {
    pub fn run(self, _: &crate::store::Store) -> Event {
        Event::Scanned(Scanned)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportFile;

impl ExportFile {
    pub fn read(&self, _: &crate::store::Store) -> crate::store::Result<String> {
        Ok(String::new())
    }
}
