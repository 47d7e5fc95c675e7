//! What the mind knows to be keeping it from answering.

pub use crate::mind::kernel::{
    caps::{Cap, Reached},
    trouble::{Ailment, Service, Trouble, Troubles},
};
use crate::{
    config::Settings,
    mind::{features::extraction::MOST_COUNTED, kernel::caps, shared::prelude::*},
};

/// A slow local model takes half of this.
const HANGS_AFTER: Duration = Duration::seconds(30);

pub struct View {
    pub models: Troubles,
    pub caps: Vec<Reached>,
    /// When a reply that is still waiting was asked for, if the model has answered none since.
    pub hanging_since: Option<Time>,
    pub is_paused: bool,
}

pub fn view(store: &Store, settings: &Settings, now: Time) -> Result<View> {
    let GlobalState { provider, paused, .. } = store.get_or_default(())?;
    let (models, mut hanging_since) = (provider.troubles, None);
    let answered = models.last_answers.get(&Service::Writer).copied();
    for call in store.scan::<Call>(()).take(MOST_COUNTED) {
        let Call { purpose, asked, .. } = call?;
        if purpose == Some(CallPurpose::Reply) {
            let first = models.unanswered.map_or(asked, |(first, _)| first.min(asked));
            let silent_from = first.max(answered.unwrap_or_default());
            hanging_since = Some(silent_from).filter(|&from| now - from > HANGS_AFTER);
            break;
        }
    }
    let caps = caps::reached(store, &settings.model, now)?;
    Ok(View { models, caps, hanging_since, is_paused: paused })
}
