//! The windowed count: a set of episodes, counted by how many days ago they were said.

use std::ops::Range;

use super::{baseline::Baseline, scene::WINDOW_DAYS};
use crate::{chat::Time, memory::EpisodeId};

/// Days on which they wrote, before anything is called unusual for them.
pub const LEAST_HISTORY: usize = 5;
/// Of a daily count. Without a floor, the first mark in a blank history would be infinitely odd.
const LEAST_SPREAD: f64 = 0.5;

pub struct Marks {
    now: Time,
    /// The latest first.
    pub ids: Vec<EpisodeId>,
}

impl Marks {
    pub fn new(now: Time, ids: impl IntoIterator<Item = EpisodeId>) -> Self {
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids.dedup();
        Self { now, ids }
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    pub fn in_days(&self, days: Range<i64>) -> Self {
        let ids = self.ids.iter().copied().filter(|&id| days.contains(&self.day_of(id)));
        Self { now: self.now, ids: ids.collect() }
    }

    /// The days that have a mark, the latest first.
    pub fn days(&self) -> Vec<i64> {
        let mut days: Vec<_> = self.ids.iter().map(|&id| self.day_of(id)).collect();
        days.dedup();
        days
    }

    /// The z-score of the daily count in the last `days`, against the earlier days of the window.
    /// Only days on which they `wrote` count. `None` if there are too few.
    pub fn rise(&self, days: i64, wrote: &Self) -> Option<f64> {
        let earlier = wrote.in_days(days..WINDOW_DAYS).days();
        let usual =
            Baseline::of(earlier.iter().map(|&day| self.in_days(day..day + 1).count() as f64));
        let lately = wrote.in_days(0..days).days().len().max(1) as f64;
        let daily = self.in_days(0..days).count() as f64 / lately;
        // Counts of chance events spread by the root of their mean, at least.
        let z = usual.z(daily, usual.mean.sqrt().max(LEAST_SPREAD)) * lately.sqrt();
        (earlier.len() >= LEAST_HISTORY).then_some(z)
    }

    fn day_of(&self, id: EpisodeId) -> i64 {
        (self.now - id.time()).num_days().max(0)
    }
}
