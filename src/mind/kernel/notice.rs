//! What is said to a person only once, and so must be said again if it never arrived.

use serde::{Deserialize, Serialize};

use crate::chat::Time;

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

/// When a person was last told that it is an AI.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Disclosure {
    pub told: Time,
    /// The present stretch of chat, as far as it has gone.
    pub chat_since: Time,
    pub chat_until: Time,
}

impl Disclosure {
    pub fn at(now: Time) -> Self {
        Self { told: now, chat_since: now, chat_until: now }
    }
}
