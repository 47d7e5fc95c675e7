//! How things stand with each person in each chat.

use std::array;

use chrono::{Duration, DurationRound};

use crate::{
    chat::{PersonId, Time, Zone},
    mind::{
        MemberId,
        alarm::Alarm,
        contact::{ChatMember, Contact, Person},
        journal::Reason,
        outreach::Outlook,
    },
    store::{Result, Store},
};

pub struct TieView {
    pub id: MemberId,
    pub name: String,
    pub zone: Option<Zone>,
    pub consent: &'static str,
    pub confidence: f64,
    pub days_seen: u32,
    pub unanswered: u8,
    pub last_heard: Option<Time>,
    /// By their own clock if their zone is known, and otherwise by UTC.
    pub hours: [Hour; 24],
    pub thoughts: Vec<Pending>,
    pub next_look: Option<Time>,
}

#[derive(Clone, Copy)]
pub struct Hour {
    /// From 0 to 1, at their best hour.
    pub likelihood: f64,
    pub is_night: bool,
}

pub struct Pending {
    pub reason: Reason,
    pub looks_at: Time,
    pub expires: Time,
}

pub fn page(store: &Store, from: Option<MemberId>, most: usize, now: Time) -> Result<Vec<TieView>> {
    ChatMember::page(store, from, most)?
        .into_iter()
        .map(|(id, tie)| view(store, id, tie, now))
        .collect()
}

pub fn of_person(store: &Store, person: PersonId, now: Time) -> Result<Vec<TieView>> {
    ChatMember::all_of(store, person)?
        .into_iter()
        .map(|(id, tie)| view(store, id, tie, now))
        .collect()
}

/// `None` for someone of whom nothing is kept.
pub fn name(store: &Store, person: PersonId) -> Result<Option<String>> {
    Ok(Person::load(store, person)?.map(|person| person.name))
}

fn view(store: &Store, id: MemberId, tie: ChatMember, now: Time) -> Result<TieView> {
    let contact = Contact { id, tie, person: Person::load(store, id.person)?.unwrap_or_default() };
    let (outlook, zone) = (Outlook::of(&contact, now), contact.person.zone);
    let ahead = zone.map_or(0, |zone| zone.offset(now).num_hours());
    let midnight = now.duration_trunc(Duration::days(1)).unwrap_or(now) - Duration::hours(ahead);
    let hours = array::from_fn(|hour| {
        let at = midnight + Duration::hours(hour as i64);
        Hour {
            likelihood: outlook.around(at),
            is_night: outlook.is_night(at + Duration::minutes(30)),
        }
    });
    let (mut thoughts, mut looks) = (Vec::new(), Vec::new());
    for (at, alarm) in store.timers_about(id.person)? {
        match alarm {
            Alarm::Look(thought) if thought.tie == id => {
                thoughts.push(Pending {
                    reason: thought.reason,
                    looks_at: at,
                    expires: thought.expires,
                });
                looks.push(at);
            }
            Alarm::Muse(tie) if tie == id => looks.push(at),
            _ => {}
        }
    }
    let Contact { person, tie, .. } = contact;
    Ok(TieView {
        id,
        name: person.name,
        zone,
        consent: tie.approach.consent.into(),
        confidence: tie.approach.habit.confidence(),
        days_seen: tie.approach.habit.days_seen(),
        unanswered: tie.approach.record.unanswered,
        last_heard: tie.last_heard,
        hours,
        thoughts,
        next_look: looks.into_iter().min(),
    })
}
