//! The store as a feature has it: all of it to read, and its own records and timers to write.

use crate::{
    chat::Time,
    store::{Alarm, Key, Record, Result, Store},
};

/// A kind of record that only the module which defines it changes.
pub trait Owned: Record {}

#[derive(derive_more::Deref)]
#[deref(forward)]
pub struct OwnStore<'a>(pub(super) &'a mut Store);

impl OwnStore<'_> {
    pub fn put(&mut self, record: &impl Owned) -> Result<()> {
        self.0.put(record)
    }

    pub fn remove(&mut self, record: &impl Owned) {
        self.0.remove(record);
    }

    pub fn remove_all<R: Owned>(&mut self, prefix: impl Key) -> Result<usize> {
        self.0.remove_all::<R>(prefix)
    }

    pub fn set_timer(&mut self, at: Time, timer: impl Alarm) -> Result<()> {
        self.0.set_timer(at, timer)
    }

    pub fn cancel_timer(&mut self, timer: &impl Alarm) -> Result<()> {
        self.0.cancel_timer(timer)
    }

    /// For the records that features share. The test of the layout keeps this out of `features/`.
    pub fn shared(&mut self) -> &mut Store {
        self.0
    }
}
