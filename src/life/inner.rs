//! Energy, mood and the rest. They are worked out when asked for, so they cost no wakes.

use chrono::{Duration, serde::ts_seconds};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{
    Entry, Life, Span,
    day::Day,
    dice::{Purpose, between, dice},
    rhythm::Rhythm,
    span::{in_hours, minutes},
};
use crate::{chat::Time, config::Category};

pub const BORED_AFTER: Duration = minutes(30);
pub const DRAINED: f32 = 0.3;
pub const ALMOST_NO_ENERGY: f32 = 0.15;
pub const SLEEPY: f32 = 0.6;
pub const VERY_BAD_MOOD: f32 = -0.6;
const NOTABLE_MOOD: f32 = 0.4;
const RESTED: f32 = 0.9;
const TIRING_PER_HOUR: f32 = 0.028;
const MOOD_HALF_LIFE: Duration = Duration::hours(3);
const OFF_DAY_CHANCE: f64 = 0.06;

/// Mood runs from −1 to 1, and the others from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InnerState {
    pub energy: f32,
    pub mood: f32,
    pub sleepiness: f32,
    /// One half when it becomes bored.
    pub boredom: f32,
    pub wish_for_company: f32,
}

impl InnerState {
    pub fn is_sleepy(self) -> bool {
        self.sleepiness >= SLEEPY
    }

    pub fn is_drained(self) -> bool {
        self.energy < DRAINED
    }
}

/// A mood that is worth mentioning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mood<'a> {
    /// Above 0 for a good one.
    pub level: f32,
    /// Something it did, and never someone it talked to.
    pub cause: Option<&'a Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inner {
    /// Before the hours since waking are taken off.
    pub energy: f32,
    /// The mood that it woke in and keeps returning to.
    pub temper: f32,
    /// What its activities have added to that.
    swing: Fading,
    /// What people have added.
    pub treatment: Fading,
    /// The entry that has moved it most of late, and by how much.
    cause: Option<(u64, Fading)>,
    pub withdrawn: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fading(f32, #[serde(with = "ts_seconds")] Time);

impl Fading {
    fn at(self, now: Time) -> f32 {
        self.0 * 0.5_f32.powf(in_hours(now - self.1).max(0.0) / in_hours(MOOD_HALF_LIFE))
    }

    pub fn add(&mut self, now: Time, amount: f32) {
        *self = Self(self.at(now) + amount, now);
    }
}

impl Inner {
    pub fn on_waking(seed: u64, day: &Day) -> Self {
        let mut dice = dice(seed, Purpose::Waking, day.woke);
        let (energy, temper) = if dice.random_bool(OFF_DAY_CHANCE) {
            (dice.random_range(0.5..0.7), dice.random_range(-0.58..-0.35))
        } else {
            (RESTED + dice.random_range(-0.08..0.08), dice.random_range(-0.1..0.3))
        };
        let (swing, treatment) = Default::default();
        Self { energy, temper, swing, treatment, cause: None, withdrawn: None }
    }

    fn mood(&self, now: Time) -> f32 {
        let own = self.temper + self.swing.at(now);
        // There is no telling one rude person from many here, so no amount of rudeness may be
        // what turns it away from everyone.
        let floor = own.min(VERY_BAD_MOOD + 0.05);
        (own + self.treatment.at(now)).max(floor).clamp(-1.0, 1.0)
    }
}

impl Life {
    pub fn inner_state(&self, now: Time) -> InnerState {
        let is_free = self.underway.is_none() && self.asleep_since.is_none();
        let idle = if is_free { in_hours(now - self.free_since) } else { 0.0 };
        let boredom = (0.5 * idle / in_hours(BORED_AFTER)).clamp(0.0, 1.0);
        let mood = self.inner.mood(now);
        let wish = 0.2 + 0.4 * self.solitude(now) + 0.3 * boredom + 0.3 * mood.min(0.3);
        InnerState {
            energy: self.energy(now),
            mood,
            sleepiness: self.sleepiness(now),
            boredom,
            wish_for_company: wish.clamp(0.0, 1.0),
        }
    }

    pub fn notable_mood(&self, now: Time) -> Option<Mood<'_>> {
        let level = self.inner.mood(now);
        let explains = |(_, push): &(u64, Fading)| push.at(now) * level.signum() >= 0.1;
        let cause =
            self.inner.cause.filter(explains).and_then(|(number, _)| {
                self.timeline().iter().find(|entry| entry.number == number)
            });
        (level.abs() >= NOTABLE_MOOD).then_some(Mood { level, cause })
    }

    pub(super) fn energy(&self, at: Time) -> f32 {
        let night = self.day.night();
        let awake = in_hours(at.min(night.start) - self.day.woke).max(0.0);
        let left = (self.inner.energy - TIRING_PER_HOUR * awake).clamp(0.0, 1.0);
        let slept = (in_hours(at - night.start) / 8.0).clamp(0.0, 1.0);
        left + (RESTED - left) * slept
    }

    pub(super) fn sleepiness(&self, at: Time) -> f32 {
        let evening = 1.0 - in_hours(self.day.bedtime() - at) / 4.0;
        let morning = 0.7 - in_hours(at - self.day.woke);
        let weariness = 0.7 - self.energy(at);
        evening.max(morning).max(weariness).clamp(0.0, 1.0)
    }

    /// Reaches 1 after six hours without a conversation or company.
    fn solitude(&self, now: Time) -> f32 {
        let in_company =
            |entry: &&Entry| entry.activity.as_ref().is_some_and(|a| a.company.is_some());
        let met = self.timeline().iter().rfind(in_company).map(|entry| entry.span.end);
        let last = met.unwrap_or_default().max(self.talk.last_exchange);
        (in_hours(now - last) / 6.0).clamp(0.0, 1.0)
    }

    /// The after-effects of timeline entry `number`.
    pub(super) fn feel(&mut self, number: u64, category: Category, span: Span) {
        let (rhythm, now) = (Rhythm::of(category), span.end);
        let mut dice = dice(self.seed, Purpose::Outcome, now);
        // Only what takes effort can go well or badly.
        let luck = match category {
            Category::Work | Category::Study | Category::Project | Category::Errands => {
                dice.random_range(-0.12..0.12) * in_hours(span.length()).min(3.0)
            }
            _ => 0.0,
        };
        let push = rhythm.mood(span.length()) + luck;
        let inner = &mut self.inner;
        inner.energy += rhythm.energy(span.length());
        inner.swing.add(now, push);
        if inner.cause.is_none_or(|(_, earlier)| earlier.at(now).abs() < push.abs()) {
            inner.cause = Some((number, Fading(push, now)));
        }
        if inner.mood(now) <= VERY_BAD_MOOD && inner.withdrawn.is_none() {
            inner.withdrawn =
                Some(Span::lasting(now, between(&mut dice, minutes(40), minutes(90))));
        }
    }
}
