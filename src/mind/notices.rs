//! What is said to a person only once, and so must be said again if it never arrived.

use serde::{Deserialize, Serialize};

use super::{Ctx, budget, contact::Contact, outreach::Consent, safety::Disclosure};
use crate::store::Result;

/// It is marked as told when it is posted, so that the next message does not repeat it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// That it is an AI, and what it keeps.
    WhatItIs,
    AiReminder {
        before: Disclosure,
    },
    Crisis,
    Consent,
    NoModel,
    ZoneWanted,
    Paused,
    Cap,
}

impl Notice {
    pub fn mark_untold(self, cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
        let Contact { id, person, tie } = contact;
        match self {
            Self::WhatItIs => person.told.what_it_is = None,
            Self::AiReminder { before } => {
                person.told.what_it_is = person.told.what_it_is.and(Some(before));
            }
            Self::Crisis => tie.crisis = None,
            Self::Consent if tie.approach.consent == Consent::Off => {
                tie.approach.consent = Consent::Unasked;
            }
            Self::Consent => {}
            Self::NoModel => person.told.no_model = false,
            Self::ZoneWanted => person.told.zone_wanted = false,
            Self::Paused => person.told.paused = false,
            Self::Cap => budget::mark_unheard(cx, id.chat)?,
        }
        Ok(())
    }
}
