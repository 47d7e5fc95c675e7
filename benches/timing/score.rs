//! How openers fared against what the person did in fact.

use std::{fmt, slice};

use crate::{
    DAY, HOUR, Seconds,
    trace::{Night, Person},
};

const WEEK: Seconds = 7 * DAY;
/// An opener is cold after this much of their silence.
pub const COLD_AFTER: Seconds = 3 * HOUR;
pub const MET_WITHIN: Seconds = HOUR;
/// Weeks 2 to 4, while it is still learning their hours, end this long after their first message.
const EARLY: Seconds = 4 * WEEK;

#[derive(Default)]
pub struct Score {
    cold: u32,
    met: u32,
    night: u32,
    early_cold: u32,
    early_met: u32,
    watched: Seconds,
}

impl Score {
    /// Counts the cold openers from this person's eighth day to their last message.
    pub fn add(&mut self, person: &Person, openers: Vec<Seconds>) {
        let scored = person.first() + WEEK..person.last();
        let night = Night::of(slice::from_ref(person));
        self.watched += scored.end - scored.start;
        for at in openers.into_iter().filter(|at| scored.contains(at)) {
            let next = person.times.partition_point(|&time| time <= at);
            if at - person.times[next - 1] >= COLD_AFTER {
                let (is_met, is_early) =
                    (person.times[next] - at <= MET_WITHIN, at < person.first() + EARLY);
                self.cold += 1;
                self.met += u32::from(is_met);
                self.early_cold += u32::from(is_early);
                self.early_met += u32::from(is_early && is_met);
                self.night += u32::from(night.contains(at));
            }
        }
    }

    pub fn met(&self) -> f64 {
        self.percent(self.met)
    }

    pub fn met_early(&self) -> f64 {
        100.0 * f64::from(self.early_met) / f64::from(self.early_cold.max(1))
    }

    /// Cold openers a person-week.
    pub fn a_week(&self) -> f64 {
        f64::from(self.cold) * WEEK as f64 / self.watched as f64
    }

    fn percent(&self, count: u32) -> f64 {
        100.0 * f64::from(count) / f64::from(self.cold.max(1))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let night = self.percent(self.night);
        write!(f, "{:8.2}{night:9.2}{:15.2}{:20.2}", self.met(), self.a_week(), self.met_early())
    }
}
