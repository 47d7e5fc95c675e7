//! What a record is, and how its key is spelled.

use serde::{Serialize, de::DeserializeOwned};

use crate::chat::{ChatId, GroupId, MemberId, PersonId, Scope, Time};

pub(super) const USUAL_KEY_BYTES: usize = 96;

/// Stored as JSON, so a new field with a default needs no migration.
pub trait Record: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    const KIND: &'static str;
    type Key: Key;

    fn key(&self) -> Self::Key;

    /// Whose export holds this record, and whose erasure removes it. It must never change.
    fn about(&self) -> Option<PersonId>;

    /// As the log and a backup name it.
    fn path(key: Self::Key) -> String {
        path::<Self>(&key)
    }
}

/// Makes a type a [`Record`]. Without a key there is only one of its kind, which is about nobody.
macro_rules! record {
    ($type:ty as $kind:expr) => {
        record!($type as $kind, key: () = |_| (), about: |_| None);
    };
    ($type:ty as $kind:expr, key: $key:ty = $key_of:expr, about: $about:expr) => {
        impl $crate::store::Record for $type {
            const KIND: &'static str = $kind;
            type Key = $key;

            fn key(&self) -> $key {
                std::convert::identity::<fn(&Self) -> _>($key_of)(self)
            }

            fn about(&self) -> Option<$crate::chat::PersonId> {
                std::convert::identity::<fn(&Self) -> _>($about)(self)
            }
        }
    };
}
pub(crate) use record;

/// Keys are not sealed, so they are made of ids, times and our own labels, never of anyone's text.
pub trait Key {
    /// Each part ends in a slash, so that `1` is no prefix of `12`.
    fn spell(&self, path: &mut String);
}

pub(super) fn path<R: Record>(key: &impl Key) -> String {
    path_in(R::KIND, key)
}

pub(super) fn path_in(kind: &str, key: &impl Key) -> String {
    let mut path = String::with_capacity(USUAL_KEY_BYTES);
    path.extend([kind, "/"]);
    key.spell(&mut path);
    path
}

macro_rules! spelled_as {
    ($format:literal: $($part:ty),*) => {$(
        impl $crate::store::Key for $part {
            fn spell(&self, path: &mut String) {
                // Writing to a string cannot fail.
                let _ = std::fmt::Write::write_fmt(path, format_args!($format, self));
            }
        }
    )*};
}

pub(crate) use spelled_as;

spelled_as!("{}/": PersonId, GroupId, ChatId, Scope, &'static str);
// Padded, so that numbers sort as numbers.
spelled_as!("{:016x}/": u64);

impl Key for () {
    fn spell(&self, _: &mut String) {}
}

impl Key for MemberId {
    fn spell(&self, path: &mut String) {
        (self.chat, self.person).spell(path);
    }
}

impl Key for Time {
    fn spell(&self, path: &mut String) {
        u64::try_from(self.timestamp_micros()).unwrap_or(0).spell(path);
    }
}

impl<K: Key> Key for Option<K> {
    fn spell(&self, path: &mut String) {
        match self {
            Some(key) => key.spell(path),
            None => "-".spell(path),
        }
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    fn spell(&self, path: &mut String) {
        self.0.spell(path);
        self.1.spell(path);
    }
}

impl<A: Key, B: Key, C: Key> Key for (A, B, C) {
    fn spell(&self, path: &mut String) {
        self.0.spell(path);
        self.1.spell(path);
        self.2.spell(path);
    }
}
