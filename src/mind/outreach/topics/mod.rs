//! What there is to say. A topic cannot be made without a stored record as evidence.

mod insights;
mod merits;
mod own_day;
mod remembered;
mod their_talk;

use crate::chat::excerpt;
use std::{fmt, num::ParseIntError};

use serde::{Deserialize, Serialize};

use super::Thought;

use crate::{
    chat::{ChatId, Time},
    memory::{Episode, EpisodeId, RecordId},
    mind::{Ctx, awareness::InsightId, contact::Contact, remembering},
    store::Result,
};
use merits::{Merits, WORTH_SAYING};
pub use their_talk::may_be_quoted;

const QUOTE_CHARACTERS: usize = 160;
const QUOTES_KEPT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub source: Source,
    pub evidence: Vec<Evidence>,
    /// What the first evidence says, and its time.
    pub quote: String,
    pub dated: Time,
    pub score: f64,
    /// The loop that raising it closes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closes: Option<RecordId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insight: Option<InsightId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    Plan,
    Thread,
    Promise,
    Recent,
    Activity,
    Mood,
    Daydream,
    /// Something of theirs that extraction found open.
    Matter,
    /// Something that it said it would do.
    OwnPromise,
    Memory,
    Noticed,
}

/// A stored record's id, written `episode:12`, `fact:7` or `timeline:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Evidence {
    Episode(EpisodeId),
    Fact(RecordId),
    Timeline(u64),
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Episode(id) => write!(f, "episode:{id}"),
            Self::Fact(id) => write!(f, "fact:{id}"),
            Self::Timeline(number) => write!(f, "timeline:{number}"),
        }
    }
}

impl From<Evidence> for String {
    fn from(evidence: Evidence) -> Self {
        evidence.to_string()
    }
}

impl TryFrom<String> for Evidence {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        let (kind, number) = text.split_once(':').unwrap_or_default();
        number.parse().map(|number| match kind {
            "timeline" => Self::Timeline(number),
            "fact" => Self::Fact(RecordId(number)),
            _ => Self::Episode(EpisodeId(number)),
        })
    }
}

impl Topic {
    fn new(source: Source, evidence: Evidence, dated: Time, quote: &str, merits: Merits) -> Self {
        let quote = excerpt(quote, QUOTE_CHARACTERS);
        Self {
            source,
            evidence: vec![evidence],
            quote,
            dated,
            score: merits.score(),
            closes: None,
            insight: None,
        }
    }

    /// It rests on something painful, or on the talk around it. An insight has words of its own.
    pub fn is_tender(&self, cx: &Ctx, contact: &Contact) -> Result<bool> {
        let is_errand = matches!(self.source, Source::Plan | Source::Promise | Source::OwnPromise);
        let mut tender = contact.tie.is_after_heavy(cx.now) && !is_errand;
        for evidence in &self.evidence {
            if let Evidence::Episode(id) = evidence
                && let Some(said) = cx.store.get::<Episode>((contact.id.chat.into(), *id))?
            {
                tender |= crate::language::Analysis::of(cx.config, &said.text).cues().heavy;
            }
        }
        Ok(tender && self.insight.is_none())
    }
}

/// What has been raised with one person, so that nothing is raised twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Raised {
    /// What they said up to here has had its opener.
    pub talk: EpisodeId,
    /// So have the facts up to this one.
    memory: RecordId,
    /// So has what it did, up to this entry of its timeline.
    timeline: u64,
    /// Hashes of the latest quotes, since the same thing can be said or done again.
    quotes: Vec<u16>,
}

impl Raised {
    pub fn note(&mut self, cx: &Ctx, chat: ChatId, topic: &Topic) -> Result<()> {
        for evidence in &topic.evidence {
            match evidence {
                Evidence::Episode(_) => self.talk = remembering::after_all_turns(cx, chat)?,
                Evidence::Fact(id) => self.memory = self.memory.max(*id),
                Evidence::Timeline(number) => self.timeline = self.timeline.max(*number),
            }
        }
        self.quotes.push(fingerprint(cx, topic));
        self.quotes.drain(..self.quotes.len().saturating_sub(QUOTES_KEPT));
        Ok(())
    }
}

fn fingerprint(cx: &Ctx, topic: &Topic) -> u16 {
    cx.world.hash(&topic.quote) as u16
}

/// The topics that are worth saying, the best first. A plan's thought has no topic but its plan.
pub fn ranked(cx: &mut Ctx, contact: &Contact, thought: &Thought) -> Result<Vec<Topic>> {
    let mut topics = their_talk::from_loops(cx, contact, thought)?;
    if thought.plan.is_none() {
        topics.extend(their_talk::from_recent(cx, contact)?);
        topics.extend(own_day::daydream(cx, contact, thought, &topics));
        topics.extend(own_day::doings(cx, contact, thought));
        if cx.config.playbook.is_casual() {
            topics.extend(remembered::shared_memory(cx, contact, thought)?);
            topics.extend(remembered::noticed(cx, contact)?);
        }
        topics
            .retain(|topic| !contact.tie.approach.raised.quotes.contains(&fingerprint(cx, topic)));
        topics.extend(insights::offered(cx, contact)?);
    }
    topics.retain(|topic| topic.score >= WORTH_SAYING);
    topics.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(topics)
}
