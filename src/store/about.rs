//! Finding every record about a person. One whose key begins with them, or with their DM, is
//! found by that. Any other has a pointer, under `about/`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    Record, Result, Store,
    backing::{Order, starting_with},
    record::path_in,
};
use crate::chat::{ChatId, PersonId};

const POINTERS: &str = "about";

/// `None` if the record needs none. sled's time and memory go by the number of keys.
pub(super) fn pointer<R: Record>(record: &R, key: &str) -> Option<String> {
    let person = record.about()?;
    let is_own = own_prefixes(R::KIND, person).iter().any(|own| key.starts_with(own));
    (!is_own).then(|| pointer_to(person, key))
}

fn pointer_to(person: PersonId, key: &str) -> String {
    path_in(POINTERS, &person) + key
}

fn own_prefixes(kind: &str, person: PersonId) -> [String; 2] {
    [path_in(kind, &person), path_in(kind, &ChatId::Dm(person))]
}

impl Store {
    /// The records of one kind that are about `person`, whichever chat they belong to.
    pub fn all_about<R: Record>(&self, person: PersonId) -> Result<Vec<R>> {
        let keys = self.keys_about(person, R::KIND)?;
        keys.iter().filter_map(|key| self.if_readable(self.record(key).transpose()?)).collect()
    }

    pub fn count_about<R: Record>(&self, person: PersonId) -> Result<usize> {
        Ok(self.keys_about(person, R::KIND)?.len())
    }

    /// Every record about `person`, by kind.
    pub fn everything_about(&self, person: PersonId) -> Result<BTreeMap<String, Vec<Value>>> {
        let mut kinds = BTreeMap::<String, Vec<Value>>::new();
        for kind in self.kinds()? {
            for key in self.keys_about(person, &kind)? {
                kinds.entry(kind.clone()).or_default().extend(self.decoded::<Value>(&key)?);
            }
        }
        Ok(kinds)
    }

    /// Removes every record and timer about `person`.
    pub fn erase(&mut self, person: PersonId) -> Result<()> {
        self.erasure.get_or_insert_default().push(person);
        self.unqueue_timers(person)?;
        for kind in self.kinds()? {
            for key in self.keys_about(person, &kind)? {
                self.change(pointer_to(person, &key), None);
                self.change(key, None);
            }
        }
        Ok(())
    }

    pub(super) fn keys_about(&self, person: PersonId, kind: &str) -> Result<BTreeSet<String>> {
        let (mut keys, pointers) = (BTreeSet::new(), pointer_to(person, ""));
        for entry in self.entries(starting_with(&format!("{pointers}{kind}/")), Order::Rising) {
            keys.insert(entry?.0.split_off(pointers.len()));
        }
        for prefix in own_prefixes(kind, person) {
            for entry in self.entries(starting_with(&prefix), Order::Rising) {
                keys.insert(entry?.0);
            }
        }
        Ok(keys)
    }

    /// Read from the keys themselves, so that no kind can be missed.
    fn kinds(&self) -> Result<Vec<String>> {
        let (mut kinds, mut rest) = (Vec::new(), starting_with(""));
        while let Some((key, _)) = self.entries(rest.clone(), Order::Rising).next().transpose()? {
            let kind = key.split('/').next().unwrap_or_default();
            rest.start = starting_with(&format!("{kind}/")).end;
            kinds.extend((kind != POINTERS).then(|| kind.to_owned()));
        }
        Ok(kinds)
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::chat::{GroupId, Platform};

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Remark(ChatId, PersonId);

    impl Record for Remark {
        const KIND: &'static str = "remark";
        type Key = (ChatId, PersonId);

        fn key(&self) -> Self::Key {
            (self.0, self.1)
        }

        fn about(&self) -> Option<PersonId> {
            Some(self.1)
        }
    }

    #[test]
    fn records_are_found_and_erased_in_a_dm_and_in_a_group_alike() -> Result<()> {
        let [ana, bo] = [1, 12].map(|number| PersonId::new(Platform::Telegram, number));
        let group = ChatId::Group(GroupId::new(Platform::Telegram, -1));
        let remarks = |person| [Remark(ChatId::Dm(person), person), Remark(group, person)];
        let mut store = Store::in_memory();
        remarks(ana).iter().chain(&remarks(bo)).try_for_each(|remark| store.put(remark))?;
        assert_eq!(store.all_about::<Remark>(ana)?, remarks(ana));
        assert_eq!(store.everything_about(ana)?["remark"].len(), 2);

        store.erase(ana)?;
        assert_eq!(store.all::<Remark>(())?, remarks(bo));
        let pointers = store.entries(starting_with(POINTERS), Order::Rising);
        assert_eq!(pointers.count(), 1, "only Bo's remark in the group needs one");
        Ok(())
    }
}
