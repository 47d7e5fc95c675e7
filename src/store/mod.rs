//! Typed records, kept sealed on disk or plain in memory. The store knows no record's meaning.

mod about;
mod audit;
mod backing;
mod backup;
mod backup_names;
mod disk;
mod erasure_log;
mod error;
mod files;
mod folder;
mod home;
mod in_memory;
mod marker;
mod record;
mod rewrite;
mod seal;
#[cfg(test)]
pub mod tests;
mod timers;
mod untyped;
mod value;

use std::{
    collections::BTreeSet,
    num::NonZeroUsize,
    ops::Range,
    sync::{Arc, atomic::Ordering},
};

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

pub use backup::{Keeper, Restoration, Restored, records_in, records_in_backup};
pub use disk::hush_panics_over_damage;
pub use error::{OpenError, Result, Sign, StoreError};
pub use files::Steadily;
pub use folder::Folder;
pub use record::{Key, Record};
pub(crate) use record::{record, spelled_as};
pub use rewrite::{Copied, Replaced, Rewrite};
pub use timers::Alarm;
pub(crate) use timers::alarm;

use crate::chat::PersonId;
use backing::{Backing, Changes, Entries, Order, overlay, starting_with};
use home::Home;
use in_memory::InMemory;
use value::Value;

const LATEST_KEPT: NonZeroUsize = NonZeroUsize::new(512).expect("it is not zero");

/// Reads see every change at once; [`Store::commit`] makes them durable together.
pub struct Store {
    backing: Box<dyn Backing>,
    pending: Changes,
    /// What was last committed. A reply comes back to the same records after each commit, and
    /// decoding them again would be a sixth of its cost.
    latest: LruCache<String, Option<Value>, FxBuildHasher>,
    /// `Some` if what is pending erases something, with the people whom it erases whole.
    erasure: Option<Vec<PersonId>>,
    /// A store has one if it lies in a data folder.
    home: Option<Arc<Home>>,
    /// A rewrite that is under way holds this too.
    rewrite_link: Arc<()>,
    is_audited: bool,
    /// What was pending under each key that the present attempt has changed.
    undo: Option<Vec<(String, Option<Option<Value>>)>>,
    /// The keys of records that could not be read, until they are asked for.
    passed_over: Mutex<BTreeSet<String>>,
}

impl Store {
    pub fn in_memory() -> Self {
        Self::over(Box::new(InMemory::default()), None)
    }

    /// What is committed, for reading beside the one writer. It sees every later commit.
    pub fn reader(&self) -> Self {
        Self::over(self.backing.share(), self.home.clone())
    }

    fn over(backing: Box<dyn Backing>, home: Option<Arc<Home>>) -> Self {
        let (pending, erasure, rewrite_link, is_audited, undo, passed_over) = Default::default();
        let latest = LruCache::with_hasher(LATEST_KEPT, FxBuildHasher);
        Self {
            backing,
            pending,
            latest,
            erasure,
            home,
            rewrite_link,
            is_audited,
            undo,
            passed_over,
        }
    }

