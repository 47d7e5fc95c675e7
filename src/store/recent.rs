//! What the writer has lately read or written. One reply comes back to the same few records many
//! times, and would otherwise find, open and decode each of them again.

use std::{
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

/// `None` is for a key that is known to be absent.
type Known = LruCache<String, Option<Value>, FxBuildHasher>;

pub struct Recent<B> {
    backing: B,
    known: Mutex<Known>,
}

impl<B: Backing> Recent<B> {
    pub fn over(backing: B) -> Self {
        Self { backing, known: Mutex::new(Known::with_hasher(KEYS_KEPT, FxBuildHasher)) }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<B: Backing> Backing for Recent<B> {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.known().try_get_or_insert_ref(key, || self.backing.get(key)).cloned()
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        let as_known = |(key, read): (String, Value)| {
            let known = self.known().get_or_insert_ref(&key, || Some(read.clone())).clone();
            (key, known.unwrap_or(read))
        };
        Box::new(self.backing.scan(keys, order).map(move |entry| entry.map(as_known)))
    }

    /// A reader gets none of this, since it does not hear of changes.
    fn share(&self) -> Box<dyn Backing> {
        self.backing.share()
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        let mut known = self.known();
        changes.iter().for_each(|(key, change)| drop(known.put(key.clone(), change.clone())));
        drop(known);
        self.backing.apply(changes)
    }

    fn rewrite(&mut self, progress: &mut dyn FnMut()) -> Result<()> {
        self.backing.rewrite(progress)
    }
}
