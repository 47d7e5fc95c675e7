//! Keeping out of a person's night, and waiting for an hour at which they tend to be around.

use std::{array, ops::Range};

use chrono::{DurationRound, Timelike};

use super::{
    chance::Chance,
    habit::{Habit, over_the_hour},
    hold::Stop,
    quiet,
    state::Contact,
    thought::Thought,
};
use crate::mind::{kernel::happening::Reason, shared::prelude::*};

/// With fewer days than this, an hour without marks says nothing.
const DAYS_TO_KNOW: u32 = 5;
const NIGHT_HOURS: usize = 6;
/// A stretch with no more than this many marks above the quietest might as well be their night.
const NIGHT_DOUBT: f64 = 1.5;
/// Beside their best hour, one that is less likely than this has been given up.
const HARDLY_EVER: f64 = 0.03;
/// A later hour must be this much better to be worth the wait.
const GOOD_ENOUGH: f64 = 0.9;
/// How likely anyone is to be around, by the hour on their own clock.
#[rustfmt::skip]
const ORDINARY_DAY: [f64; 24] = [
    0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.5, 0.6, 0.6,
    0.7, 0.7, 0.6, 0.6, 0.7, 0.9, 1.0, 1.0, 1.0, 0.8, 0.0, 0.0,
];
/// How many marks the ordinary day counts for.
const ORDINARY_WEIGHT: f64 = 1.5;
/// The share of its appeal that "how did it go?" loses over its life.
const PLAN_FADES: f64 = 0.7;
/// A wish has few hours to choose from, and waits only for one that is this much better.
const WISH_GOOD_ENOUGH: f64 = 0.3;
/// After an unanswered opener, more small talk needs this chance of finding them.
const FAINT_CHANCE: f64 = 0.028;
/// What small talk costs, as a chance. The more it costs, the longer it waits for a good hour.
const COST: f64 = 0.011;
/// If they write first while it waits, only this share of the chance is lost, since another comes.
const FORESTALLED: f64 = 0.5;
/// It writes this many seconds before the hour: just ahead of when they would come.
const LEAD: Range<u64> = 5 * 60..25 * 60;

/// A person's day, by UTC hour.
pub struct Outlook {
    /// 1 in their best hour.
    likelihood: [f64; 24],
    night: [bool; 24],
}

impl Outlook {
    pub fn of(contact: &Contact, now: Time) -> Self {
        Self::learned(&contact.own.habit, ordinary_day(contact, now))
    }

    fn learned(habit: &Habit, ordinary: Option<[f64; 24]>) -> Self {
        let with_ordinary = |marks: [f64; 24]| -> [f64; 24] {
            array::from_fn(|h| marks[h] + ordinary.map_or(0.0, |day| ORDINARY_WEIGHT * day[h]))
        };
        let expected = with_ordinary(habit.recent_hours());
        let peak = expected.into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let likelihood = expected.map(|expected| expected / peak);
        if habit.days_seen() < DAYS_TO_KNOW {
            let night = ordinary.unwrap_or(likelihood).map(|likely| likely == 0.0);
            return Self { likelihood, night };
        }
        // The last few days overrule the months, both ways, because a night can move.
        let usual = quietest_stretches(&with_ordinary(habit.lasting_hours()));
        let night =
            array::from_fn(|h| usual[h] && !habit.is_regular_in(h) || likelihood[h] < HARDLY_EVER);
        Self { likelihood, night }
    }

    /// How likely they are to be around in the hour that follows `at`.
    pub fn around(&self, at: Time) -> f64 {
        over_the_hour(&self.likelihood, at)
    }

    /// How far this hour is below their usual, from 0 to 1.
    pub fn shortfall(&self, at: Time) -> f64 {
        let usual = self.likelihood.iter().sum::<f64>() / 24.0;
        (1.0 - self.around(at) / usual.max(f64::MIN_POSITIVE)).max(0.0)
    }

    pub fn is_night(&self, at: Time) -> bool {
        self.night[at.hour() as usize]
    }
}

/// By UTC hour, if their zone is known.
fn ordinary_day(contact: &Contact, now: Time) -> Option<[f64; 24]> {
    let ahead = contact.person.zone?.offset(now).num_hours();
    Some(array::from_fn(|h| ORDINARY_DAY[(h as i64 + ahead).rem_euclid(24) as usize]))
}

/// The hours of their quietest stretch, and of every stretch that is nearly as quiet.
fn quietest_stretches(marks: &[f64; 24]) -> [bool; 24] {
    let from: [f64; 24] =
        array::from_fn(|start| (0..NIGHT_HOURS).map(|i| marks[(start + i) % 24]).sum());
    let quiet = from.into_iter().fold(f64::INFINITY, f64::min) + NIGHT_DOUBT;
    array::from_fn(|h| (0..NIGHT_HOURS).any(|i| from[(h + 24 - i) % 24] <= quiet))
}

