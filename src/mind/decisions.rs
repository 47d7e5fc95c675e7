//! The latest decisions about everyone, by outcome, so that a page of them reads no other record.

use serde::{Deserialize, Serialize};

use super::journal::{Entry, Happening};
use crate::{
    chat::{PersonId, SentAs},
    store::{Record, Result, Store},
};

/// Of each outcome, so that many replies do not crowd out a few openers.
const KEPT: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Wrote,
    Held,
    Replied,
    Deliberated,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Wrote, Self::Held, Self::Replied, Self::Deliberated];

    pub fn of(happening: &Happening) -> Option<Self> {
        match happening {
            Happening::Sent { sent_as: SentAs::Opener | SentAs::Interjection, .. } => {
                Some(Self::Wrote)
            }
            Happening::Held { .. } => Some(Self::Held),
            Happening::Brief(_) => Some(Self::Replied),
            Happening::Deliberation { .. } => Some(Self::Deliberated),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Decision {
    outcome: Outcome,
    number: u64,
    entry: Entry,
}

impl Record for Decision {
    const KIND: &'static str = "decision";
    type Key = (&'static str, u64);

    fn key(&self) -> Self::Key {
        (self.outcome.name(), self.number)
    }

    fn about(&self) -> Option<PersonId> {
        self.entry.tie.map(|tie| tie.person)
    }
}

pub(super) fn note(store: &mut Store, outcome: Outcome, entry: &Entry) -> Result<()> {
    let last = store.scan_back::<Decision>(outcome.name()).next().transpose()?;
    let number = last.map_or(0, |last| last.number + 1);
    if let Some(oldest) = number.checked_sub(KEPT) {
        store.remove_all::<Decision>((outcome.name(), oldest))?;
    }
    store.put(&Decision { outcome, number, entry: entry.clone() })
}

/// The latest first.
pub(super) fn latest(store: &Store, outcome: Outcome, most: usize) -> Result<Vec<Entry>> {
    store.scan_back::<Decision>(outcome.name()).take(most).map(|it| Ok(it?.entry)).collect()
}

pub(super) fn about(store: &Store, person: PersonId) -> Result<Vec<Entry>> {
    Ok(store.all_about::<Decision>(person)?.into_iter().map(|it| it.entry).collect())
}

/// A brief may quote anything of theirs, so none outlives the removal of a message.
pub(super) fn forget(
    store: &mut Store,
    person: PersonId,
    quotes_it: impl Fn(&Entry) -> bool,
) -> Result<()> {
    for decision in store.all_about::<Decision>(person)? {
        if decision.outcome == Outcome::Replied || quotes_it(&decision.entry) {
            store.remove(&decision);
        }
    }
    Ok(())
}
