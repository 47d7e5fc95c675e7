//! For tests: reads a whole store back, each record as the type that writes its kind.

#![expect(clippy::unwrap_used, reason = "a failed audit is a failed test")]

use std::{
    any::TypeId,
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::Value;

use super::{
    Record, Result, Store, about,
    backing::{Order, starting_with},
    record,
};

/// Returns where the record belongs, the pointer that it needs, and how it would be written now.
type Reread = fn(&[u8]) -> serde_json::Result<(String, Option<String>, Vec<u8>)>;

thread_local! {
    /// Most record types are private to their modules, so they are learned as they are written.
    static KINDS: RefCell<BTreeMap<&'static str, BTreeMap<TypeId, Reread>>> = RefCell::default();
}

/// So that a test in memory loses whatever the disk would.
pub(super) fn as_read_back<R: Record>(record: &R) -> Result<R> {
    learn::<R>();
    super::Value::Record(Arc::new(record.clone())).decode(R::KIND)
}

fn learn<R: Record>() {
    let reread: Reread = |bytes| {
        let record: R = serde_json::from_slice(bytes)?;
        let key = record::path::<R>(&record.key());
        let pointer = about::pointer(&record, &key);
        Ok((key, pointer, serde_json::to_vec(&record)?))
    };
    KINDS.with_borrow_mut(|kinds| {
        kinds.entry(R::KIND).or_default().insert(TypeId::of::<R>(), reread)
    });
}

impl Store {
    /// From now on each record is read back from its JSON as it is put.
    pub fn audited(self) -> Self {
        Self { is_audited: true, ..self }
    }

    /// Panics unless each record reads without loss, lies under its own key, and is found from the
    /// person whom it is about. This thread must have written every kind. Returns the kinds found.
    pub fn audit(&self) -> BTreeSet<String> {
        let readers = KINDS.with_borrow(Clone::clone);
        let (mut kinds, mut index, mut indexed) =
            <(BTreeSet<_>, BTreeSet<_>, BTreeSet<_>)>::default();
        for (key, value) in self.entries(starting_with(""), Order::Rising).map(Result::unwrap) {
            let kind = key.split('/').next().unwrap();
            if kind == "about" {
                index.insert(key);
                continue;
            }
            let bytes = value.json(&key).unwrap();
            let reread =
                readers.get(kind).and_then(|types| types.values().find_map(|it| it(&bytes).ok()));
            let (place, pointer, again) = reread.unwrap_or_else(|| panic!("nothing reads {key}"));
            assert_eq!(place, key);
            let json = |bytes| serde_json::from_slice(bytes).unwrap();
            assert_kept(&json(&bytes), &json(&again), &key);
            indexed.extend(pointer);
            kinds.insert(kind.to_owned());
        }
        let astray: Vec<_> = index.symmetric_difference(&indexed).collect();
        assert!(astray.is_empty(), "the index of people is wrong about {astray:?}");
        kinds
    }
}

/// A new field is fine. One that was renamed would silently fall back to its default.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().for_each(|(name, it)| assert_kept(it, &new[name], &format!("{path}.{name}")))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, path));
        }
        (Value::Number(old), Value::Number(new)) if old.is_f64() => {
            let (old, new) = (old.as_f64().unwrap(), new.as_f64().unwrap());
            assert!((old - new).abs() <= old.abs() * 1e-12, "{path}: {old} became {new}");
        }
        _ => assert_eq!(old, new, "{path} is not read as it was written"),
    }
}
