//! What holds for a person in every chat.

use super::{
    consent::{Openers, Quiet},
    contact::Keyed,
};
use crate::mind::{
    kernel::{Disclosure, prelude::*},
    shared::act::Asked,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    pub name: String,
    pub first_heard: Option<Time>,
    pub chosen_language: Option<Language>,
    pub reported_language: Option<Language>,
    /// Of their latest message that was plainly in one.
    pub written_language: Option<Language>,
    pub zone: Option<Zone>,
    pub quiet: Quiet,
    pub voice: VoiceChoice,
    pub snoozed_until: Option<Time>,
    pub busy: Option<Busy>,
    pub openers: Openers,
    /// Counts the changes to their [`Limits`](super::Limits), so that the newest copy is known.
    pub(super) revision: u64,
    pub told: Told,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked: Option<Asked>,
}

/// Whether replies to them are spoken.
#[apply(Label!)]
#[derive(Default)]
pub enum VoiceChoice {
    /// If their latest message was.
    #[default]
    Auto,
    On,
    Off,
}

/// The one way from an account to a person.
pub fn person_of(account: AccountId) -> PersonId {
    PersonId::first_met_on(account)
}

impl Person {
    pub fn load(store: &Store, id: PersonId) -> Result<Option<Self>> {
        Ok(store.get_or_fail::<Keyed<PersonId, Self>>(id)?.map(|keyed| keyed.record))
    }

    /// For what must go on even if their record is damaged.
    pub fn if_readable(store: &Store, id: PersonId) -> Result<Option<Self>> {
        Ok(store.get::<Keyed<PersonId, Self>>(id)?.map(|keyed| keyed.record))
    }

    pub fn all(store: &Store) -> impl Iterator<Item = Result<(PersonId, Self)>> {
        store.scan::<Keyed<PersonId, Self>>(()).map(|keyed| keyed.map(|it| (it.id, it.record)))
    }

    /// From the keys alone, which is far quicker.
    pub fn ids(store: &Store, most: usize) -> Result<Vec<PersonId>> {
        let keys = store.key_page::<Keyed<PersonId, Self>>((), None, most)?;
        Ok(keys.iter().filter_map(|key| key.split('/').nth(1)?.parse().ok()).collect())
    }

    /// One that is not on offer counts as unknown.
    pub fn language(&self, config: &Config) -> Option<Language> {
        let known = [self.chosen_language, self.written_language, self.reported_language];
        known.into_iter().flatten().find(|&it| config.offers(it))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Busy {
    pub since: Time,
    pub until: Time,
    /// They named the end, so writing again does not bring it forward.
    pub stated: bool,
}

/// What is said to a person only once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Told {
    pub what_it_is: Option<Disclosure>,
    pub no_model: bool,
    pub zone_wanted: bool,
    pub paused: bool,
}

record!(Keyed<PersonId, Person> as "person", key: PersonId = |it| it.id, about: |it| Some(it.id));
