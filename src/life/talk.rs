//! What conversations do to its plans and its mood, within a fixed daily total.

use chrono::{Duration, serde::ts_seconds};
use serde::{Deserialize, Serialize};

use super::{
    Life, Span,
    span::{minutes, whole_second},
};
use crate::chat::Time;

const ABSORPTION_LASTS: Duration = minutes(10);
pub const PLAN_CHANGES_A_DAY: u8 = 6;
pub const MOOD_CHANGE_A_DAY: f32 = 0.5;
const MOOD_CHANGE_A_MESSAGE: f32 = 0.1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Talk {
    /// In any of its chats, by anyone.
    #[serde(with = "ts_seconds")]
    pub last_message: Time,
    #[serde(with = "ts_seconds")]
    pub last_exchange: Time,
    absorbed: (f32, Span),
    /// Until then no reply waits.
    #[serde(with = "ts_seconds")]
    pub alert_until: Time,
    plan_changes: u8,
    mood_change: f32,
}

impl Talk {
    pub fn absorption(&self, now: Time) -> f32 {
        let (level, span) = self.absorbed;
        if span.contains(now) { level } else { 0.0 }
    }

    pub fn may_change_plans(&self) -> bool {
        self.plan_changes < PLAN_CHANGES_A_DAY
    }

    pub fn count_plan_change(&mut self) {
        self.plan_changes += 1;
    }

    pub fn renew_totals(&mut self) {
        (self.plan_changes, self.mood_change) = (0, 0.0);
    }
}

impl Life {
    /// A message that is not meant for it. That ends the quiet, and never interrupts.
    pub fn overhear(&mut self, now: Time) {
        self.talk.last_message = whole_second(now);
    }

    /// An exchange that it takes part in, and how absorbing that is, from 0 to 1. Of several
    /// conversations at once, the most absorbing counts.
    pub fn converse(&mut self, now: Time, absorption: f32) {
        let now = whole_second(now);
        (self.talk.last_message, self.talk.last_exchange) = (now, now);
        if absorption >= self.talk.absorption(now) {
            self.talk.absorbed = (absorption, Span::lasting(now, ABSORPTION_LASTS));
        }
    }

    /// How a message treated it, from −1 for hostility to 1 for warmth.
    pub fn treat(&mut self, now: Time, warmth: f32) {
        let left = (MOOD_CHANGE_A_DAY - self.talk.mood_change).max(0.0);
        let change = (warmth * MOOD_CHANGE_A_MESSAGE).clamp(-left, left);
        self.talk.mood_change += change.abs();
        self.inner.treatment.add(whole_second(now), change);
    }
}