    /// If `work` fails, nothing is left of what it changed. Attempts do not nest.
    pub fn attempt<T, E>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let erasure = self.erasure.clone();
        self.undo = Some(Vec::new());
        let (result, undo) = (work(self), self.undo.take());
        if result.is_err() {
            self.erasure = erasure;
            for (key, before) in undo.into_iter().flatten().rev() {
                match before {
                    Some(change) => self.pending.insert(key, change),
                    None => self.pending.remove(&key),
                };
            }
        }
        result
    }

    /// The keys that the present attempt has put or removed, each as often as it did.
    pub fn changed_by_attempt(&self) -> impl Iterator<Item = &str> {
        self.undo.iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn has(&self, key: &str) -> Result<bool> {
        match self.pending.get(key) {
            Some(change) => Ok(change.is_some()),
            None => Ok(self.keys(starting_with(key), Order::Rising).next().transpose()?.is_some()),
        }
    }

    /// The keys of the records that were passed over since the last call, as unreadable.
    pub fn take_passed_over(&mut self) -> BTreeSet<String> {
        std::mem::take(self.passed_over.get_mut())
    }

    /// One that cannot be read is passed over, as it is by a scan.
    pub fn get<R: Record>(&self, key: R::Key) -> Result<Option<R>> {
        self.if_readable(self.get_or_fail(key)).unwrap_or(Ok(None))
    }

    /// For a record whose absence would be taken for a fresh start.
    pub fn get_or_fail<R: Record>(&self, key: R::Key) -> Result<Option<R>> {
        self.record(&record::path::<R>(&key))
    }

    pub fn put<R: Record>(&mut self, record: &R) -> Result<()> {
        let read_back = self.is_audited.then(|| audit::as_read_back(record)).transpose()?;
        let record = read_back.as_ref().unwrap_or(record);
        let key = record::path::<R>(&record.key());
        if let Some(pointer) = about::pointer(record, &key) {
            self.change(pointer, Some(Value::from_json("null")));
        }
        self.change(key, Some(Value::Record(Arc::new(record.clone()))));
        Ok(())
    }

    pub fn remove<R: Record>(&mut self, record: &R) {
        let key = record::path::<R>(&record.key());
        if let Some(pointer) = about::pointer(record, &key) {
            self.change(pointer, None);
        }
        self.change(key, None);
    }

    /// The records whose keys begin with `prefix`, in key order, read as they are asked for.
    pub fn scan<R: Record>(&self, prefix: impl Key) -> impl Iterator<Item = Result<R>> {
        self.records(starting_with(&record::path::<R>(&prefix)), Order::Rising)
    }

    /// As [`Store::scan`], from the last key to the first.
    pub fn scan_back<R: Record>(&self, prefix: impl Key) -> impl Iterator<Item = Result<R>> {
        self.records(starting_with(&record::path::<R>(&prefix)), Order::Falling)
    }

    /// As [`Store::scan`], from the key that goes on with `first`.
    pub fn scan_from<R: Record>(
        &self,
        prefix: impl Key,
        first: impl Key,
    ) -> impl Iterator<Item = Result<R>> {
        let mut keys = starting_with(&record::path::<R>(&prefix));
        first.spell(&mut keys.start);
        self.records(keys, Order::Rising)
    }

    /// As [`Store::scan`], of the keys that go on with something in `range`.
    pub fn scan_within<R: Record>(
        &self,
        prefix: impl Key + Copy,
        range: Range<impl Key>,
    ) -> impl Iterator<Item = Result<R>> {
        let [start, end] = [range.start, range.end].map(|it| record::path::<R>(&(prefix, it)));
        self.records(start..end, Order::Rising)
    }

    /// The first keys under `prefix` that lie beyond `after`.
    pub fn key_page<R: Record>(
        &self,
        prefix: impl Key,
        after: Option<String>,
        most: usize,
    ) -> Result<Vec<String>> {
        let mut keys = starting_with(&record::path::<R>(&prefix));
        keys.start = after.map_or(keys.start, |after| after + "\0");
        self.keys(keys, Order::Rising).take(most).collect()
    }

    pub fn first<R: Record>(&self, prefix: impl Key) -> Result<Option<R>> {
        self.scan(prefix).next().transpose()
    }

    pub fn last<R: Record>(&self, prefix: impl Key) -> Result<Option<R>> {
        self.scan_back(prefix).next().transpose()
    }

    /// Those of these keys that there are.
    pub fn get_each<R: Record>(&self, keys: impl IntoIterator<Item = R::Key>) -> Result<Vec<R>> {
        keys.into_iter().filter_map(|key| self.get(key).transpose()).collect()
    }

    pub fn get_or_default<R: Record + Default>(&self, key: R::Key) -> Result<R> {
        Ok(self.get(key)?.unwrap_or_default())
    }

    /// The records under `prefix` of which something holds.
    pub fn all_that<R: Record>(
        &self,
        prefix: impl Key,
        holds: impl Fn(&R) -> bool,
    ) -> Result<Vec<R>> {
        self.scan(prefix).filter(|it| it.as_ref().map_or(true, &holds)).collect()
    }

    pub fn remove_each<'a, R: Record>(&mut self, records: impl IntoIterator<Item = &'a R>) {
        records.into_iter().for_each(|record| self.remove(record));
    }

    pub fn remove_all<R: Record>(&mut self, prefix: impl Key) -> Result<usize> {
        let records = self.all::<R>(prefix)?;
        records.iter().for_each(|record| self.remove(record));
        Ok(records.len())
    }

    /// No scan finds these, so no other removal by prefix takes them.
    pub fn remove_unreadable<R: Record>(&mut self, prefix: impl Key) -> Result<()> {
        let all = self.entries(starting_with(&record::path::<R>(&prefix)), Order::Rising);
        let unreadable =
            all.filter(|it| !it.as_ref().is_ok_and(|(key, value)| value.record::<R>(key).is_ok()));
        for (key, _) in unreadable.collect::<Result<Vec<_>>>()? {
            self.change(key, None);
        }
        Ok(())
    }

    pub fn count<R: Record>(&self, prefix: impl Key) -> Result<usize> {
        self.keys(starting_with(&record::path::<R>(&prefix)), Order::Rising)
            .try_fold(0, |count, it| it.map(|_| count + 1))
    }

    pub fn all<R: Record>(&self, prefix: impl Key) -> Result<Vec<R>> {
        self.scan(prefix).collect()
    }

    /// Says that someone has asked for what is being removed to be gone. Once that is committed,
    /// the automatic backups are replaced by one without it.
    pub fn note_erasure(&mut self) {
        self.erasure.get_or_insert_default();
    }

    /// Says that a restore must not undo what is pending.
    pub fn back_up_soon(&self) {
        if let Some(home) = &self.home {
            home.wanted.store(home.tally().commits + 1, Ordering::SeqCst);
        }
    }

    /// After an error the store must not be used again: sled would serve the unsaved batch.
    pub fn commit(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        if let (Some(people), Some(home)) = (self.erasure.take(), &self.home) {
            home.note_erasure(&people);
        }
        for (key, change) in &self.pending {
            self.latest.put(key.clone(), change.clone());
        }
        self.backing.apply(std::mem::take(&mut self.pending))
    }

    fn change(&mut self, key: String, value: Option<Value>) {
        match &mut self.undo {
            Some(undo) => undo.push((key.clone(), self.pending.insert(key, value))),
            None => drop(self.pending.insert(key, value)),
        }
    }

    /// One record among many that cannot be read must not cost the others.
    fn if_readable<R>(&self, read: Result<R>) -> Option<Result<R>> {
        let Err(StoreError::Unreadable(key)) = read else { return Some(read) };
        self.passed_over.lock().insert(key);
        None
    }

    fn record<R: Record>(&self, key: &str) -> Result<Option<R>> {
        self.read(key)?.map(|value| value.record(key)).transpose()
    }

    fn decoded<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.read(key)?.map(|value| value.decode(key)).transpose()
    }

    fn read(&self, key: &str) -> Result<Option<Value>> {
        match self.pending.get(key).or_else(|| self.latest.peek(key)) {
            Some(change) => Ok(change.clone()),
            None => self.backing.get(key),
        }
    }

    fn records<R: Record>(
        &self,
        keys: Range<String>,
        order: Order,
    ) -> impl Iterator<Item = Result<R>> {
        let entries = self.entries(keys, order);
        entries.filter_map(|it| self.if_readable(it.and_then(|(key, value)| value.record(&key))))
    }

    fn entries(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        let committed = self.backing.scan(keys.clone(), order);
        overlay(committed, self.pending.range(keys), order, Value::clone)
    }

    /// As [`Store::entries`], without unsealing or decoding any value.
    fn keys(&self, keys: Range<String>, order: Order) -> impl Iterator<Item = Result<String>> {
        let committed = self.backing.keys(keys.clone(), order);
        overlay(committed, self.pending.range(keys), order, |_| ()).map(|entry| Ok(entry?.0))
    }
}
