//! Importing a history: its episodes, and the hours that they show a person to keep.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Duration, NaiveDate, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

use super::{
    Ctx, MemberId,
    admin_requests::{AdminRequest, Bring, Brought, Outcome, scope_named},
    contact::{ChatMember, Contact, Person},
    extraction,
    remembering::Fingerprint,
};
use crate::{
    chat::{PersonId, Time},
    memory::{Episode, EpisodeId, NewEpisode, Speaker},
    store::{Record, Result},
};

/// Brings episodes, and teaches a person's habit from those that are new and their own.
/// It leaves their consent as it is, and sets no timer for a thought.
#[derive(Serialize, Deserialize)]
pub struct Backfill(pub Vec<Bring>);

impl AdminRequest for Backfill {
    type Answer = Vec<Outcome>;

    fn carry_out(self, cx: &mut Ctx) -> Result<Vec<Outcome>> {
        let mut all = Vec::new();
        for bring in self.0 {
            let own_time =
                |new: &NewEpisode| new.at.filter(|_| matches!(new.speaker, Speaker::Person(_)));
            let times: Vec<_> = bring.episodes.iter().map(own_time).collect();
            let Brought { scope, outcomes } = bring.carry_out(cx)?;
            let added = outcomes.iter().zip(times).filter(|it| matches!(it.0, Outcome::Added(_)));
            let added: Vec<_> = added.map(|(_, at)| at).collect();
            if let Some(person) = scope.owner().filter(|_| !added.is_empty()) {
                teach(cx, person, added.into_iter().flatten())?;
            }
            all.extend(outcomes);
        }
        Ok(all)
    }
}

/// Answers with the calls that it would take, at most, to read what is still unread of these.
#[derive(Serialize, Deserialize)]
pub struct CountCalls(pub Vec<Bring>);

impl AdminRequest for CountCalls {
    type Answer = usize;

    fn carry_out(self, cx: &mut Ctx) -> Result<usize> {
        let calls_for = |Bring { group_id, episodes, .. }| {
            let (scope, mut texts) = (scope_named(cx.store, &group_id)?, Vec::new());
            for NewEpisode { identity, text, .. } in episodes {
                let known =
                    cx.store.get::<Fingerprint>((scope, Fingerprint::hash(cx, &identity)))?;
                texts.extend(known.is_none_or(|it| it.unread).then_some(text));
            }
            Ok(extraction::calls_for(&cx.settings.model, texts))
        };
        self.0.into_iter().map(calls_for).sum()
    }
}

/// The hours of one UTC day that are in a person's habit already.
#[derive(Clone, Serialize, Deserialize)]
struct Taught {
    person: PersonId,
    day: Time,
    hours: BTreeSet<u32>,
}

impl Record for Taught {
    const KIND: &'static str = "taught";
    type Key = (PersonId, Time);

    fn key(&self) -> Self::Key {
        (self.person, self.day)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.person)
    }
}

/// Someone who has never written is saved too, so that `/export` and `/forget` know them.
fn teach(cx: &mut Ctx, person: PersonId, times: impl Iterator<Item = Time>) -> Result<()> {
    let id = MemberId::dm(person);
    let mut contact = Contact {
        id,
        person: Person::load(cx.store, person)?.unwrap_or_default(),
        tie: ChatMember::load(cx.store, id)?.unwrap_or_default(),
    };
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
        taught.hours.extend(hours_heard(cx, &contact, day)?);
        for (hour, at) in hours {
            let is_new_day = taught.hours.is_empty();
            if taught.hours.insert(hour) {
                contact.tie.approach.habit.mark_past(at, is_new_day);
            }
        }
        cx.store.put(&taught)?;
    }
    contact.save(cx.store)
}

/// The hours of that day in which they wrote to the companion itself.
fn hours_heard(cx: &Ctx, contact: &Contact, day: Time) -> Result<Vec<u32>> {
    let (end, mut hours) = (day + Duration::days(1), Vec::new());
    if contact.person.first_heard.is_none_or(|first| first >= end) {
        return Ok(hours);
    }
    for episode in cx.store.scan_from::<Episode>(contact.id.chat, EpisodeId::first_at(day)) {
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
