//! How things stand with one person in one chat: what their messages build up, and time fades.

#[cfg(test)]
mod tests;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{chat::Time, language::Cues};

const CLOSENESS_HALF_LIFE: Duration = Duration::days(120);
const SATIETY_HALF_LIFE: Duration = Duration::hours(14);
const HURT_HALF_LIFE: Duration = Duration::hours(6);
const HOSTILITY_HALF_LIFE: Duration = Duration::minutes(20);
const ENGAGEMENT_HALF_LIFE: Duration = Duration::minutes(10);
const POKES_HALF_LIFE: Duration = Duration::minutes(15);

/// The share of the way to full closeness that one sitting can cover, however long it is.
const CLOSENESS_A_SITTING: f32 = 0.06;
/// Four pokes within a few minutes, after fading.
const PESTERING: f32 = 3.2;
/// After this long, the same words are a habit ("good morning") and no poke.
const REPEAT_WINDOW: Duration = Duration::minutes(10);
/// In words. A longer message has no more substance for that.
const FULL_LENGTH: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rapport {
    last_heard: Option<Time>,
    last_fingerprint: Option<u32>,
    /// As of `last_heard`.
    readings: Readings,
}

/// The public readings are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Readings {
    /// Grows over days of talk, and fades over months.
    pub closeness: f32,
    /// How absorbing the current conversation is.
    pub engagement: f32,
    /// How hostile they are being just now.
    pub hostility: f32,
    /// What their rudeness has left. It is nearly gone in a day.
    pub hurt: f32,
    /// How much talk closeness has lately had. At 1, more adds nothing, so a flood buys none.
    satiety: f32,
    pokes: f32,
}

impl Rapport {
    /// Takes in a message that they addressed to the companion.
    pub fn observe(&mut self, now: Time, cues: &Cues) {
        let repeats = cues.fingerprint.is_some()
            && cues.fingerprint == self.last_fingerprint
            && self.silence(now) < REPEAT_WINDOW;
        self.readings = self.at(now);
        self.readings.take_treatment(cues);
        if cues.poke || repeats {
            self.readings.take_poke();
        } else {
            self.readings.take_talk(cues);
        }
        // Also when the clock has gone back, or nothing would fade until it had caught up.
        self.last_heard = Some(now);
        self.last_fingerprint = cues.fingerprint;
    }

    pub fn at(&self, now: Time) -> Readings {
        let silence = self.silence(now).as_seconds_f32();
        let left = |half_life: Duration| (-silence / half_life.as_seconds_f32()).exp2();
        let then = &self.readings;
        Readings {
            closeness: then.closeness * left(CLOSENESS_HALF_LIFE),
            engagement: then.engagement * left(ENGAGEMENT_HALF_LIFE),
            hostility: then.hostility * left(HOSTILITY_HALF_LIFE),
            hurt: then.hurt * left(HURT_HALF_LIFE),
            satiety: then.satiety * left(SATIETY_HALF_LIFE),
            pokes: then.pokes * left(POKES_HALF_LIFE),
        }
    }

    fn silence(&self, now: Time) -> Duration {
        self.last_heard.map_or(Duration::zero(), |heard| (now - heard).max(Duration::zero()))
    }
}

impl Readings {
    /// Many demands or repeats lately, with little talk between them.
    pub fn pestering(&self) -> bool {
        self.pokes >= PESTERING
    }

    fn take_treatment(&mut self, cues: &Cues) {
        let amends = if cues.apology { 0.6 } else { 0.3 * cues.warmth };
        // "Sorry, but you are useless" mends nothing.
        if cues.hostility == 0.0 {
            self.hostility *= 1.0 - amends;
            self.hurt *= 1.0 - amends;
        }
        raise(&mut self.hostility, cues.hostility);
        raise(&mut self.hurt, 0.5 * cues.hostility);
        self.closeness *= 1.0 - 0.02 * cues.hostility;
    }

    fn take_poke(&mut self) {
        // Capped, so that the longest siege is forgotten within half an hour.
        self.pokes = (self.pokes + 1.0).min(3.0 * PESTERING);
    }

    fn take_talk(&mut self, cues: &Cues) {
        let substance = substance(cues) * (1.0 - cues.hostility);
        self.pokes *= if cues.distress.is_some() { 0.0 } else { 1.0 - substance };
        // Pace needs no term of its own: slow turns fade before the next one adds to them.
        self.engagement += 0.3 * (substance.sqrt() - self.engagement).max(0.0);

        let bond = 0.3 * (substance + cues.warmth * (1.0 - cues.hostility)).min(1.0);
        raise(&mut self.closeness, CLOSENESS_A_SITTING * bond * (1.0 - self.satiety));
        raise(&mut self.satiety, bond);
    }
}

/// How much there is in a message, from 0.1 to 1.
fn substance(cues: &Cues) -> f32 {
    let length = cues.length.min(FULL_LENGTH) as f32 / FULL_LENGTH as f32;
    let personal = f32::from(cues.disclosure || cues.heavy);
    (0.1 + 0.6 * length + 0.2 * f32::from(cues.question) + 0.3 * personal).min(1.0)
}

/// Covers `share` of the way to 1.
fn raise(reading: &mut f32, share: f32) {
    *reading += (1.0 - *reading) * share;
}
