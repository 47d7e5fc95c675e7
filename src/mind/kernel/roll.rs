//! Whom the owners have admitted, blocked or paused, besides the lists under `[access]`. The host
//! keeps it for all the characters on its token.
//!
//! Like those lists it is the operator's, and about nobody: `/forget` lifts no block.

use serde::{Deserialize, Serialize};

use super::{Ctx, links};
use crate::{
    chat::{AccountId, GroupId, Label, PersonId},
    config::Access,
    store::{Result, Store, record},
};

#[apply(Label!)]
pub enum Rank {
    Admitted,
    Owner,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    account: AccountId,
    pub rank: Option<Rank>,
    pub is_blocked: bool,
    /// No model is called for them, and it does not write first.
    pub is_paused: bool,
}

record!(Listed as "listed", key: (&'static str, PersonId) = |it| key_of(it.account), about: |_| None);

/// A key that began with the person would go with their erasure.
fn key_of(account: AccountId) -> (&'static str, PersonId) {
    ("account", PersonId::first_met_on(account))
}

#[derive(Clone, Serialize, Deserialize)]
struct ListedGroup(GroupId);

record!(ListedGroup as "listed-group", key: GroupId = |it| it.0, about: |_| None);

impl Listed {
    fn blank(account: AccountId) -> Self {
        Self { account, rank: None, is_blocked: false, is_paused: false }
    }

    fn stored(store: &Store, account: AccountId) -> Result<Self> {
        Ok(store.get_or_fail(key_of(account))?.unwrap_or(Self::blank(account)))
    }
}

/// By the configuration and the roll together.
pub fn of(cx: &Ctx, account: AccountId) -> Result<Listed> {
    let (access, mut listed) = (&cx.settings.access, Listed::stored(cx.host_store(), account)?);
    let configured = [
        (access.people.contains(&account), Rank::Admitted),
        (access.owners.contains(&account), Rank::Owner),
    ];
    listed.rank = configured.iter().filter(|it| it.0).map(|it| it.1).chain(listed.rank).max();
    listed.is_blocked |= access.blocked.contains(&account);
    Ok(listed)
}

pub fn is_owner(cx: &Ctx, account: AccountId) -> Result<bool> {
    of(cx, account).map(|it| it.rank == Some(Rank::Owner) && !it.is_blocked)
}

pub fn has_group(cx: &Ctx, group: GroupId) -> Result<bool> {
    Ok(cx.settings.access.groups.contains(&group)
        || cx.host_store().get::<ListedGroup>(group)?.is_some())
}

/// By an owner's `/pause`, or for this person alone.
pub fn is_paused(cx: &Ctx, person: Option<PersonId>) -> Result<bool> {
    let mut is_paused = cx.global.paused;
    for person in person.map_or(Ok(Vec::new()), |it| links::selves(&cx.store, it))? {
        is_paused |= Listed::stored(cx.host_store(), person.first_account())?.is_paused;
    }
    Ok(is_paused)
}

/// The configuration's lists, with all that is on the roll.
pub fn access(host: &Store, configured: &Access) -> Result<Access> {
    let mut access = configured.clone();
    for Listed { account, rank, is_blocked, .. } in host.all(())? {
        access.blocked.extend(is_blocked.then_some(account));
        match rank {
            Some(Rank::Owner) => _ = access.owners.insert(account),
            Some(Rank::Admitted) => access.people.insert(account),
            None => {}
        }
    }
    host.all(())?.into_iter().for_each(|ListedGroup(group)| access.groups.insert(group));
    Ok(access)
}

/// Only the host may.
pub fn change(cx: &mut Ctx, account: AccountId, how: impl FnOnce(&mut Listed)) -> Result<()> {
    let store = cx.store.shared();
    let mut listed = Listed::stored(store, account)?;
    how(&mut listed);
    store.back_up_soon();
    if listed != Listed::blank(account) {
        return store.put(&listed);
    }
    store.remove(&listed);
    Ok(())
}

/// Likewise.
pub fn set_group(cx: &mut Ctx, group: GroupId, is_admitted: bool) -> Result<()> {
    let store = cx.store.shared();
    store.back_up_soon();
    match is_admitted {
        true => store.put(&ListedGroup(group)),
        false => store.remove_all::<ListedGroup>(group).map(drop),
    }
}
