//! How often each kind of activity comes round, and what it does to the one who does it.

use chrono::Duration;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::span::{in_hours, minutes};
use crate::config::Category;

/// The least time between any two activities, in which a waiting reply can be written.
pub const BREATHER: Duration = minutes(5);

pub struct Rhythm {
    pub daily_cap: usize,
    /// From the end of one to the start of the next of its kind.
    pub least_gap: Duration,
    /// After so many days without, it is as tempting as anything else.
    usual_days: f32,
    energy_per_hour: f32,
    mood_per_hour: f32,
}

impl Rhythm {
    pub fn of(category: Category) -> Self {
        let (daily_cap, gap, usual_days, energy_per_hour, mood_per_hour) = match category {
            Category::Work => (2, 45, 0.6, -0.04, -0.02),
            Category::Training => (1, 600, 3.5, -0.14, 0.10),
            Category::Meal => (4, 120, 1.0, 0.12, 0.06),
            Category::Grooming => (1, 480, 5.0, 0.05, 0.08),
            Category::Commute => (1, 240, 2.0, -0.04, -0.05),
            Category::Errands => (1, 240, 5.0, -0.05, -0.02),
            Category::Walk => (1, 240, 4.0, -0.03, 0.10),
            Category::Study => (1, 120, 4.0, -0.02, 0.0),
            Category::Rest => (1, 180, 6.0, 0.10, 0.04),
            Category::Leisure => (2, 60, 1.5, 0.0, 0.09),
            Category::Social => (1, 180, 3.0, -0.02, 0.10),
            Category::Project => (1, 120, 3.0, -0.01, 0.05),
            Category::Idle => (1, 120, 8.0, 0.03, 0.0),
            Category::Other => (1, 120, 6.0, -0.03, 0.02),
        };
        Self { daily_cap, least_gap: minutes(gap), usual_days, energy_per_hour, mood_per_hour }
    }

    pub fn energy(&self, length: Duration) -> f32 {
        self.energy_per_hour * in_hours(length)
    }

    pub fn mood(&self, length: Duration) -> f32 {
        self.mood_per_hour * in_hours(length)
    }

    /// Grows with the wait, which keeps the days varied and lets nothing be forgotten.
    pub fn appetite(&self, days_without: u8) -> f32 {
        ((f32::from(days_without) + 0.4) / self.usual_days).powi(2)
    }
}

/// The least time from the end of an `earlier` activity to the start of a `later` one.
pub fn gap_between(earlier: Category, later: Category) -> Duration {
    if earlier == later { Rhythm::of(later).least_gap } else { BREATHER }
}

/// Strenuous, or out of doors.
pub fn is_demanding(category: Category) -> bool {
    use Category::*;
    matches!(category, Work | Training | Commute | Errands | Walk)
}

/// The days since it last did each kind of thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neglect([u8; Category::VARIANTS.len()]);

impl Default for Neglect {
    fn default() -> Self {
        Self([2; _])
    }
}

impl Neglect {
    pub fn days(&self, category: Category) -> u8 {
        self.0[category as usize]
    }

    pub fn clear(&mut self, category: Category) {
        self.0[category as usize] = 0;
    }

    pub fn add_day(&mut self) {
        self.0 = self.0.map(|days| days.saturating_add(1));
    }
}
