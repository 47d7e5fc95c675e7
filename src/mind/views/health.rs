//! Queues, and how extraction and the two styles of brief fare.

pub use crate::mind::features::{
    conversation::styles::Tally as StyleTally,
    extraction::{MOST_COUNTED, cause_of_failure},
};
use crate::mind::{
    features::{
        extraction::{Backlog, Tally},
        mirror,
    },
    shared::{deferred::Deferred, prelude::*},
};

pub struct Health {
    pub paused: bool,
    pub key_rejected: bool,
    /// Places among the servers, as of the latest call. Each is past the last if all are down.
    pub writer_in_use: usize,
    pub helper_in_use: usize,
    pub deferred: usize,
    pub unsent: usize,
    pub calls: usize,
    pub unread: usize,
    pub given_up: usize,
    pub mirror: mirror::Backlog,
    pub last_failure: Option<String>,
    pub extraction: Tally,
    pub styles: Vec<StyleTally>,
}

pub fn view(store: &Store) -> Result<Health> {
    let global = store.get_or_default::<GlobalState>(())?;
    let Backlog { waiting, given_up } = Backlog::count(store)?;
    Ok(Health {
        paused: global.paused,
        key_rejected: global.key_rejected.is_some(),
        writer_in_use: global.provider.writer_in_use,
        helper_in_use: global.provider.helper_in_use,
        deferred: store.scan::<Deferred>(()).take(MOST_COUNTED).count(),
        unsent: store.scan::<QueuedMessage>(()).take(MOST_COUNTED).count(),
        calls: store.scan::<Call>(()).take(MOST_COUNTED).count(),
        unread: waiting,
        given_up,
        mirror: mirror::Backlog::of(store)?,
        last_failure: cause_of_failure(store)?,
        extraction: store.get_or_default::<Tally>(())?,
        styles: store.all(())?,
    })
}
