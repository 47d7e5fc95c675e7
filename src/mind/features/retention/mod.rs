//! Retention: episodes go once they are older than the operator allows.

use crate::mind::shared::prelude::*;

/// An episode may outstay its time by this much, so that a scope is pruned once a day at most.
const GRACE: Duration = Duration::days(1);
const PRUNED_IN_A_STEP: usize = 400;
/// Without a rewrite, sled's file goes on growing although its records do not.
const REWRITE_WITHIN: Duration = Duration::days(30);

pub fn on_change(cx: &mut Ctx, scope: Scope, changes: Changes) -> Result<()> {
    if changes.retention { Chore::Prune.at(cx, scope, cx.now) } else { Ok(()) }
}

pub fn on_kept(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    plan_pruning(cx, episode.scope, episode.id.time())
}

fn plan_pruning(cx: &mut Ctx, scope: Scope, oldest: Time) -> Result<()> {
    let Some(kept) = cx.settings.memory.retention else { return Ok(()) };
    Chore::Prune.by(cx, scope, oldest + kept + GRACE)
}

/// Facts that still hold outlive their episodes.
pub fn on_chore(cx: &mut Ctx, scope: Scope, due: Time) -> Result<()> {
    let Some(kept) = cx.settings.memory.retention else { return Ok(()) };
    // The clock may be wrong, and what goes cannot be brought back.
    if cx.now - due > GRACE {
        // By this it will be seen if the clock is put right.
        cx.global.changed = cx.now;
        return Chore::Prune.at(cx, scope, cx.now + GRACE);
    }
    let cutoff = cx.now - kept;
    let oldest = cx.store.scan::<Episode>(scope).take(PRUNED_IN_A_STEP + 1);
    let mut expired = oldest.collect::<Result<Vec<_>>>()?;
    let count = expired.partition_point(|it| it.id.time() < cutoff).min(PRUNED_IN_A_STEP);
    let next = expired.split_off(count).first().map(|episode| episode.id);
    if !expired.is_empty() {
        forgetting::discard(cx, scope, &expired)?;
        forgetting::drop_fingerprints(cx, &expired)?;
        cx.broadcast(Broadcast::Trimmed { scope, before: next.unwrap_or(EpisodeId(u64::MAX)) });
        rewrite::schedule(cx, cx.now + REWRITE_WITHIN)?;
    }
    // Only with the last slice, since it reads the whole graph.
    if !expired.is_empty() && next.is_none_or(|next| next.time() >= cutoff) {
        cx.graph(scope)?.prune(cutoff)?;
        follow_ups::close_unsupported(cx, scope)?;
    }
    match next.map(EpisodeId::time) {
        Some(next) if next < cutoff => Chore::Prune.at(cx, scope, cx.now),
        Some(next) => plan_pruning(cx, scope, next),
        None => Ok(()),
    }
}
