//! Two accounts of one person. Their DMs are one conversation, which is kept under the first.
//! In a group each account stays someone of its own, so nothing crosses there.

use serde::{Deserialize, Serialize};

use crate::{
    chat::PersonId,
    store::{Record, Result, Store, record},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub first: PersonId,
    pub second: PersonId,
}

/// Each of the two has one.
#[derive(Clone, Serialize, Deserialize)]
struct End {
    person: PersonId,
    link: Link,
}

pub const KIND: &str = "link";

record!(End as KIND, key: PersonId = |it| it.person, about: |it| Some(it.person));

impl Link {
    pub fn both(self) -> [PersonId; 2] {
        [self.first, self.second]
    }

    pub fn put(self, store: &mut Store) -> Result<()> {
        self.both().into_iter().try_for_each(|person| store.put(&End { person, link: self }))
    }

    pub fn remove(self, store: &mut Store) {
        self.both().into_iter().for_each(|person| store.remove(&End { person, link: self }));
    }
}

pub fn of(store: &Store, person: PersonId) -> Result<Option<Link>> {
    Ok(store.get::<End>(person)?.map(|end| end.link))
}

pub fn all(store: &Store) -> Result<Vec<Link>> {
    let firsts = store.all_that((), |end: &End| end.person == end.link.first)?;
    Ok(firsts.into_iter().map(|end| end.link).collect())
}

/// Under whom their DM is kept.
pub fn first(store: &Store, person: PersonId) -> Result<PersonId> {
    Ok(of(store, person)?.map_or(person, |link| link.first))
}

pub fn other(store: &Store, person: PersonId) -> Result<Option<PersonId>> {
    Ok(of(store, person)?.and_then(|link| link.both().into_iter().find(|&it| it != person)))
}

/// This one, and then the other if there is one.
pub fn selves(store: &Store, person: PersonId) -> Result<Vec<PersonId>> {
    Ok([person].into_iter().chain(other(store, person)?).collect())
}

/// As [`Store::all_about`], for both accounts.
pub fn all_about<R: Record>(store: &Store, person: PersonId) -> Result<Vec<R>> {
    let each = selves(store, person)?.into_iter().map(|it| store.all_about(it));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
