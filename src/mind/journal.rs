//! Why it did what it did, as data. Every entry is announced; decisions are also kept.

use crate::brief::Brief;
use crate::life;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use super::outreach::{Hold, Reason, Topic};
use super::{
    Action, Ctx, MemberId,
    contact::Person,
    decisions::{self, Outcome},
    opinion::{NoVerdict, Trigger},
    outreach::{Evidence, Workings},
};
use crate::{
    chat::{PersonId, SentAs, Time},
    config::{Category, Pattern},
    memory::EpisodeId,
    store::{Record, Result, Store},
};

/// For each person, and as many for the companion itself.
const ENTRIES_KEPT: u64 = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: Time,
    pub tie: Option<MemberId>,
    pub happening: Happening,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workings: Option<Workings>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    Sent {
        text: String,
        #[serde(rename = "as")]
        sent_as: SentAs,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Reason>,
        #[serde(skip_serializing_if = "Option::is_none")]
        topic: Option<Topic>,
    },
    Held {
        why: Hold,
        /// `None` once the thought has lapsed.
        retry_at: Option<Time>,
        reason: Reason,
        #[serde(skip_serializing_if = "Option::is_none")]
        friction: Option<f64>,
    },
    Activity {
        category: Category,
        title: String,
        start: Time,
        end: Time,
        hands_full: bool,
    },
    /// One of its own plans did not go as planned.
    Plan {
        category: Category,
        change: life::Change,
        reason: life::Reason,
    },
    Sleep {
        start: Time,
        end: Time,
    },
    Daydream {
        start: Time,
        end: Time,
    },
    Deliberation {
        trigger: Trigger,
        verdict: String,
        /// Set if the `wait` is not the model's own.
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<NoVerdict>,
        applied: bool,
    },
    Brief(Brief),
    Collected {
        goal: String,
        words: String,
    },
    /// A monitor has found something new.
    Insight {
        monitor: String,
        pattern: Pattern,
        evidence: Vec<Evidence>,
    },
    InsightRaised {
        monitor: String,
        evidence: Vec<Evidence>,
    },
    ModelCall {
        purpose: CallPurpose,
    },
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CallPurpose {
    Reply,
    Opener,
    Interjection,
    Transcription,
    Deliberation,
    Urgency,
    Interests,
    Extraction,
    Embedding,
}

impl Entry {
    fn quotes_any(&self, episodes: &HashSet<EpisodeId>) -> bool {
        let raised = match &self.happening {
            Happening::Sent { topic, .. } => topic.as_ref(),
            _ => None,
        };
        let topics = self.workings.iter().flat_map(|it| &it.topics).chain(raised);
        let mut evidence = topics.flat_map(|topic| &topic.evidence);
        evidence.any(|it| matches!(it, Evidence::Episode(id) if episodes.contains(id)))
    }
}

impl Happening {
    pub(super) fn sent(text: String, sent_as: SentAs) -> Self {
        Self::Sent { text, sent_as, reason: None, topic: None }
    }

    /// Replies are in the history already, and would crowd the decisions out.
    pub(super) fn is_kept(&self) -> bool {
        match self {
            Self::Sent { sent_as, .. } => *sent_as == SentAs::Opener,
            Self::ModelCall { .. } | Self::Brief(_) | Self::Collected { .. } => false,
            Self::Insight { .. } | Self::InsightRaised { .. } => false,
            _ => true,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    number: u64,
    entry: Entry,
}

impl Record for Kept {
    const KIND: &'static str = "journal";
    type Key = (Option<PersonId>, u64);

    fn key(&self) -> Self::Key {
        (self.about(), self.number)
    }

    fn about(&self) -> Option<PersonId> {
        self.entry.tie.map(|tie| tie.person)
    }
}

pub(super) fn write(cx: &mut Ctx, tie: Option<MemberId>, happening: Happening) -> Result<()> {
    write_reasoned(cx, tie, happening, None)
}

pub(super) fn write_reasoned(
    cx: &mut Ctx,
    tie: Option<MemberId>,
    happening: Happening,
    workings: Option<Workings>,
) -> Result<()> {
    let entry = Entry { at: cx.now, tie, happening, workings };
    let (person, outcome) = (tie.map(|tie| tie.person), Outcome::of(&entry.happening));
    let known = |person| Person::load(cx.store, person).map(|it| it.is_some());
    if (entry.happening.is_kept() || outcome.is_some()) && person.map_or(Ok(true), known)? {
        if entry.happening.is_kept() {
            keep(cx.store, person, &entry)?;
        }
        if let Some(outcome) = outcome {
            decisions::note(cx.store, outcome, &entry)?;
        }
    } else if let (Some(outcome), Some(entry)) = (outcome, impersonal(&entry)) {
        decisions::note(cx.store, outcome, &entry)?;
    }
    cx.act(Action::Journal(Box::new(entry)));
    Ok(())
}

/// Nothing is kept about someone whom it has only overheard, not even what it said to them.
/// The operator still sees that it joined in.
fn impersonal(entry: &Entry) -> Option<Entry> {
    let happening = match &entry.happening {
        Happening::Sent { sent_as, .. } => Happening::sent(String::new(), *sent_as),
        opinion @ Happening::Deliberation { .. } => opinion.clone(),
        _ => return None,
    };
    let chat = entry.tie?.chat;
    let tie = MemberId { person: PersonId::nobody(chat.platform()), chat };
    (!chat.is_dm()).then_some(Entry { at: entry.at, tie: Some(tie), happening, workings: None })
}

fn keep(store: &mut Store, person: Option<PersonId>, entry: &Entry) -> Result<()> {
    let last = store.scan_back::<Kept>(person).next().transpose()?;
    let number = last.map_or(0, |last| last.number + 1);
    if let Some(oldest) = number.checked_sub(ENTRIES_KEPT) {
        store.remove_all::<Kept>((person, oldest))?;
    }
    store.put(&Kept { number, entry: entry.clone() })
}

/// The kept entries about a person, or else about the companion itself, the latest first.
pub(super) fn kept(store: &Store, person: Option<PersonId>) -> Result<Vec<Entry>> {
    store.scan_back::<Kept>(person).map(|kept| Ok(kept?.entry)).collect()
}

/// Removes the entries that quote an episode which is gone.
pub(super) fn forget_evidence(
    store: &mut Store,
    person: PersonId,
    gone: &HashSet<EpisodeId>,
) -> Result<()> {
    forget(store, person, |entry| entry.quotes_any(gone))
}

/// The kept entries quote what was said, so they go when the history does.
pub(super) fn clear(store: &mut Store, person: PersonId) -> Result<()> {
    forget(store, person, |_| true)
}

fn forget(store: &mut Store, person: PersonId, goes: impl Fn(&Entry) -> bool) -> Result<()> {
    for kept in store.all::<Kept>(person)? {
        if goes(&kept.entry) {
            store.remove(&kept);
        }
    }
    decisions::forget(store, person, goes)
}
