//! What speaks against this moment, as one number.

use chrono::Duration;

use super::{best_hour::Outlook, hold::Stop, state::Contact, thought::Thought};
use crate::{
    chat::Time,
    mind::kernel::happening::{Friction, Hold},
};

const RECENT_OPENER: f64 = 0.35;
const RECENT_FOR: Duration = Duration::hours(3);
const ABSENCE: f64 = 0.45;
const STALENESS: f64 = 0.25;

const JUST_RIGHT: f64 = 0.2;
const LOOK_AGAIN: Duration = Duration::minutes(30);

pub fn of(now: Time, contact: &Contact, outlook: &Outlook, thought: &Thought) -> Friction {
    let since_opener = contact.person.openers.latest(now).map(|at| now - at);
    let confidence = contact.own.habit.confidence();
    weigh(since_opener, confidence, outlook.shortfall(now), thought.staleness(now))
}

fn weigh(
    since_opener: Option<Duration>,
    confidence: f64,
    shortfall: f64,
    staleness: f64,
) -> Friction {
    let faded =
        since_opener.map_or(1.0, |since| since.as_seconds_f64() / RECENT_FOR.as_seconds_f64());
    Friction {
        recent_opener: RECENT_OPENER * (1.0 - faded).clamp(0.0, 1.0),
        absence: ABSENCE * confidence * shortfall,
        staleness: STALENESS * staleness,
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
        true => Stop::until(Hold::Friction, now + LOOK_AGAIN),
        false => Stop::for_good(Hold::Friction),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chat::MemberId, memory::RecordId};

    #[test]
    fn each_term_has_its_ceiling_and_its_shape() {
        let minutes = |n| Some(Duration::minutes(n));
        assert_eq!(weigh(minutes(0), 0.0, 1.0, 0.0).sum(), 0.35);
        assert_eq!(weigh(minutes(90), 1.0, 0.0, 0.0).sum(), 0.175);
        assert_eq!(weigh(minutes(180), 1.0, 0.0, 0.0).sum(), 0.0);
        assert_eq!(weigh(None, 1.0, 1.0, 0.0).sum(), 0.45);
        assert_eq!(weigh(None, 0.5, 1.0, 0.0).sum(), 0.225);
        assert_eq!(weigh(None, 0.0, 0.0, 1.0).sum(), 0.25);
    }

    #[test]
    fn too_much_friction_waits_half_an_hour_if_the_thought_has_that_long() {
        let member = MemberId::dm("local:1".parse().unwrap());
        let thought = Thought::about_plan(member, RecordId(1), Time::UNIX_EPOCH);
        let left = |minutes| thought.expires - Duration::minutes(minutes);
        assert!(is_just_right(0.2) && !is_just_right(0.201));
        assert_eq!(check(left(31), 0.599, &thought), None);
        assert_eq!(check(left(31), 0.6, &thought), Some(Stop::until(Hold::Friction, left(1))));
        assert_eq!(check(left(30), 0.6, &thought), Some(Stop::for_good(Hold::Friction)));
    }
}
