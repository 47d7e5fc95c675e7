//! Queues, spending and how extraction and the two styles of brief fare.

pub use crate::mind::{
    conversation::styles::Tally as StyleTally,
    extraction::{MOST_COUNTED, cause_of_failure},
    usage::Usage,
};
use crate::{
    mind::{
        calls,
        deferred::Deferred,
        extraction::{Backlog, Tally},
        letters::QueuedMessage,
        world::GlobalState,
    },
    store::{Result, Store},
};

pub struct Health {
    pub paused: bool,
    pub key_rejected: bool,
    pub aside: usize,
    pub letters: usize,
    pub calls: usize,
    pub unread: usize,
    pub given_up: usize,
    pub last_failure: Option<String>,
    pub extraction: Tally,
    /// The latest day first.
    pub usage: Vec<Usage>,
    pub styles: Vec<StyleTally>,
}

pub fn view(store: &Store) -> Result<Health> {
    let world = store.get::<GlobalState>(())?.unwrap_or_default();
    let Backlog { waiting, given_up } = Backlog::count(store)?;
    Ok(Health {
        paused: world.paused,
        key_rejected: world.key_rejected.is_some(),
        aside: store.scan::<Deferred>(()).take(MOST_COUNTED).count(),
        letters: store.scan::<QueuedMessage>(()).take(MOST_COUNTED).count(),
        calls: store.scan::<calls::Call>(()).take(MOST_COUNTED).count(),
        unread: waiting,
        given_up,
        last_failure: cause_of_failure(store)?,
        extraction: Tally::load(store)?,
        usage: store.scan_back(()).collect::<Result<_>>()?,
        styles: store.all(())?,
    })
}
