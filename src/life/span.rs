//! A stretch of time, stored in whole seconds to keep the record small.

use chrono::{Duration, SubsecRound, serde::ts_seconds};
use serde::{Deserialize, Serialize};

use crate::chat::Time;

/// Holds its start but not its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Pair", into = "Pair")]
pub struct Span {
    pub start: Time,
    pub end: Time,
}

impl Span {
    pub(super) fn new(start: Time, end: Time) -> Self {
        Self { start, end }
    }

    pub(super) fn lasting(start: Time, length: Duration) -> Self {
        Self::new(start, start + length)
    }

    pub fn length(self) -> Duration {
        self.end - self.start
    }

    pub(super) fn contains(self, at: Time) -> bool {
        self.start <= at && at < self.end
    }

    /// Its length is negative if the two do not meet.
    pub(super) fn within(self, other: Self) -> Self {
        Self::new(self.start.max(other.start), self.end.min(other.end))
    }
}

#[derive(Serialize, Deserialize)]
struct Pair(#[serde(with = "ts_seconds")] Time, #[serde(with = "ts_seconds")] Time);

impl From<Pair> for Span {
    fn from(Pair(start, end): Pair) -> Self {
        Self { start, end }
    }
}

impl From<Span> for Pair {
    fn from(span: Span) -> Self {
        Self(span.start, span.end)
    }
}

/// Every time passes through this on its way in, so that storing the record changes nothing.
pub fn whole_second(at: Time) -> Time {
    at.trunc_subsecs(0)
}

pub const fn minutes(count: i64) -> Duration {
    Duration::minutes(count)
}

pub fn in_hours(length: Duration) -> f32 {
    length.as_seconds_f32() / 3600.0
}

/// To the minute.
pub fn scaled(length: Duration, factor: f32) -> Duration {
    minutes((length.num_minutes() as f32 * factor).round() as i64)
}
