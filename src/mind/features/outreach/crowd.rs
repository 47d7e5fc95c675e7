//! The hours at which the bot's people write, all together. It is a first guess at a newcomer's.

use chrono::Timelike;

use super::state::Contact;
use crate::mind::shared::prelude::*;

/// Only so many of each person's days count, so that no regular outweighs the rest.
const DAYS_EACH: u32 = 30;
/// At this many in one hour all are halved, so that the crowd can change.
const MOST_MARKS: u32 = 4096;
/// Each hour starts with this many, so that a few people's hours count for little.
const PRIOR: f64 = 20.0;

/// Marks for each UTC hour, and nothing on whose they are.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Crowd([u32; 24]);

impl Owned for Crowd {}

record!(Crowd as "crowd");

impl Crowd {
    pub fn hours(&self) -> [f64; 24] {
        self.0.map(|marks| f64::from(marks) + PRIOR)
    }
}

/// They wrote at `at`, and had last done so `before`.
pub fn note(cx: &mut Ctx, contact: &Contact, at: Time, before: Option<Time>) -> Result<()> {
    let is_new_hour = before.is_some_and(|it| it.timestamp() / 3600 != at.timestamp() / 3600);
    if !is_new_hour || !contact.id.chat.is_dm() || contact.own.habit.days_seen() > DAYS_EACH {
        return Ok(());
    }
    let Crowd(mut hours) = cx.store.get_or_default(())?;
    hours[at.hour() as usize] += 1;
    if hours.contains(&MOST_MARKS) {
        hours = hours.map(|marks| marks / 2);
    }
    cx.store.put(&Crowd(hours))
}
