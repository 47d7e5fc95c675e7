//! Who asks, and the one place that decides which scopes they reach.

use axum::http::StatusCode;

use crate::{
    config::Grant,
    import::plain,
    memory::{Scope, ScopeInfo},
    mind::admin::{linked_selves, scope_named},
    runtime::Handle,
    store::{self, Store},
    web::fault::Fault,
};

#[derive(Clone)]
pub struct Caller {
    pub bot: Handle,
    /// `None` for the operator, who may do everything.
    pub grant: Option<Grant>,
}

/// For the operator.
pub async fn scope_of(bot: &Handle, group_id: String) -> Result<Scope, Fault> {
    plain::check_group_id(&group_id).map_err(Fault::bad_request)?;
    Ok(bot.read(move |store| scope_named(store, &group_id)).await?)
}

impl Caller {
    pub(super) fn may_write(&self) -> Result<(), Fault> {
        match self.grant.as_ref().is_some_and(|it| it.read_only) {
            true => Err(Fault::new(StatusCode::FORBIDDEN, "you may only read")),
            false => Ok(()),
        }
    }

    /// A name is refused before the store is looked at, so a refusal says nothing of what is there.
    pub(super) async fn scope(&self, group_id: String) -> Result<Scope, Fault> {
        let Some(grant) = self.grant.clone() else { return scope_of(&self.bot, group_id).await };
        plain::check_group_id(&group_id).map_err(Fault::bad_request)?;
        let refusal = |why: &str| Fault::new(StatusCode::FORBIDDEN, format!("group_id: {why}"));
        if !grant.names(&group_id) {
            let hint = if grant.listed().contains('*') { ", and a * opens no chat" } else { "" };
            return Err(refusal(&format!("you may use only {}{hint}", grant.listed())));
        }
        let scope = self.bot.read(move |store| opened_by(store, &grant, &group_id)).await?;
        scope.ok_or_else(|| refusal("it is linked with another account, which must be named too"))
    }

    /// For an episode's id, which holds the scope and not its name.
    pub(super) async fn reaches(&self, scope: Scope) -> Result<bool, Fault> {
        let Some(grant) = self.grant.clone() else { return Ok(true) };
        let look = move |store: &Store| {
            let names = match scope {
                Scope::Named(_) => Vec::from_iter(store.get::<ScopeInfo>(scope)?.map(|it| it.name)),
                _ => Vec::from_iter(grant.chats().map(|id| id.to_string())),
            };
            for name in names.iter().filter(|name| grant.names(name)) {
                if opened_by(store, &grant, name)? == Some(scope) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        Ok(self.bot.read(look).await?)
    }
}

/// The scope of a name that the grant has. Two linked accounts share theirs, so it takes both.
pub(super) fn opened_by(store: &Store, grant: &Grant, name: &str) -> store::Result<Option<Scope>> {
    let scope = scope_named(store, name)?;
    let owners = scope.owner().map_or(Ok(Vec::new()), |owner| linked_selves(store, owner))?;
    let has_all = owners.iter().all(|owner| grant.chats().any(|id| id == owner.first_account()));
    Ok(has_all.then_some(scope))
}
