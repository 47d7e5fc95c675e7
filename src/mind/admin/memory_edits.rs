//! The operator's corrections to memory. Each answers whether there was such a thing.

use crate::mind::{features::erasure, shared::prelude::*};

/// As the person's own `/memory remove` does.
pub fn remove_fact(cx: &mut Ctx, scope: Scope, id: RecordId) -> Result<bool> {
    let Some(fact) = cx.store.all_that(scope, |it: &Fact| it.id == id)?.pop() else {
        return Ok(false);
    };
    erasure::remove_fact(cx, &fact, None).map(|()| true)
}

/// `None` ends a pause.
pub fn pause_follow_up(
    cx: &mut Ctx,
    scope: Scope,
    id: RecordId,
    until: Option<Time>,
) -> Result<bool> {
    let Some(open) = follow_ups::open(cx, scope)?.into_iter().find(|it| it.id == id) else {
        return Ok(false);
    };
    follow_ups::save(cx, &FollowUp { paused_until: until, ..open }).map(|()| true)
}

/// As their own `/forget` does, but they are not told.
pub fn erase_person(cx: &mut Ctx, person: PersonId) -> Result<bool> {
    if cx.store.keys_about(person, &[], "", 1)?.is_empty() {
        return Ok(false);
    }
    erasure::forget(cx, person, None).map(|()| true)
}

pub fn erase_episode(cx: &mut Ctx, scope: Scope, id: EpisodeId) -> Result<bool> {
    let Some(episode) = cx.store.get::<Episode>((scope, id))? else { return Ok(false) };
    forgetting::forget_with_replies(cx, scope, &[id])?;
    forgetting::drop_fingerprints(cx, &[episode]).map(|()| true)
}
