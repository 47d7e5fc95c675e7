//! What the passing of time reports, as data for the journal.

use serde::{Deserialize, Serialize};

use super::{Activity, Span};
use crate::config::Category;

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// Once for each activity that really began.
    ActivityOver {
        span: Span,
        activity: Activity,
    },
    Slept(Span),
    DaydreamOver(Span),
    PlanChanged {
        category: Category,
        change: Change,
        reason: Reason,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Moved,
    PutOff,
    Shortened,
    Dropped,
    Abandoned,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Conversation,
    /// The plan before it was put off.
    RunningLate,
    NoEnergy,
    BadMood,
    NotResumable,
    UnreasonableHour,
    NearBedtime,
    /// Its time passed while the program was not running, or the clock jumped.
    Missed,
    NewSchedule,
}

impl Activity {
    pub(super) fn changed(&self, change: Change, reason: Reason) -> Happening {
        Happening::PlanChanged { category: self.category, change, reason }
    }
}
