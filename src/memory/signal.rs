//! A dated observation about a person, for the monitors.

use serde::{Deserialize, Serialize};

use super::{EpisodeId, RecordId, Scope};
use crate::{
    chat::{PersonId, Time},
    config::SignalKind,
    store::record,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub id: RecordId,
    pub scope: Scope,
    pub person: Option<PersonId>,
    pub episode: EpisodeId,
    pub at: Time,
    pub kind: SignalKind,
    /// What it concerns, in a few words.
    pub about: String,
    /// For an estimate, and for what something took.
    pub minutes: Option<u32>,
}

record! {
    Signal as "signal",
    key: (Scope, EpisodeId, RecordId) = |it| (it.scope, it.episode, it.id),
    about: |it| it.person
}
