//! What holds for a person on each of their accounts, and with each character that shares the token.

use super::{Busy, Person, Quiet, VoiceChoice};
use crate::mind::kernel::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub revision: u64,
    pub zone: Option<Zone>,
    language: Option<Language>,
    quiet: Quiet,
    voice: VoiceChoice,
    snoozed_until: Option<Time>,
    busy: Option<Busy>,
    openers: Vec<Time>,
}

impl Person {
    pub fn limits(&self) -> Limits {
        let &Self { revision, zone, chosen_language: language, quiet, snoozed_until, busy, .. } =
            self;
        Limits {
            revision,
            zone,
            language,
            quiet,
            voice: self.voice,
            snoozed_until,
            busy,
            openers: self.openers.sent.clone(),
        }
    }

    pub fn set_limits(&mut self, limits: Limits) {
        let Limits { revision, zone, language, quiet, voice, snoozed_until, busy, openers } =
            limits;
        (self.revision, self.zone, self.chosen_language) = (revision, zone, language);
        (self.quiet, self.snoozed_until, self.busy) = (quiet, snoozed_until, busy);
        (self.openers.sent, self.voice) = (openers, voice);
    }
}

impl Limits {
    /// The newest that any character of the household holds.
    pub fn newest(cx: &Ctx, person: PersonId) -> Result<Option<Self>> {
        let mut all = Vec::new();
        for store in cx.household_stores() {
            for person in links::selves(&cx.store, person)? {
                all.extend(Person::if_readable(store, person)?.map(|it| it.limits()));
            }
        }
        Ok(all.into_iter().rev().max_by_key(|it| it.revision))
    }

    /// Of two accounts that are being joined: whichever holds it back more.
    pub fn and(self, other: Self) -> Self {
        let mut openers = [self.openers, other.openers].concat();
        openers.sort();
        openers.dedup();
        Self {
            revision: self.revision.max(other.revision) + 1,
            zone: self.zone.or(other.zone),
            language: self.language.or(other.language),
            quiet: std::cmp::max_by_key(other.quiet, self.quiet, strictness),
            voice: self.voice.max(other.voice),
            snoozed_until: self.snoozed_until.max(other.snoozed_until),
            busy: self.busy.into_iter().chain(other.busy).max_by_key(|it| it.until),
            openers,
        }
    }
}

/// What they have set goes before what is usual, and longer hours before shorter.
fn strictness(quiet: &Quiet) -> (u8, i64) {
    match *quiet {
        Quiet::Usual => (0, 0),
        Quiet::Never => (1, 0),
        Quiet::Hours(from, to) => (2, (to - from).num_minutes().rem_euclid(24 * 60)),
    }
}
