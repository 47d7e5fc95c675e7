//! Every record as of one commit, read beside the writer, and held against the tally.
//!
//! sled has no snapshots. So while one is being read, the writer hands it each value before it
//! replaces it, and those are laid over whatever has been read. Neither waits for the other, and
//! the reading may go on in a later generation.

use std::{
    collections::{BTreeMap, btree_map},
    sync::{Arc, atomic::Ordering},
};

use parking_lot::{Mutex, RwLock};

use super::{Disk, State, Tally, tally};
use crate::store::{Result, StoreError, backing::starting_with, error::Sign, value::Value};

const RECORDS_AT_ONCE: usize = 128;

/// Ends in an error, unless it has given exactly what was committed.
pub struct Snapshot {
    current: Arc<RwLock<Arc<Disk>>>,
    pub generation: u64,
    pub tally: Tally,
    pub(super) found: Tally,
    /// Whether there is a tally to hold it against.
    pub(super) is_checked: bool,
    /// `None` once all has been read.
    earlier: Option<Arc<Earlier>>,
    read: btree_map::IntoIter<String, Option<Vec<u8>>>,
}

#[derive(Default)]
pub struct Earlier(Mutex<Unread>);

#[derive(Default)]
struct Unread {
    from: String,
    /// What the keys held that have changed since. `None` is for one that was absent.
    values: BTreeMap<String, Option<Vec<u8>>>,
}

impl Earlier {
    /// The writer fills it until it is dropped.
    pub(super) fn following(state: &mut State) -> Arc<Self> {
        let earlier = Arc::default();
        state.followers.push(Arc::downgrade(&earlier));
        earlier
    }

    pub fn keep(&self, replaced: &[(String, Option<Vec<u8>>)]) {
        let Unread { from, values } = &mut *self.0.lock();
        for (key, old) in replaced.iter().filter(|(key, _)| key >= from) {
            values.entry(key.clone()).or_insert_with(|| old.clone());
        }
    }

    /// The keys that have changed since the last call.
    pub fn take_keys(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().values).into_keys().collect()
    }
}

impl Snapshot {
    pub(super) fn of(current: &Arc<RwLock<Arc<Disk>>>) -> Self {
        let disk = current.read();
        let mut state = disk.state.write();
        Self {
            current: current.clone(),
            generation: disk.generation,
            tally: state.tally,
            found: Tally::default(),
            is_checked: true,
            earlier: Some(Earlier::following(&mut state)),
            read: btree_map::IntoIter::default(),
        }
    }

    pub(super) fn of_one(disk: &Arc<Disk>) -> Self {
        Self::of(&Arc::new(RwLock::new(disk.clone())))
    }

    pub(super) fn next_sealed(&mut self) -> Result<Option<(String, Vec<u8>)>> {
        loop {
            if let Some((key, sealed)) = self.read.find_map(|(key, it)| Some((key, it?))) {
                self.found.take_in(&sealed);
                return Ok(Some((key, sealed)));
            }
            let disk = self.current.read().clone();
            match self.earlier.take() {
                Some(earlier) => disk.guard(|| self.read_on(&disk, earlier))?,
                None => return disk.guard(|| self.check_the_tally(&disk)).map(|()| None),
            }
        }
    }

    fn check_the_tally(&self, disk: &Disk) -> Result<()> {
        if self.is_checked && !self.found.has_the_records_of(self.tally) {
            return Err(Sign::Incomplete.into());
        }
        disk.suspect.store(false, Ordering::SeqCst);
        Ok(())
    }

    fn read_on(&mut self, disk: &Disk, earlier: Arc<Earlier>) -> Result<()> {
        if disk.is_retired() {
            return Err(StoreError::Retired);
        }
        let start = earlier.0.lock().from.clone().max(just_after(tally::KEY));
        let (end, mut read) = (starting_with("").end, BTreeMap::new());
        for entry in disk.tree.range(start.as_str()..&end).take(RECORDS_AT_ONCE) {
            let (key, first) = entry?;
            let key = String::from_utf8_lossy(&key).into_owned();
            // sled evicts only after 16,000 accesses, and a range makes just one for each page.
            disk.tree.contains_key(&key)?;
            let sealed = disk.whole(&key, &first)?;
            read.insert(key, Some(sealed));
        }
        let next = read.last_key_value().map(|(last, _)| just_after(last));
        self.earlier = next.is_some().then(|| earlier.clone());
        let (from, mut unread) = (next.unwrap_or(end), earlier.0.lock());
        let values = unread.values.split_off(&from);
        read.extend(std::mem::replace(&mut *unread, Unread { from, values }).values);
        self.read = read.into_iter();
        Ok(())
    }
}

/// It must not be read beyond an error.
impl Iterator for Snapshot {
    type Item = Result<(String, Value)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (next, disk) = (self.next_sealed().transpose()?, self.current.read().clone());
        Some(next.and_then(|(key, it)| disk.guard(|| disk.unseal(&key, &it)).map(|it| (key, it))))
    }
}

fn just_after(key: &str) -> String {
    format!("{key}\0")
}
