//! What the writer has lately read or written. One reply comes back to the same few records many
//! times, and would otherwise find, open and decode each of them again.

use std::{
    iter,
    num::NonZeroUsize,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::{
    Result, Value,
    backing::{Backing, Changes, Entries, Order},
};

/// A reply touches some fifty.
const KEYS_KEPT: NonZeroUsize = NonZeroUsize::new(256).expect("it is not zero");
const SCANS_KEPT: NonZeroUsize = NonZeroUsize::new(16).expect("it is not zero");
const ENTRIES_OF_A_SCAN_KEPT: usize = 16;

pub struct Recent<B> {
    backing: B,
    known: Mutex<Known>,
}

struct Known {
    /// `None` is for a key that is known to be absent.
    values: LruCache<String, Option<Value>, FxBuildHasher>,
    /// How the scans since the last commit began. `None` stands for a scan's end.
    scans: LruCache<Scan, Vec<Option<(String, Value)>>, FxBuildHasher>,
}

type Scan = (Range<String>, Order);

impl<B: Backing> Recent<B> {
    pub fn over(backing: B) -> Self {
        let values = LruCache::with_hasher(KEYS_KEPT, FxBuildHasher);
        let scans = LruCache::with_hasher(SCANS_KEPT, FxBuildHasher);
        Self { backing, known: Mutex::new(Known { values, scans }) }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    /// Notes what a scan has found at this place, and returns it with the value that is known.
    fn note(
        &mut self,
        scan: &Scan,
        place: usize,
        found: Option<(String, Value)>,
    ) -> Option<(String, Value)> {
        let found = found.map(|(key, read)| {
            let known = self.values.get_or_insert_ref(&key, || Some(read.clone())).clone();
            (key, known.unwrap_or(read))
        });
        if place < ENTRIES_OF_A_SCAN_KEPT {
            let start = self.scans.get_or_insert_mut_ref(scan, Vec::new);
            start.extend((start.len() == place).then(|| found.clone()));
        }
        found
    }
}

impl<B: Backing> Backing for Recent<B> {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.known().values.try_get_or_insert_ref(key, || self.backing.get(key)).cloned()
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        let scan = (keys, order);
        let start = self.known().scans.get(&scan).cloned().unwrap_or_default();
        let (mut place, last) = (start.len(), start.last().cloned().flatten());
        let mut rest = None;
        let rest = iter::from_fn(move || {
            let rest = rest.get_or_insert_with(|| {
                let keys = order.after(last.as_ref().map(|(key, _)| key), &scan.0);
                self.backing.scan(keys, order)
            });
            let found = rest.next().transpose().map(|it| self.known().note(&scan, place, it));
            place += 1;
            Some(found)
        });
        Box::new(start.into_iter().map(Ok).chain(rest).map_while(Result::transpose).fuse())
    }

    /// A reader gets none of this, since it does not hear of changes.
    fn share(&self) -> Box<dyn Backing> {
        self.backing.share()
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        let mut known = self.known();
        known.scans.clear();
        for (key, change) in &changes {
            known.values.put(key.clone(), change.clone());
        }
        drop(known);
        self.backing.apply(changes)
    }

    fn rewrite(&mut self, progress: &mut dyn FnMut()) -> Result<()> {
        self.backing.rewrite(progress)
    }
}
