//! Which scopes are mirrored, and telling those whom that concerns.

use crate::{
    config::{AllowList, GraphSettings, ScopeRule},
    mind::shared::prelude::*,
};

/// Linked accounts share one DM, so both must be listed. A renumbered group goes by either id.
pub fn is_mirrored(store: &Store, settings: &GraphSettings, scope: Scope) -> Result<bool> {
    let AllowList::Only(listed) = &settings.scopes else { return Ok(true) };
    let is_listed = |id: AccountId| listed.contains(&ScopeRule::Chat(id));
    let has_group = |it: GroupId| is_listed(AccountId::new(it.platform, it.number));
    Ok(match scope {
        Scope::Dm(person) => {
            links::selves(store, person)?.into_iter().all(|it| is_listed(it.first_account()))
        }
        Scope::Group(group) => {
            let today = group_migration::outward(store, ChatId::Group(group).into())?;
            has_group(group) || today.chat.group().is_some_and(has_group)
        }
        Scope::Server(server) => has_group(server),
        Scope::Named(_) => (store.get::<ScopeInfo>(scope)?)
            .is_some_and(|info| listed.iter().any(|rule| rule.names(&info.name))),
    })
}

/// For `/privacy`. Only in their DM are they told of other places.
pub fn notice_for(cx: &Ctx, member: MemberId) -> Result<Option<Phrase<'static>>> {
    let is_copied = |member: MemberId| is_mirrored(&cx.store, &cx.settings.graph, member.scope());
    if is_copied(member)? {
        return Ok(Some(Phrase::PrivacyMirrored { here: true }));
    }
    for person in
        links::selves(&cx.store, member.person)?.into_iter().filter(|_| member.chat.is_dm())
    {
        for (elsewhere, _) in ChatMember::all_of(&cx.store, person)? {
            if is_copied(elsewhere)? {
                return Ok(Some(Phrase::PrivacyMirrored { here: false }));
            }
        }
    }
    Ok(None)
}
