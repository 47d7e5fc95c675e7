//! Listing the scopes that a caller reaches, and erasing one.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, caller::opened_by, page::Page};
use crate::{
    config::Grant,
    memory::ScopeInfo,
    mind::admin,
    store::{self, Store},
    web::fault::Fault,
};

#[derive(Deserialize)]
pub struct WhichGroup {
    pub(super) group_id: String,
}

#[derive(Deserialize)]
pub struct WhichGroups {
    limit: Option<usize>,
    offset: Option<usize>,
}

pub async fn list(caller: Caller, which: WhichGroups) -> Result<Value, Fault> {
    let (page, grant) = (Page::new(which.limit, which.offset)?, caller.grant.clone());
    let mut names = caller.bot.read(move |store| names(store, grant.as_ref())).await?;
    names.sort();
    names.dedup();
    Ok(page.of("groups", &names, |name| json!({"group_id": name})))
}

fn names(store: &Store, grant: Option<&Grant>) -> store::Result<Vec<String>> {
    let mut names = Vec::new();
    for info in store.scan::<ScopeInfo>(()) {
        let ScopeInfo { scope, name, .. } = info?;
        if grant.is_none_or(|grant| scope.chat().is_none() && grant.names(&name)) {
            names.push(name);
        }
    }
    let Some(grant) = grant else { return Ok(names) };
    // A chat goes by the id that the grant has, which need not be its first.
    for name in grant.chats().map(|id| id.to_string()) {
        if let Some(scope) = opened_by(store, grant, &name)?
            && store.get::<ScopeInfo>(scope)?.is_some()
        {
            names.push(name);
        }
    }
    Ok(names)
}

pub async fn erase(caller: Caller, which: WhichGroup) -> Result<Value, Fault> {
    caller.may_write()?;
    let scope = caller.scope(which.group_id).await?;
    let erased = caller.bot.request_and_finish(move |cx| admin::erase_scope(cx, scope)).await?;
    Ok(json!({"erased": erased}))
}
