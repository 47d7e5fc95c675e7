//! Whose memory a record is part of.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use super::EpisodeId;
use crate::{
    chat::{ChatId, PersonId},
    store::{Key, Record},
};

/// Nothing in one scope is ever linked to, or found from, another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Scope {
    Chat(ChatId),
    /// A keyed hash of the name that an outside agent chose. Its [`ScopeInfo`] has the name.
    Named(u64),
}

impl Scope {
    pub fn chat(self) -> Option<ChatId> {
        match self {
            Self::Chat(chat) => Some(chat),
            Self::Named(_) => None,
        }
    }

    /// The person whose DM this is.
    pub fn owner(self) -> Option<PersonId> {
        match self {
            Self::Chat(ChatId::Dm(person)) => Some(person),
            _ => None,
        }
    }

    pub fn is_group(self) -> bool {
        matches!(self, Self::Chat(ChatId::Group(_)))
    }
}

impl From<ChatId> for Scope {
    fn from(chat: ChatId) -> Self {
        Self::Chat(chat)
    }
}

/// A chat's scope is spelled as the chat is, so either one serves as a prefix.
impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chat(chat) => chat.fmt(f),
            Self::Named(hash) => write!(f, "named:{hash:016x}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("not a scope")]
pub struct BadScope;

impl FromStr for Scope {
    type Err = BadScope;

    fn from_str(text: &str) -> Result<Self, BadScope> {
        let scope = match text.split_once(':') {
            Some(("dm", id)) => id.parse().ok().map(|id| ChatId::Dm(id).into()),
            Some(("group", id)) => id.parse().ok().map(|id| ChatId::Group(id).into()),
            Some(("named", hash)) => u64::from_str_radix(hash, 16).ok().map(Self::Named),
            _ => None,
        };
        scope.ok_or(BadScope)
    }
}

impl TryFrom<String> for Scope {
    type Error = BadScope;

    fn try_from(text: String) -> Result<Self, BadScope> {
        text.parse()
    }
}

impl From<Scope> for String {
    fn from(scope: Scope) -> Self {
        scope.to_string()
    }
}

impl Key for Scope {
    fn spell(&self, path: &mut String) {
        // Writing to a string cannot fail.
        let _ = write!(path, "{self}/");
    }
}

/// There is one for each scope that has held an episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeInfo {
    pub scope: Scope,
    /// The `group_id` by which the API knows it.
    pub name: String,
    /// No episode before this one lacks its embedding. `None` if none does.
    pub unembedded_from: Option<EpisodeId>,
}

impl Record for ScopeInfo {
    const KIND: &'static str = "shelf";
    type Key = Scope;

    fn key(&self) -> Scope {
        self.scope
    }

    fn about(&self) -> Option<PersonId> {
        self.scope.owner()
    }
}
