//! The browsers that are signed in. Nothing is stored, so a restart signs them all out.

use std::{num::NonZeroUsize, sync::Arc};

use lru::LruCache;
use parking_lot::Mutex;

/// Past this, the one that has been away longest is signed out.
const MOST: NonZeroUsize = NonZeroUsize::new(1000).unwrap();

/// By the hash of their cookie, so that the time of a look-up gives none away.
#[derive(Clone)]
pub struct Sessions(Arc<Mutex<LruCache<blake3::Hash, ()>>>);

impl Sessions {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(LruCache::new(MOST))))
    }

    /// Returns the cookie's value.
    pub fn begin(&self) -> String {
        let pass = hex::encode(rand::random::<[u8; 32]>());
        self.0.lock().put(blake3::hash(pass.as_bytes()), ());
        pass
    }

    pub fn has(&self, pass: &str) -> bool {
        self.0.lock().get(&blake3::hash(pass.as_bytes())).is_some()
    }

    pub fn end(&self, pass: &str) {
        self.0.lock().pop(&blake3::hash(pass.as_bytes()));
    }
}
