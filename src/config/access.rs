//! The `[access]` section: who may spend the operator's money.

use std::{collections::BTreeSet, fmt, path::PathBuf, str::FromStr};

use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{BadValue, Secret, values::entries};
use crate::chat::{AccountId, GroupId, code};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    pub people: AllowList<AccountId>,
    pub groups: AllowList<GroupId>,
    #[default(true)]
    pub member_dms: bool,
    #[serde(deserialize_with = "people")]
    pub owners: BTreeSet<AccountId>,
    #[serde(deserialize_with = "people")]
    pub blocked: BTreeSet<AccountId>,
    /// Whoever first DMs it becomes an owner. After loading, also what `owner_code_file` held.
    pub owner_code: Option<Secret>,
    pub owner_code_file: Option<PathBuf>,
}

impl Access {
    pub const OWNER_CODE_LENGTH: usize = 12;

    /// For the terminal and scenarios.
    pub fn open() -> Self {
        Self { people: AllowList::All, groups: AllowList::All, ..Self::default() }
    }

    pub fn admits_nobody(&self) -> bool {
        self.people.is_empty() && self.groups.is_empty() && self.owners.is_empty()
    }

    pub(super) fn validate(&self) -> Result<(), BadValue> {
        let is_long = |it: &Secret| code::plain(it.expose()).len() >= Self::OWNER_CODE_LENGTH;
        let cure = "it needs 12 letters or digits at least, so that nobody can guess it";
        BadValue::unless(self.owner_code.as_ref().is_none_or(is_long), "access.owner_code", cure)
    }
}

#[derive(Clone, Debug, PartialEq, SmartDefault)]
pub enum AllowList<Id> {
    All,
    #[default]
    Only(BTreeSet<Id>),
}

impl<Id: Ord> AllowList<Id> {
    pub fn contains(&self, id: &Id) -> bool {
        match self {
            Self::All => true,
            Self::Only(ids) => ids.contains(id),
        }
    }

    pub fn insert(&mut self, id: Id) {
        if let Self::Only(ids) = self {
            ids.insert(id);
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Only(ids) if ids.is_empty())
    }
}

impl<'de, Id: Ord + FromStr<Err: fmt::Display>> Deserialize<'de> for AllowList<Id> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let entries = entries(input)?;
        if entries.iter().any(|entry| entry.trim() == "*") {
            return Ok(Self::All);
        }
        ids(&entries).map(Self::Only)
    }
}

fn people<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeSet<AccountId>, D::Error> {
    ids(&entries(input)?)
}

fn ids<Id: Ord + FromStr<Err: fmt::Display>, E: de::Error>(
    entries: &[String],
) -> Result<BTreeSet<Id>, E> {
    entries.iter().map(|entry| entry.parse().map_err(E::custom)).collect()
}
