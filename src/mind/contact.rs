//! What is known of a person, and of their tie to the companion in one chat.

use crate::brief::BriefState;
use crate::brief::rapport::Rapport;
use chrono::{Duration, NaiveTime};
use serde::{Deserialize, Serialize};

use super::{
    bookmarks::Seen,
    conversation::Exchange,
    outreach::{Openers, OutreachState},
    safety::{Crisis, Disclosure},
};
use crate::{
    chat::{ChatId, GroupId, Language, PersonId, Place, ThreadId, Time, Zone},
    memory::Scope,
    store::{Key, Record, Result, Store},
};

const HEAVY_FOR: Duration = Duration::hours(48);

/// One person in one chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberId {
    pub person: PersonId,
    pub chat: ChatId,
}

impl MemberId {
    pub fn dm(person: PersonId) -> Self {
        Self { person, chat: ChatId::Dm(person) }
    }

    /// `None` for a record that no chat led to.
    pub fn of(scope: Scope, person: Option<PersonId>) -> Option<Self> {
        Some(Self { person: person?, chat: scope.chat()? })
    }
}

impl Key for MemberId {
    fn spell(&self, path: &mut String) {
        (self.chat, self.person).spell(path);
    }
}

/// The two records that nearly every decision needs.
pub struct Contact {
    pub id: MemberId,
    pub person: Person,
    pub tie: ChatMember,
}

/// What holds for a person in every chat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    pub name: String,
    pub first_heard: Option<Time>,
    pub chosen_language: Option<Language>,
    pub reported_language: Option<Language>,
    /// Of their latest message, for a platform that reports none.
    pub written_language: Option<Language>,
    pub zone: Option<Zone>,
    pub quiet: Quiet,
    pub snoozed_until: Option<Time>,
    pub busy: Option<Busy>,
    pub openers: Openers,
    pub told: Told,
    /// While set, a bare "Berlin" is an answer.
    pub awaiting_zone: Option<AwaitingZone>,
}

impl Person {
    pub fn language(&self) -> Option<Language> {
        self.chosen_language.or(self.reported_language).or(self.written_language)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quiet {
    #[default]
    Usual,
    Hours(NaiveTime, NaiveTime),
    Never,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AwaitingZone {
    pub since: Time,
    pub chat: ChatId,
    /// A request for a reminder, to be read again once the zone is known.
    pub request: Option<String>,
}

/// What holds for a person in one chat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatMember {
    /// Where they last wrote.
    pub thread: Option<ThreadId>,
    pub within: Vec<GroupId>,
    /// The bot is blocked or shut out here, until they write again.
    pub unreachable: bool,
    pub last_heard: Option<Time>,
    pub seen: Seen,
    /// The day under which its bookmark is filed.
    pub active_on: Option<Time>,
    pub rapport: Rapport,
    pub counsel: BriefState,
    /// When their latest conversation held something heavy, if it did.
    pub heavy_at: Option<Time>,
    pub crisis: Option<Crisis>,
    pub exchange: Exchange,
    pub approach: OutreachState,
}

/// Not flattened, since serde would then build the whole record twice at every read.
#[derive(Clone, Serialize, Deserialize)]
struct Keyed<Id, T> {
    id: Id,
    record: T,
}

impl Record for Keyed<PersonId, Person> {
    const KIND: &'static str = "person";
    type Key = PersonId;

    fn key(&self) -> PersonId {
        self.id
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.id)
    }
}

impl Record for Keyed<MemberId, ChatMember> {
    const KIND: &'static str = "tie";
    type Key = MemberId;

    fn key(&self) -> MemberId {
        self.id
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.id.person)
    }
}

impl Person {
    pub fn load(store: &Store, id: PersonId) -> Result<Option<Self>> {
        Ok(store.get::<Keyed<PersonId, Self>>(id)?.map(|keyed| keyed.record))
    }
}

impl ChatMember {
    /// Whether something heavy that they said is still fresh.
    pub fn is_after_heavy(&self, now: Time) -> bool {
        self.heavy_at.is_some_and(|at| now - at < HEAVY_FOR)
    }

    pub fn load(store: &Store, id: MemberId) -> Result<Option<Self>> {
        Ok(store.get::<Keyed<MemberId, Self>>(id)?.map(|keyed| keyed.record))
    }

    /// In the order of their keys.
    pub fn page(
        store: &Store,
        from: Option<MemberId>,
        most: usize,
    ) -> Result<Vec<(MemberId, Self)>> {
        let ties = store.scan_from::<Keyed<MemberId, Self>>((), from).take(most);
        ties.map(|keyed| keyed.map(|keyed| (keyed.id, keyed.record))).collect()
    }

    pub fn all_of(store: &Store, person: PersonId) -> Result<Vec<(MemberId, Self)>> {
        let ties = store.all_about::<Keyed<MemberId, Self>>(person)?;
        Ok(ties.into_iter().map(|keyed| (keyed.id, keyed.record)).collect())
    }
}

impl Contact {
    /// Someone of whom nothing is known, and nothing will be kept.
    pub fn passing(id: MemberId) -> Self {
        Self { id, person: Person::default(), tie: ChatMember::default() }
    }

    pub fn load(store: &Store, id: MemberId) -> Result<Option<Self>> {
        let both = Person::load(store, id.person)?.zip(ChatMember::load(store, id)?);
        Ok(both.map(|(person, tie)| Self { id, person, tie }))
    }

    pub fn save(self, store: &mut Store) -> Result<()> {
        store.put(&Keyed { id: self.id.person, record: self.person })?;
        store.put(&Keyed { id: self.id, record: self.tie })
    }

    pub fn place(&self) -> Place {
        Place { chat: self.id.chat, thread: self.tie.thread }
    }
}

impl super::Ctx<'_> {
    /// Runs `work` on this person in each of their chats, this one included.
    pub fn in_each_chat(
        &mut self,
        contact: &mut Contact,
        mut work: impl FnMut(&mut Self, &mut Contact) -> Result<()>,
    ) -> Result<()> {
        for (id, tie) in ChatMember::all_of(self.store, contact.id.person)? {
            if id != contact.id {
                let mut other = Contact { id, tie, person: std::mem::take(&mut contact.person) };
                work(self, &mut other)?;
                contact.person = other.person;
                self.store.put(&Keyed { id, record: other.tie })?;
            }
        }
        work(self, contact)
    }
}
