//! Identities for messages that have no ids.

use std::num::NonZeroUsize;

use lru::LruCache;
use unicode_normalization::UnicodeNormalization;

use crate::chat::Time;

/// A repeat lies within a minute of the first, so it is never this far down the file.
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(4096).expect("it is not zero");

/// How often each text came in each minute.
pub struct Repeats(LruCache<(i64, blake3::Hash), u32>);

impl Default for Repeats {
    fn default() -> Self {
        Self(LruCache::new(REMEMBERED))
    }
}

impl Repeats {
    /// The same in every export that holds the message, whether or not that gives seconds.
    pub fn identity(&mut self, at: Time, text: &str) -> String {
        let letters = String::from_iter(text.chars().filter(|it| !it.is_whitespace()).nfc());
        let (minute, hash) = (at.timestamp().div_euclid(60), blake3::hash(letters.as_bytes()));
        let count = self.0.get_or_insert_mut((minute, hash), || 0);
        *count += 1;
        format!("{}\n{minute} {count} {hash}", at.date_naive())
    }
}
