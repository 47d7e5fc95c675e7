//! What a person asked the companion to keep in mind.

use serde::{Deserialize, Serialize};

use super::RecordId;
use crate::{
    chat::{ChatId, MemberId, PersonId, Scope, Time},
    store::Record,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pin {
    pub id: RecordId,
    pub chat: ChatId,
    pub person: PersonId,
    pub at: Time,
    pub text: String,
}

impl Pin {
    pub fn scope(&self) -> Scope {
        MemberId { person: self.person, chat: self.chat }.scope()
    }
}

impl Record for Pin {
    const KIND: &'static str = "pin";
    type Key = (Scope, PersonId, RecordId);

    fn key(&self) -> Self::Key {
        (self.scope(), self.person, self.id)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.person)
    }
}