pub fn check(
    cx: &Ctx,
    contact: &Contact,
    outlook: &Outlook,
    thought: &Thought,
) -> Result<Option<Stop>> {
    let (habit, last_heard) = (&contact.own.habit, contact.member.last_heard.unwrap_or(cx.now));
    let chance = Chance::new(
        habit,
        last_heard,
        ordinary_day(contact, cx.now),
        &cx.store.get_or_default(())?,
    );
    // It does not chase someone who has drifted off, once it knows them well enough to tell.
    let is_chasing = thought.is_small_talk()
        && contact.own.record.unanswered > 0
        && habit.days_seen() >= DAYS_TO_KNOW;
    let objection = |at: Time| match outlook.is_night(at) {
        true => Some(Hold::TheirNight),
        false => (is_chasing && chance.at(at) < FAINT_CHANCE).then_some(Hold::Unanswered),
    };
    let open = |&at: &Time| {
        cx.now < at
            && at < thought.expires
            && objection(at).is_none()
            && quiet::check(contact, at).is_none()
            && cx.day.life().is_free_at(at)
    };
    let worth = |at: Time, unspent: f64| match thought.reason {
        Reason::Birthday => 1.0 - thought.staleness(at),
        Reason::Happened | Reason::Upcoming => {
            outlook.around(at) * (1.0 - PLAN_FADES * thought.staleness(at))
        }
        _ => unspent * (chance.at(at) - COST),
    };
    let (mut best, mut unspent) = (None::<(Time, f64)>, 1.0);
    for moments in later_hours(cx, thought) {
        let found = moments.into_iter().find(open).map(|at| (at, worth(at, unspent)));
        best = best.into_iter().chain(found).reduce(|a, b| if b.1 > a.1 { b } else { a });
        unspent *= 1.0 - FORESTALLED * chance.at(moments[0]);
    }
    let good_enough = if thought.is_wish() { WISH_GOOD_ENOUGH } else { GOOD_ENOUGH };
    Ok(match (objection(cx.now), best) {
        (Some(why), Some((at, _))) => Some(Stop::until(why, at)),
        (Some(why), None) => Some(Stop::for_good(why)),
        (None, Some((at, best)))
            if worth(cx.now, 1.0) < best - (1.0 - good_enough) * best.abs() =>
        {
            Some(Stop::until(Hold::BetterHour, at))
        }
        (None, _) => None,
    })
}

/// For each hour of the thought's life, a moment a little before it, and failing that its start.
fn later_hours(cx: &Ctx, thought: &Thought) -> impl Iterator<Item = [Time; 2]> {
    let hour = Duration::hours(1);
    let chance = cx.global.hash(&format!("{} {}", thought.member.person, thought.born));
    let lead = Duration::seconds((LEAD.start + chance % (LEAD.end - LEAD.start)) as i64);
    let this_hour = cx.now.duration_trunc(hour).unwrap_or(cx.now);
    let starts = (1..).map(move |n| this_hour + hour * n);
    starts.map(move |at| [at - lead, at]).take_while(|&[early, _]| early < thought.expires)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The night of someone who kept each routine in turn: so many days, in these hours.
    fn night_after(routines: &[(i64, Range<i64>)]) -> Vec<usize> {
        let mut habit = Habit::default();
        let days = routines.iter().flat_map(|(days, hours)| (0..*days).map(|_| hours.clone()));
        for (day, hours) in (1..).zip(days) {
            hours.for_each(|h| habit.mark(Time::UNIX_EPOCH + Duration::hours(day * 24 + h), None));
        }
        let Outlook { night, .. } = Outlook::learned(&habit, None);
        (0..24).filter(|&hour| night[hour]).collect()
    }

    #[test]
    fn while_it_knows_little_it_keeps_near_the_hours_it_has_seen() {
        assert_eq!(night_after(&[(2, 21..23)]), Vec::from_iter(0..20));
    }

    #[test]
    fn a_stray_message_leaves_their_night_as_it_is() {
        let night = night_after(&[(60, 8..24), (1, 3..4)]);
        assert!((1..7).all(|hour| night.contains(&hour)), "{night:?}");
        assert!(night.iter().all(|&hour| hour < 8), "{night:?}");
    }

    #[test]
    fn a_night_that_moves_is_followed() {
        let after = |days| night_after(&[(180, 8..24), (days, 16..32)]);
        assert!(after(5).iter().all(|&hour| hour >= 8), "{:?}", after(5));
        assert_eq!(after(25), Vec::from_iter(9..15));
    }
}
