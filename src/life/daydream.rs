//! Drifting off in a quiet moment.

use chrono::Duration;
use rand::Rng;

use super::{
    Happening, Life, Span,
    day::WINDING_DOWN,
    dice::{Purpose, between, dice},
    span::minutes,
};
use crate::chat::Time;

const CHANCE: f64 = 0.25;
pub const SHORTEST: Duration = minutes(5);
const LONGEST: Duration = minutes(30);
const DAILY_CAP: usize = 2;
const LEAST_GAP: Duration = minutes(90);
/// Its mind gets a chance to wander this long after it becomes free, and then at intervals.
const FIRST_LULL: Duration = minutes(20);
const LULL_EVERY: Duration = minutes(45);
const QUIET_AFTER: Duration = minutes(15);

impl Life {
    pub(super) fn become_free(&mut self, at: Time) {
        self.free_since = at;
        self.expect_lull(at + FIRST_LULL);
    }

    pub(super) fn let_mind_wander(&mut self) {
        let now = self.clock;
        let mut dice = dice(self.seed, Purpose::Daydream, now);
        let room = self.free_until() - now;
        let is_quiet = now - self.talk.last_message >= QUIET_AFTER;
        if room < SHORTEST || !is_quiet || !dice.random_bool(CHANCE) {
            return self.expect_lull(now + LULL_EVERY);
        }
        let daydream = Span::lasting(now, between(&mut dice, SHORTEST, LONGEST.min(room)));
        self.next_lull = None;
        self.daydream = Some(daydream);
    }

    pub(super) fn end_daydream(&mut self) -> Option<Happening> {
        let span = self.daydream.take()?;
        self.timeline.record(span, None);
        self.expect_lull(span.end);
        Some(Happening::DaydreamOver(span))
    }

    /// Spends no wake on a lull in which it could not daydream anyway.
    fn expect_lull(&mut self, earliest: Time) {
        let last = self.timeline().iter().rfind(|entry| entry.activity.is_none());
        let at = last.map_or(earliest, |last| earliest.max(last.span.end + LEAST_GAP));
        let is_possible = self.underway.is_none()
            && self.daydream.is_none()
            && at + SHORTEST <= self.free_until()
            && self.today().filter(|entry| entry.activity.is_none()).count() < DAILY_CAP;
        self.next_lull = is_possible.then_some(at);
    }

    fn free_until(&self) -> Time {
        self.plans.first().map_or(self.day.bedtime() - WINDING_DOWN, |plan| plan.span.start)
    }
}
