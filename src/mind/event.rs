//! What the mind is told, and what it asks for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Recall,
    awareness::{Report, Survey},
    journal::Entry,
};
use crate::{
    chat::{Delivery, GroupId, Incoming, ModelFailure, Outgoing, Place, Prompt, SentAs, Time},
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
        answer: Result<String, ModelFailure>,
    },
    Recalled {
        call: CallId,
        found: Found,
    },
    Embedded {
        call: CallId,
        answer: Result<Vec<Embedding>, ModelFailure>,
    },
    Surveyed(Report),
    /// Nothing else may happen between the rewrite and this.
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
    Reindex(Scope, News),
    /// Rewrites the store. Ends in [`Event::Rewritten`], unless it fails.
    Rewrite,
    Abandon(CallId),
    Journal(Box<Entry>),
    /// What it is doing, for a platform that shows it.
    ShowStatus(String),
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
    pub message: Outgoing,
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
    pub priority: Priority,
    pub prompt: Prompt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Someone is waiting, and is shown that the companion is typing.
    Reply,
    Background,
}
