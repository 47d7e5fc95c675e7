//! Learning the hours that someone keeps from a history that is imported.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, NaiveTime, Timelike};

use super::state::Contact;
use crate::mind::shared::prelude::*;

/// The hours of one UTC day that are in a person's habit already.
#[derive(Clone, Serialize, Deserialize)]
struct Taught {
    person: PersonId,
    day: Time,
    hours: BTreeSet<u32>,
}

impl Owned for Taught {}
record! {
    Taught as "taught",
    key: (PersonId, Time) = |it| (it.person, it.day),
    about: |it| Some(it.person)
}

pub fn teach(cx: &mut Ctx, contact: &mut Contact, times: impl Iterator<Item = Time>) -> Result<()> {
    let person = contact.id.person;
    let mut days = BTreeMap::<NaiveDate, BTreeMap<u32, Time>>::new();
    for at in times.filter(|&at| at <= cx.now) {
        days.entry(at.date_naive()).or_default().insert(at.hour(), at);
    }
    for (date, hours) in days {
        let day = date.and_time(NaiveTime::MIN).and_utc();
        let untaught = Taught { person, day, hours: BTreeSet::new() };
        let mut taught = cx.store.get((person, day))?.unwrap_or(untaught);
        if hours.keys().all(|hour| taught.hours.contains(hour)) {
            continue;
        }
        taught.hours.extend(hours_heard(cx, contact, day)?);
        for (hour, at) in hours {
            let is_new_day = taught.hours.is_empty();
            if taught.hours.insert(hour) {
                contact.own.habit.mark_past(at, is_new_day);
            }
        }
        cx.store.put(&taught)?;
    }
    Ok(())
}

/// The hours of that day in which they wrote to the companion itself.
fn hours_heard(cx: &Ctx, contact: &Contact, day: Time) -> Result<Vec<u32>> {
    let (end, mut hours) = (day + Duration::days(1), Vec::new());
    if contact.person.first_heard.is_none_or(|first| first >= end) {
        return Ok(hours);
    }
    for episode in cx.store.scan_from::<Episode>(contact.id.scope(), EpisodeId::first_at(day)) {
        let episode = episode?;
        if episode.id.time() >= end {
            break;
        }
        if episode.is_live() && episode.is_theirs() && episode.at >= day {
            hours.push(episode.at.hour());
        }
    }
    Ok(hours)
}
