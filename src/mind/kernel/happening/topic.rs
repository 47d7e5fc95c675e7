//! What an opener was about, and what the decision was weighed on.

use std::num::ParseIntError;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{
    chat::{InsightId, Label, Time},
    memory::{EpisodeId, RecordId},
    store::Result,
};

/// What a decision was weighed on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Workings {
    pub friction: Friction,
    /// The best first.
    pub topics: Vec<Topic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Friction {
    pub recent_opener: f64,
    pub absence: f64,
    pub staleness: f64,
}

impl Friction {
    pub const TOO_MUCH: f64 = 0.6;

    pub fn sum(self) -> f64 {
        self.recent_opener + self.absence + self.staleness
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub source: Source,
    pub evidence: Vec<Evidence>,
    /// What the first evidence says, and its time.
    pub quote: String,
    pub dated: Time,
    pub score: f64,
    /// The follow-up that raising it closes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closes: Option<RecordId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insight: Option<InsightId>,
    /// A wish that falls in a hard time, and is to have no cheer in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub subdued: bool,
}

#[apply(Label!)]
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
    /// A plan that is still to come.
    PlanAhead,
    Birthday,
    /// A success that they told of a day or two ago.
    GoodNews,
    /// Something heavy that they are going through.
    Care,
    /// A question about their life, for want of anything of theirs to ask after.
    CheckIn,
}

impl Source {
    /// It tells of the companion's own day.
    pub fn is_its_own(self) -> bool {
        matches!(self, Self::Activity | Self::Mood | Self::Daydream)
    }
}

/// A stored record's id, written `episode:12`, `fact:7` or `timeline:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, SerializeDisplay, DeserializeFromStr)]
pub enum Evidence {
    #[display("episode:{_0}")]
    Episode(EpisodeId),
    #[display("fact:{_0}")]
    Fact(RecordId),
    #[display("timeline:{_0}")]
    Timeline(u64),
}

impl std::str::FromStr for Evidence {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (kind, number) = text.split_once(':').unwrap_or_default();
        number.parse().map(|number| match kind {
            "timeline" => Self::Timeline(number),
            "fact" => Self::Fact(RecordId(number)),
            _ => Self::Episode(EpisodeId(number)),
        })
    }
}
