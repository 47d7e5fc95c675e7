//! A person's quiet hours, on their own clock.

use chrono::{Days, DurationRound, NaiveTime, Timelike};

use super::{hold::Stop, state::Contact};
use crate::mind::shared::{Quiet, prelude::*};

const USUAL_FROM_HOUR: u32 = 22;
const USUAL_TO_HOUR: u32 = 8;

pub fn check(contact: &Contact, at: Time) -> Option<Stop> {
    match (contact.person.quiet, contact.person.zone) {
        (Quiet::Never, _) | (Quiet::Usual, None) => None,
        (Quiet::Hours(..), None) => Some(Stop::for_good(Hold::ZoneUnknown)),
        (Quiet::Hours(from, to), Some(zone)) => {
            end_of_set(at, zone, from, to).map(|end| Stop::until(Hold::QuietHours, end))
        }
        (Quiet::Usual, Some(zone)) => {
            end_of_usual(contact, at, zone).map(|end| Stop::until(Hold::QuietHours, end))
        }
    }
}

fn end_of_set(at: Time, zone: Zone, from: NaiveTime, to: NaiveTime) -> Option<Time> {
    let local = zone.local(at);
    let time = local.time();
    let quiet = if from < to { (from..to).contains(&time) } else { time >= from || time < to };
    let date = local.date() + Days::new((time >= to).into());
    // In the hour that a clock change repeats, the end's first passing may lie behind us.
    quiet.then(|| zone.instant(date.and_time(to)).max(at + Duration::minutes(1)))
}

/// The usual hours give way to those in which the person is regularly around.
fn end_of_usual(contact: &Contact, at: Time, zone: Zone) -> Option<Time> {
    let is_quiet = |at: &Time| {
        !(USUAL_TO_HOUR..USUAL_FROM_HOUR).contains(&zone.local(*at).hour())
            && !contact.own.habit.is_regular_at(*at)
    };
    let quarter = Duration::minutes(15);
    let start = at.duration_trunc(quarter).ok().filter(is_quiet)?;
    std::iter::successors(Some(start), |&at| Some(at + quarter)).find(|at| !is_quiet(at))
}
