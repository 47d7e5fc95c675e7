//! Retention, and following a change of the settings that bear on every scope.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{Chore, extraction, forgetting, rewrite};
use crate::{
    chat::{PersonId, Time},
    memory::{Episode, EpisodeId, Scope, ScopeInfo},
    mind::{Ctx, conversation::edits},
    store::{Record, Result},
};

/// An episode may outstay its time by this much, so that a scope is pruned once a day at most.
const GRACE: Duration = Duration::days(1);
const PRUNED_IN_A_STEP: usize = 2000;
/// Without a rewrite, sled's file goes on growing although its records do not.
const REWRITE_WITHIN: Duration = Duration::days(30);

/// The settings that the scopes' timers were set by.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Followed {
    retention_seconds: Option<i64>,
    embeddings: Option<String>,
    extracts: bool,
}

impl Record for Followed {
    const KIND: &'static str = "followed";
    type Key = ();

    fn key(&self) {}

    fn about(&self) -> Option<PersonId> {
        None
    }
}

/// A pass over all scopes, so only when one of those settings has changed.
pub fn follow_settings(cx: &mut Ctx) -> Result<()> {
    let before = cx.store.get::<Followed>(())?.unwrap_or_default();
    let now = Followed {
        retention_seconds: cx.settings.memory.retention.map(|kept| kept.num_seconds()),
        embeddings: cx.settings.model.embeddings.clone(),
        extracts: extraction::is_on(cx),
    };
    if now == before {
        return Ok(());
    }
    for shelf in cx.store.all::<ScopeInfo>(())? {
        if now.extracts && !before.extracts {
            extraction::go_on(cx, shelf.scope)?;
        }
        if now.retention_seconds.is_some() && now.retention_seconds != before.retention_seconds {
            Chore::Prune.at(cx, shelf.scope, cx.now)?;
        }
        if now.embeddings.is_some() && now.embeddings != before.embeddings {
            Chore::Embed.at(cx, shelf.scope, cx.now)?;
            cx.store.put(&ScopeInfo { unembedded_from: Some(EpisodeId::default()), ..shelf })?;
        }
    }
    cx.store.put(&now)
}

pub fn plan_pruning(cx: &mut Ctx, scope: Scope, oldest: Time) -> Result<()> {
    let Some(kept) = cx.settings.memory.retention else { return Ok(()) };
    Chore::Prune.by(cx, scope, oldest + kept + GRACE)
}

/// After the clock was far ahead, the timers are too.
pub fn plan_all_pruning(cx: &mut Ctx) -> Result<()> {
    if cx.settings.memory.retention.is_none() {
        return Ok(());
    }
    let shelves = cx.store.all::<ScopeInfo>(())?;
    shelves.iter().try_for_each(|shelf| Chore::Prune.at(cx, shelf.scope, cx.now))
}

/// Facts that still hold outlive their episodes.
pub fn prune(cx: &mut Ctx, scope: Scope, due: Time) -> Result<()> {
    let Some(kept) = cx.settings.memory.retention else { return Ok(()) };
    // The clock may be wrong, and what goes cannot be brought back.
    if cx.now - due > GRACE {
        // By this it will be seen if the clock is put right.
        cx.world.changed = cx.now;
        return Chore::Prune.at(cx, scope, cx.now + GRACE);
    }
    let cutoff = cx.now - kept;
    let oldest = cx.store.scan::<Episode>(scope).take(PRUNED_IN_A_STEP + 1);
    let mut expired = oldest.collect::<Result<Vec<_>>>()?;
    let count = expired.partition_point(|it| it.id.time() < cutoff).min(PRUNED_IN_A_STEP);
    let next = expired.split_off(count).first().map(|episode| episode.id);
    if !expired.is_empty() {
        forgetting::discard(cx, scope, &expired)?;
        edits::unindex_before(cx, scope, next.unwrap_or(EpisodeId(u64::MAX)))?;
        cx.graph(scope)?.prune(cutoff)?;
        crate::mind::loops::close_unsupported(cx, scope)?;
        rewrite::schedule(cx, cx.now + REWRITE_WITHIN)?;
    }
    match next.map(EpisodeId::time) {
        Some(next) if next < cutoff => Chore::Prune.at(cx, scope, cx.now),
        Some(next) => plan_pruning(cx, scope, next),
        None => Ok(()),
    }
}
