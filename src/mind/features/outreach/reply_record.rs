//! How the latest openers in a chat fared.

use std::ops::Range;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{chat::Time, mind::shared::Pace};

pub const MOST_UNANSWERED: u8 = 3;
/// The wait after a second curt answer in a row. Each further one doubles it, up to the end.
const AFTER_CURT: Range<Duration> = Duration::days(2)..Duration::days(7);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplyRecord {
    pub unanswered: u8,
    /// Openers that got a bare "ok", since they last had more to say.
    pub curt: u8,
    pub last_opener: Option<Time>,
    /// When the silence before that opener began.
    waited_from: Option<Time>,
}

impl ReplyRecord {
    pub fn note_opener(&mut self, at: Time, last_heard: Option<Time>) {
        self.waited_from = self.last_opener.max(last_heard);
        self.last_opener = Some(at);
        self.unanswered = self.unanswered.saturating_add(1);
    }

    /// Returns when the opener that this answers was sent, if one was waiting.
    pub fn answer(&mut self) -> Option<Time> {
        self.last_opener.filter(|_| std::mem::take(&mut self.unanswered) > 0)
    }

    pub fn next_small_talk(&self, pace: &Pace) -> Time {
        let Some(last) = self.last_opener else { return Time::UNIX_EPOCH };
        let gap = match self.curt.checked_sub(2) {
            Some(further) => {
                (AFTER_CURT.start * (1 << further.min(2))).min(AFTER_CURT.end).max(pace.gap)
            }
            None => pace.gap,
        };
        if self.unanswered == 0 {
            return last + gap;
        }
        let waited = self.waited_from.map_or(Duration::zero(), |from| last - from);
        last + (gap * (1 << self.unanswered.min(MOST_UNANSWERED))).max(waited * 2)
    }
}
