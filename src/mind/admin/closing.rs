//! The operator closes a follow-up, and for a little while may take that back.

use crate::mind::shared::prelude::*;

const UNDO_WITHIN: Duration = Duration::minutes(10);
const MOST_KEPT: usize = 100;

/// In memory alone, so that nothing of them outlasts an erasure on disk.
#[derive(Default)]
struct Closed(Vec<(Time, FollowUp)>);

/// Returns whether it is now closed, which after a double click it already was.
pub fn close_follow_up(cx: &mut Ctx, scope: Scope, id: RecordId) -> Result<bool> {
    let Some(open) = follow_ups::open(cx, scope)?.into_iter().find(|it| it.id == id) else {
        return Ok(lately_closed(cx, scope)?.iter().any(|it| it.id == id));
    };
    follow_ups::close(cx, &open);
    let (now, Closed(closed)) = (cx.now, cx.transient_mut());
    closed.push((now, open));
    closed.drain(..closed.len().saturating_sub(MOST_KEPT));
    Ok(true)
}

/// Likewise, whether it is now open.
pub fn reopen_follow_up(cx: &mut Ctx, scope: Scope, id: RecordId) -> Result<bool> {
    let Some(closed) = lately_closed(cx, scope)?.into_iter().find(|it| it.id == id) else {
        return Ok(follow_ups::open(cx, scope)?.iter().any(|it| it.id == id));
    };
    cx.transient_mut::<Closed>().0.retain(|(_, it)| (it.scope, it.id) != (scope, id));
    follow_ups::save(cx, &closed).map(|()| true)
}

/// Without those whose person or message has been erased since.
pub fn lately_closed(cx: &mut Ctx, scope: Scope) -> Result<Vec<FollowUp>> {
    let mut kept = Vec::new();
    for (at, it) in std::mem::take(&mut cx.transient_mut::<Closed>().0) {
        let erased = it.person.map(|person| erased::up_to(cx, person)).transpose()?.flatten();
        let said = it.episode.map(|id| cx.store.get::<Episode>((it.scope, id))).transpose()?;
        let is_erased = erased.is_some_and(|up_to| up_to + Duration::seconds(1) > at);
        if cx.now - at < UNDO_WITHIN && !is_erased && said.is_none_or(|it| it.is_some()) {
            kept.push((at, it));
        }
    }
    let here = kept.iter().map(|it| &it.1).filter(|it| it.scope == scope).cloned().collect();
    cx.transient_mut::<Closed>().0 = kept;
    Ok(here)
}
