//! Every record as of one commit, read beside the writer, and held against the tally.
//!
//! sled has no snapshots. So while one is being read, the writer hands it each value that it
//! replaces.

use std::{
    collections::{BTreeMap, btree_map},
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::Ordering},
};

use super::{Disk, Tally, tally};
use crate::store::{Result, StoreError, Value, backing::starting_with, error::Sign};

/// The writer waits for no more than these to be read.
const RECORDS_AT_ONCE: usize = 128;

/// Ends in an error, unless it has given exactly what was committed.
pub struct Snapshot {
    disk: Disk,
    pub tally: Tally,
    pub(super) found: Tally,
    earlier: Arc<Earlier>,
    read: btree_map::IntoIter<String, Option<Vec<u8>>>,
    stage: Stage,
}

enum Stage {
    Reading,
    AllRead,
    Over,
}

pub struct Earlier(Mutex<Unread>);

struct Unread {
    from: String,
    /// What the keys held that have changed since. `None` is for one that was absent.
    values: BTreeMap<String, Option<Vec<u8>>>,
}

impl Earlier {
    pub fn keep(&self, replaced: &[(String, Option<Vec<u8>>)]) {
        let Unread { from, values } = &mut *self.unread();
        for (key, old) in replaced.iter().filter(|(key, _)| key >= from) {
            values.entry(key.clone()).or_insert_with(|| old.clone());
        }
    }

    fn unread(&self) -> MutexGuard<'_, Unread> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Disk {
    pub fn snapshot(&self) -> Snapshot {
        let unread = Unread { from: just_after(tally::KEY), values: BTreeMap::new() };
        let (earlier, mut state) = (Arc::new(Earlier(Mutex::new(unread))), self.state_mut());
        state.snapshots.push(Arc::downgrade(&earlier));
        Snapshot {
            disk: self.clone(),
            tally: state.tally,
            found: Tally::default(),
            earlier,
            read: btree_map::IntoIter::default(),
            stage: Stage::Reading,
        }
    }
}

impl Snapshot {
    /// The next record, still sealed.
    pub(super) fn next_sealed(&mut self) -> Result<Option<(String, Vec<u8>)>> {
        loop {
            match (self.read.next(), &self.stage) {
                (Some((key, Some(sealed))), _) => {
                    self.found.take_in(&sealed);
                    return Ok(Some((key, sealed)));
                }
                (Some(_), _) => {}
                (None, Stage::Reading) => self.read_on()?,
                (None, _) => return Ok(None),
            }
        }
    }

    pub(super) fn check_the_tally(&self) -> Result<()> {
        if !self.found.has_the_records_of(self.tally) {
            return Err(Sign::Incomplete.into());
        }
        self.disk.shared.suspect.store(false, Ordering::SeqCst);
        Ok(())
    }

    fn read_on(&mut self) -> Result<()> {
        let _steady = self.disk.state();
        if self.disk.is_retired() {
            return Err(StoreError::Retired);
        }
        let (mut unread, mut read) = (self.earlier.unread(), BTreeMap::new());
        let end = starting_with("").end;
        for entry in self.disk.tree.range(unread.from.as_str()..&end).take(RECORDS_AT_ONCE) {
            let (key, first) = entry?;
            let key = String::from_utf8_lossy(&key).into_owned();
            let sealed = self.disk.whole(&key, &first)?;
            read.insert(key, Some(sealed));
        }
        let from = read.last_key_value().map(|(last, _)| just_after(last));
        if from.is_none() {
            self.stage = Stage::AllRead;
        }
        let from = from.unwrap_or(end);
        let values = unread.values.split_off(&from);
        read.extend(std::mem::replace(&mut *unread, Unread { from, values }).values);
        self.read = read.into_iter();
        Ok(())
    }
}

impl Iterator for Snapshot {
    type Item = Result<(String, Value)>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Stage::Over = self.stage {
            return None;
        }
        let disk = self.disk.clone();
        let next = disk.guard(|| match self.next_sealed()? {
            Some((key, sealed)) => disk.unseal(&key, &sealed).map(|value| Some((key, value))),
            None => self.check_the_tally().map(|()| None),
        });
        if !matches!(next, Ok(Some(_))) {
            self.stage = Stage::Over;
        }
        next.transpose()
    }
}

fn just_after(key: &str) -> String {
    format!("{key}\0")
}
