//! The next generation, which is filled beside the writer and then catches up with it.

use std::sync::Arc;

use super::{Disk, Snapshot, Tally, pieces, snapshot::Earlier};
use crate::store::{Result, StoreError, error::Sign};

/// So many are copied in the time of a commit.
const FEW_KEYS: usize = 100;

pub struct Successor {
    pub(super) disk: Disk,
    source: Arc<Disk>,
    /// Has the keys that the writer has changed since they were copied.
    stale: Arc<Earlier>,
    /// Of the records that it holds.
    tally: Tally,
}

impl Successor {
    /// Values are copied as they are, sealed. On return all but the latest are on the disk.
    pub(super) fn fill(source: Arc<Disk>, disk: Disk, goes_on: &dyn Fn() -> bool) -> Result<Self> {
        let stale = Earlier::following(&mut source.state.write());
        let mut records = Snapshot::of_one(&source);
        let mut next = Self { disk, source, stale, tally: Tally::default() };
        while let Some((key, sealed)) = records.next_sealed()? {
            goes_on().then_some(()).ok_or(StoreError::Retired)?;
            next.put(&key, &sealed)?;
        }
        let mut before = usize::MAX;
        loop {
            next.disk.write_the_tally()?;
            // Under steady traffic it may never get closer.
            match next.catch_up(goes_on)? {
                copied if copied <= FEW_KEYS || copied >= before => return Ok(next),
                copied => before = copied,
            }
        }
    }

    /// For the writer's thread, so that nothing is committed meanwhile.
    pub(super) fn complete(&mut self) -> Result<()> {
        self.catch_up(&|| true)?;
        let tally = self.source.tally();
        if !self.tally.has_the_records_of(tally) {
            return Err(Sign::Incomplete.into());
        }
        self.disk.state.write().tally = tally;
        self.disk.write(self.disk.batch())
    }

    /// Returns how many keys it has copied. It applies no batch, since sled makes every store in
    /// the process wait for one.
    fn catch_up(&mut self, goes_on: &dyn Fn() -> bool) -> Result<usize> {
        let keys = self.stale.take_keys();
        for key in &keys {
            goes_on().then_some(()).ok_or(StoreError::Retired)?;
            if let Some(old) = self.disk.sealed(key)? {
                self.tally.take_out(&old);
                pieces(key, &old)
                    .try_for_each(|(name, _)| self.disk.tree.remove(name).map(drop))?;
            }
            if let Some(new) = self.source.guard(|| self.source.steadily(key))? {
                self.put(key, &new)?;
            }
        }
        Ok(keys.len())
    }

    fn put(&mut self, key: &str, sealed: &[u8]) -> Result<()> {
        self.tally.take_in(sealed);
        Ok(pieces(key, sealed)
            .try_for_each(|(name, it)| self.disk.tree.insert(name, it).map(drop))?)
    }
}
