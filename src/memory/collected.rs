//! What a playbook's goal has found out, kept for the operator.

use serde::{Deserialize, Serialize};

use super::{EpisodeId, RecordId};
use crate::{
    chat::{ChatId, MemberId, PersonId, Scope, Time},
    store::record,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Collected {
    pub id: RecordId,
    pub chat: ChatId,
    pub person: PersonId,
    pub name: String,
    pub at: Time,
    pub episode: EpisodeId,
    /// The id of the goal or the objection.
    pub goal: String,
    pub words: String,
}

impl Collected {
    pub fn scope(&self) -> Scope {
        MemberId { person: self.person, chat: self.chat }.scope()
    }
}

record! {
    Collected as "collected",
    key: (Scope, PersonId, RecordId) = |it| (it.scope(), it.person, it.id),
    about: |it| Some(it.person)
}
