//! Who is known, and how things stand with each person in each chat.

use std::{
    array,
    collections::{HashMap, HashSet},
};

use chrono::DurationRound;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::mind::{
    features::outreach::{Outlook, OutreachState},
    shared::{prelude::*, titles},
};

pub struct MemberView {
    pub id: MemberId,
    pub zone: Option<Zone>,
    pub consent: &'static str,
    pub confidence: f64,
    pub days_seen: u32,
    pub unanswered: u8,
    pub last_heard: Option<Time>,
    /// By their own clock if their zone is known, and otherwise by UTC.
    pub hours: [Hour; 24],
}

#[derive(Clone, Copy)]
pub struct Hour {
    /// From 0 to 1, at their best hour.
    pub likelihood: f64,
    pub is_night: bool,
}

pub struct Found {
    pub people: Vec<PersonId>,
    /// False if there are more than were asked for.
    pub is_all: bool,
}

/// Reads only the keys of the first accounts, so that a large store costs no more.
pub fn first(store: &Store, most: usize) -> Result<Found> {
    let accounts = Person::ids(store, most.saturating_add(1))?;
    Ok(Found { is_all: accounts.len() <= most, people: each_once(store, accounts)? })
}

/// Those whose name or id holds `wanted`. It reads everyone's record.
pub fn find(store: &Store, wanted: &str) -> Result<Vec<PersonId>> {
    let wanted = folded(wanted);
    let is_meant = |(id, it): &(PersonId, Person)| {
        [&id.to_string(), &it.name].iter().any(|it| folded(it).contains(&wanted))
    };
    let matches = Person::all(store).filter(|it| it.as_ref().map_or(true, is_meant));
    each_once(store, matches.map(|it| Ok(it?.0)).collect::<Result<_>>()?)
}

/// A second account counts as the first.
fn each_once(store: &Store, mut found: Vec<PersonId>) -> Result<Vec<PersonId>> {
    let firsts: HashMap<_, _> = links::all(store)?.iter().map(|it| (it.second, it.first)).collect();
    let mut seen = HashSet::new();
    found.iter_mut().for_each(|it| *it = firsts.get(it).copied().unwrap_or(*it));
    found.retain(|&it| seen.insert(it));
    Ok(found)
}

/// So that "zoe" finds "Zoë".
fn folded(text: &str) -> String {
    text.trim().nfkd().filter(|&it| !is_combining_mark(it)).flat_map(char::to_lowercase).collect()
}

/// On both accounts, the DM first. An open channel is shown as its server.
pub fn chats_of(store: &Store, person: PersonId) -> Result<Vec<MemberId>> {
    let mut chats = Vec::new();
    for person in links::selves(store, person)? {
        for (id, _) in ChatMember::all_of(store, person)? {
            chats.extend((!addresses::is_only_an_address(store, id)?).then_some(id));
        }
    }
    chats.sort_by_key(|it| it.chat);
    Ok(chats)
}

/// `None` for someone of whom nothing is kept.
pub fn name(store: &Store, person: PersonId) -> Result<Option<String>> {
    Ok(Person::if_readable(store, person)?.map(|person| person.name))
}

pub fn title(store: &Store, group: GroupId) -> Result<Option<String>> {
    titles::of(store, group)
}

/// What they asked it to keep in mind, in every chat.
pub fn notes(store: &Store, person: PersonId) -> Result<Vec<Pin>> {
    links::all_about(store, person)
}

pub fn view(store: &Store, id: MemberId, now: Time) -> Result<MemberView> {
    let person = Person::if_readable(store, id.person)?.unwrap_or_default();
    let member = ChatMember::load(store, id)?.unwrap_or_default();
    let own = Contact::unknown(id).state::<OutreachState>(store)?;
    let contact = Contact { id, member, person, own };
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
    let Contact { member, own, .. } = contact;
    Ok(MemberView {
        id,
        zone,
        consent: member.consent.into(),
        confidence: own.habit.confidence(),
        days_seen: own.habit.days_seen(),
        unanswered: own.record.unanswered,
        last_heard: member.last_heard,
        hours,
    })
}
