//! What speaks against this moment, as one number.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{Hold, Thought, best_hour::Outlook, hold::Stop};
use crate::{chat::Time, mind::contact::Contact};

const RECENT_OPENER: f64 = 0.35;
const RECENT_FOR: Duration = Duration::hours(3);
const ABSENCE: f64 = 0.45;
const STALENESS: f64 = 0.25;

const JUST_RIGHT: f64 = 0.2;
const LOOK_AGAIN: Duration = Duration::minutes(30);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Friction {
    pub recent_opener: f64,
    pub absence: f64,
    pub staleness: f64,
}

impl Friction {
    pub const TOO_MUCH: f64 = 0.6;

    pub fn of(now: Time, contact: &Contact, outlook: &Outlook, thought: &Thought) -> Self {
        let since_opener = contact.person.openers.latest(now).map(|at| now - at);
        let confidence = contact.tie.approach.habit.confidence();
        Self::new(since_opener, confidence, outlook.shortfall(now), thought.staleness(now))
    }

    fn new(
        since_opener: Option<Duration>,
        confidence: f64,
        shortfall: f64,
        staleness: f64,
    ) -> Self {
        let faded =
            since_opener.map_or(1.0, |since| since.as_seconds_f64() / RECENT_FOR.as_seconds_f64());
        Self {
            recent_opener: RECENT_OPENER * (1.0 - faded).clamp(0.0, 1.0),
            absence: ABSENCE * confidence * shortfall,
            staleness: STALENESS * staleness,
        }
    }

    pub fn sum(self) -> f64 {
        self.recent_opener + self.absence + self.staleness
    }
}

pub fn is_just_right(friction: f64) -> bool {
    friction <= JUST_RIGHT
}

/// 1 for none, and 0 for too much.
pub fn vote(friction: f64) -> f64 {
    1.0 - friction / Friction::TOO_MUCH
}

pub fn check(now: Time, friction: f64, thought: &Thought) -> Option<Stop> {
    let worth_waiting = thought.expires - now > LOOK_AGAIN;
    (friction >= Friction::TOO_MUCH).then(|| match worth_waiting {
        true => Hold::Friction.until(now + LOOK_AGAIN),
        false => Hold::Friction.for_good(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chat::{PersonId, Platform},
        memory::RecordId,
        mind::MemberId,
    };

    #[test]
    fn each_term_has_its_ceiling_and_its_shape() {
        let minutes = |n| Some(Duration::minutes(n));
        assert_eq!(Friction::new(minutes(0), 0.0, 1.0, 0.0).sum(), 0.35);
        assert_eq!(Friction::new(minutes(90), 1.0, 0.0, 0.0).sum(), 0.175);
        assert_eq!(Friction::new(minutes(180), 1.0, 0.0, 0.0).sum(), 0.0);
        assert_eq!(Friction::new(None, 1.0, 1.0, 0.0).sum(), 0.45);
        assert_eq!(Friction::new(None, 0.5, 1.0, 0.0).sum(), 0.225);
        assert_eq!(Friction::new(None, 0.0, 0.0, 1.0).sum(), 0.25);
    }

    #[test]
    fn too_much_friction_waits_half_an_hour_if_the_thought_has_that_long() {
        let tie = MemberId::dm(PersonId::new(Platform::Local, 1));
        let thought = Thought::about_plan(tie, RecordId(1), Time::UNIX_EPOCH);
        let left = |minutes| thought.expires - Duration::minutes(minutes);
        assert!(is_just_right(0.2) && !is_just_right(0.201));
        assert_eq!(check(left(31), 0.599, &thought), None);
        assert_eq!(check(left(31), 0.6, &thought), Some(Hold::Friction.until(left(1))));
        assert_eq!(check(left(30), 0.6, &thought), Some(Hold::Friction.for_good()));
    }
}
