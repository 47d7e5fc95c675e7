//! The chance that someone who has been silent comes back within the hour.
//!
//! The odds are a product of a few signs, each to the power of its weight. The weights were
//! fitted to the traces of the timing benchmark, on condition that it writes no less often and
//! follows a changed routine within days.

use super::{
    crowd::Crowd,
    habit::{Habit, over_the_hour},
};
use crate::mind::shared::prelude::*;

const BASE_ODDS: f64 = 0.024;
const RECENT_HOURS: f64 = 0.6;
const RETURN_HOURS: f64 = 0.5;
const OTHERS_HOURS: f64 = 0.4;
const ACTIVITY: f64 = 0.7;
const SILENCE: f64 = -0.7;
/// Each hour starts with this many marks.
const RECENT_PRIOR: f64 = 0.3;
const RETURN_PRIOR: f64 = 0.7;
/// How likely an hour of the ordinary day is at the least, where the likeliest has 1.
const ORDINARY_FLOOR: f64 = 0.2;

pub struct Chance<'a> {
    habit: &'a Habit,
    last_heard: Time,
    /// What each UTC hour multiplies the odds by.
    hours: [f64; 24],
}

impl<'a> Chance<'a> {
    /// The `ordinary` day in their zone, where that is known, stands in for the crowd.
    pub fn new(
        habit: &'a Habit,
        last_heard: Time,
        ordinary: Option<[f64; 24]>,
        crowd: &Crowd,
    ) -> Self {
        let others =
            ordinary.map_or_else(|| crowd.hours(), |day| day.map(|it| it + ORDINARY_FLOOR));
        let signs = [
            (habit.recent_hours().map(|it| it + RECENT_PRIOR), RECENT_HOURS),
            (habit.return_hours().map(|it| it + RETURN_PRIOR), RETURN_HOURS),
            (others, OTHERS_HOURS),
        ];
        let factors = signs.map(|(hours, weight)| {
            let mean = hours.iter().sum::<f64>() / 24.0;
            hours.map(|it| (it / mean).powf(weight))
        });
        Self {
            habit,
            last_heard,
            hours: std::array::from_fn(|h| factors.iter().map(|it| it[h]).product()),
        }
    }

    pub fn at(&self, at: Time) -> f64 {
        let days_silent = ((at - self.last_heard).as_seconds_f64() / 86_400.0).max(0.0);
        let odds = BASE_ODDS
            * over_the_hour(&self.hours, at)
            * self.habit.weekday_weight(at)
            * self.habit.activity().max(1.0).powf(ACTIVITY)
            * (1.0 + days_silent).powf(SILENCE);
        odds / (1.0 + odds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(day: i64, hour: i64) -> Time {
        Time::UNIX_EPOCH + Duration::hours((day + 1) * 24 + hour)
    }

    #[test]
    fn they_are_likeliest_at_the_hour_at_which_they_begin_and_less_so_as_a_silence_grows() {
        let mut habit = Habit::default();
        (0..30).for_each(|day| (17..22).for_each(|hour| habit.mark(at(day, hour), None)));
        let chance = Chance::new(&habit, at(29, 21), None, &Crowd::default());
        assert_eq!(
            (0..24).max_by(|&a, &b| chance.at(at(30, a)).total_cmp(&chance.at(at(30, b)))),
            Some(17)
        );
        assert!(chance.at(at(37, 17)) < chance.at(at(30, 17)) / 2.0);
    }
}
