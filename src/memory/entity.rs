//! A person, place, project or thing that was spoken of.

use serde::{Deserialize, Serialize};

use super::{EpisodeId, Origin, RecordId, Scope};
use crate::{
    chat::{Label, PersonId},
    store::record,
};

/// In a group each speaker has entities of their own, so that erasing one leaves the others whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    pub id: RecordId,
    pub scope: Scope,
    pub person: Option<PersonId>,
    pub name: String,
    pub kind: EntityKind,
    pub aliases: Vec<String>,
    /// Its latest mentions, the oldest first.
    pub episodes: Vec<EpisodeId>,
    /// Until it is mentioned here too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

#[apply(Label!)]
#[derive(Default)]
pub enum EntityKind {
    Person,
    Place,
    Project,
    #[default]
    #[serde(other)]
    Thing,
}

impl Entity {
    /// Only the speaker's own entity goes by their id.
    pub fn is_its_speaker(&self) -> bool {
        self.person.is_some_and(|person| self.aliases.contains(&person.to_string()))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

record!(Entity as "entity", key: (Scope, RecordId) = |it| (it.scope, it.id), about: |it| it.person);

/// Which of a group's entities is this member, so that what they have told of themselves is found at once.
#[derive(Clone, Serialize, Deserialize)]
pub struct Oneself {
    pub scope: Scope,
    pub person: PersonId,
    pub entity: RecordId,
}

record!(Oneself as "oneself", key: (PersonId, Scope) = |it| (it.person, it.scope), about: |it| Some(it.person));
