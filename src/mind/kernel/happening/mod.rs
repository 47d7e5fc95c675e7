//! Why it did what it did, as data: the entries of the journal.

mod acts;
mod reasons;
mod topic;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    brief::Brief,
    chat::{MemberId, SentAs, Time},
    config::{Category, Pattern},
    life,
    memory::EpisodeId,
};
pub use acts::{ActName, By, Level, Outcome};
pub use reasons::{CallPurpose, Hold, Lookup, NoVerdict, Reason, Setback, Trigger};
pub use topic::{Evidence, Friction, Source, Topic, Workings};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: Time,
    #[serde(rename = "tie")]
    pub member: Option<MemberId>,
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
    ReplyFailed {
        why: Setback,
        /// `None` once it has given up.
        retry_at: Option<Time>,
    },
    /// In place of a reply.
    Reacted {
        emoji: String,
    },
    /// In a group that was too busy, these messages waited too long to be worth an answer.
    Unanswered {
        messages: usize,
    },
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
    Act {
        act: ActName,
        by: By,
        outcome: Outcome,
        /// Of a reminder or a plan.
        #[serde(skip_serializing_if = "Option::is_none")]
        due: Option<Time>,
        #[serde(skip_serializing_if = "Option::is_none")]
        level: Option<Level>,
    },
    /// A link was read, or a tool was called.
    LookedUp {
        /// The address, or the tool with its arguments.
        what: String,
        outcome: Lookup,
    },
    ModelCall {
        purpose: CallPurpose,
    },
}

impl Entry {
    pub fn new(at: Time, member: Option<MemberId>, happening: Happening) -> Self {
        Self { at, member, happening, workings: None }
    }

    pub fn quotes_any(&self, episodes: &HashSet<EpisodeId>) -> bool {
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
    pub fn sent(text: String, sent_as: SentAs) -> Self {
        Self::Sent { text, sent_as, reason: None, topic: None }
    }

    /// Replies are in the history already, and would crowd the decisions out.
    pub fn is_kept(&self) -> bool {
        match self {
            Self::Sent { sent_as, .. } => *sent_as == SentAs::Opener,
            Self::ModelCall { .. } | Self::Brief(_) | Self::Collected { .. } => false,
            Self::Act { .. } | Self::Reacted { .. } | Self::LookedUp { .. } => false,
            Self::Insight { .. } | Self::InsightRaised { .. } | Self::Unanswered { .. } => false,
            Self::ReplyFailed { .. } => false,
            _ => true,
        }
    }
}
