//! Finding every record about a person. One whose key begins with them, or with their DM, is
//! found by that. Any other has a pointer, under `about/`.

use std::collections::BTreeSet;

use super::{
    Record, Result, Store,
    backing::{Order, starting_with},
    record::path_in,
};
use crate::chat::{PersonId, Scope};

const POINTERS: &str = "about";

/// `None` if the record needs none. sled's time and memory go by the number of keys.
pub(super) fn pointer<R: Record>(record: &R, key: &str) -> Option<String> {
    pointer_for(record.about()?, key)
}

pub(super) fn pointer_for(person: PersonId, key: &str) -> Option<String> {
    let is_own = own_prefixes(kind_of(key), person).iter().any(|own| key.starts_with(own));
    (!is_own).then(|| pointer_to(person, key))
}

fn kind_of(key: &str) -> &str {
    key.split('/').next().unwrap_or_default()
}

fn pointer_to(person: PersonId, key: &str) -> String {
    path_in(POINTERS, &person) + key
}

fn own_prefixes(kind: &str, person: PersonId) -> [String; 2] {
    [path_in(kind, &person), path_in(kind, &Scope::Dm(person))]
}

impl Store {
    /// The records of one kind that are about `person`, whichever chat they belong to.
    pub fn all_about<R: Record>(&self, person: PersonId) -> Result<Vec<R>> {
        let keys = self.keys_of_kind(person, R::KIND, "", usize::MAX)?;
        self.readable(&keys)
    }

    /// It counts no further than `most`.
    pub fn count_about<R: Record>(&self, person: PersonId, most: usize) -> Result<usize> {
        Ok(self.keys_of_kind(person, R::KIND, "", most)?.len())
    }

    /// Removes up to `most` of them. Returns those that could be read, and how many there were in all.
    pub fn take_about<R: Record>(
        &mut self,
        person: PersonId,
        most: usize,
    ) -> Result<(Vec<R>, usize)> {
        let keys = self.keys_of_kind(person, R::KIND, "", most)?;
        let records = self.readable(&keys)?;
        self.remove_keys(person, &keys).map(|()| (records, keys.len()))
    }

    /// The first keys beyond `after` of the records about `person`, of any kind but those `spared`.
    pub fn keys_about(
        &self,
        person: PersonId,
        spared: &[&str],
        after: &str,
        most: usize,
    ) -> Result<Vec<String>> {
        let mut keys = Vec::new();
        for kind in self.kinds()?.iter().filter(|kind| !spared.contains(&kind.as_str())) {
            keys.extend(self.keys_of_kind(person, kind, after, most - keys.len())?);
        }
        Ok(keys)
    }

    /// Removes every record and timer about `person`.
    pub fn erase(&mut self, person: PersonId) -> Result<()> {
        self.erase_some(person, &[], usize::MAX).map(drop)
    }

    /// Removes up to `most` of them, and returns how many. With fewer, the erasure is complete.
    pub fn erase_some(&mut self, person: PersonId, spared: &[&str], most: usize) -> Result<usize> {
        let keys = self.keys_about(person, spared, "", most)?;
        self.remove_keys(person, &keys)?;
        if keys.len() < most {
            self.erasure.get_or_insert_default().push(person);
        }
        Ok(keys.len())
    }

    fn readable<R: Record>(&self, keys: &[String]) -> Result<Vec<R>> {
        keys.iter().filter_map(|key| self.if_readable(self.record(key).transpose()?)).collect()
    }

    fn remove_keys(&mut self, person: PersonId, keys: &[String]) -> Result<()> {
        for key in keys {
            self.unqueue(key)?;
            pointer_for(person, key).into_iter().for_each(|pointer| self.change(pointer, None));
            self.change(key.clone(), None);
        }
        Ok(())
    }

    pub(super) fn keys_of_kind(
        &self,
        person: PersonId,
        kind: &str,
        after: &str,
        most: usize,
    ) -> Result<Vec<String>> {
        let [own, in_dm] = own_prefixes(kind, person);
        let (mut keys, pointers) = (BTreeSet::new(), pointer_to(person, ""));
        for (head, prefix) in [(&*pointers, format!("{kind}/")), ("", own), ("", in_dm)] {
            let mut range = starting_with(&format!("{head}{prefix}"));
            if after >= prefix.as_str() {
                range.start = format!("{head}{after}\0").min(range.end.clone());
            }
            for key in self.keys(range, Order::Rising).take(most) {
                keys.insert(key?.split_off(head.len()));
            }
        }
        Ok(keys.into_iter().take(most).collect())
    }

    /// Read from the keys themselves, so that no kind can be missed.
    fn kinds(&self) -> Result<Vec<String>> {
        let (mut kinds, mut rest) = (Vec::new(), starting_with(""));
        while let Some(key) = self.keys(rest.clone(), Order::Rising).next().transpose()? {
            let kind = kind_of(&key);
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
    use crate::chat::{AccountId, ChatId, GroupId, MemberId, Platform};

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
        let [ana, bo] = [1, 12]
            .map(|number| PersonId::first_met_on(AccountId::new(Platform::Telegram, number)));
        let group = ChatId::Group(GroupId::new(Platform::Telegram, -1));
        let remarks = |person| [Remark(MemberId::dm(person).chat, person), Remark(group, person)];
        let mut store = Store::in_memory();
        remarks(ana).iter().chain(&remarks(bo)).try_for_each(|remark| store.put(remark))?;
        assert_eq!(store.all_about::<Remark>(ana)?, remarks(ana));
        assert_eq!(store.keys_about(ana, &[], "", 9)?.len(), 2);

        store.erase(ana)?;
        assert_eq!(store.all::<Remark>(())?, remarks(bo));
        let pointers = store.entries(starting_with(POINTERS), Order::Rising);
        assert_eq!(pointers.count(), 1, "only Bo's remark in the group needs one");
        Ok(())
    }
}
