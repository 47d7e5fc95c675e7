//! Removing all of a person's history, or all of a scope, a kind of record at a time.

use super::slice::Progress;
use crate::{
    memory::{ProfileIndex, Vector},
    mind::shared::prelude::*,
};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sweep {
    /// What they said and were told, in every scope. What was imported stays gone if it comes again.
    History(PersonId),
    /// What was learned from it.
    Learned(PersonId),
    /// A scope's episodes, up to the one that was its last.
    Episodes(Scope, EpisodeId),
    /// The rest of a scope, as far as it is older than this id. People's settings are no part of it.
    Scope(Scope, RecordId),
}

impl Sweep {
    pub fn advance(&self, cx: &mut Ctx, most: usize) -> Result<Progress> {
        let records = match *self {
            Self::History(person) => {
                let (episodes, records) = forgetting::take_about::<Episode>(cx, person, most)?;
                for in_scope in episodes.chunk_by(|a, b| a.scope == b.scope) {
                    forgetting::discard(cx, in_scope[0].scope, in_scope)?;
                }
                records
            }
            Self::Learned(person) => {
                let mut open = cx.store.all_about::<FollowUp>(person)?;
                open.retain(|open| open.episode.is_some());
                open.iter().for_each(|open| follow_ups::close(cx, open));
                let mut corrections = cx.store.all_about::<Pin>(person)?;
                corrections.retain(|pin| pin.episode.is_some());
                forgetting::remove(cx, &corrections);
                let mut records = forgetting::take_about::<Fact>(cx, person, most)?.1;
                records += forgetting::take_about::<Entity>(cx, person, most - records)?.1;
                // Those of an episode that could not be read are still there.
                records += forgetting::take_about::<Vector>(cx, person, most - records)?.1;
                records += forgetting::take_about::<Summary>(cx, person, most - records)?.1;
                records += forgetting::take_about::<ProfileIndex>(cx, person, most - records)?.1;
                records += forgetting::take_about::<Signal>(cx, person, most - records)?.1;
                records + forgetting::take_about::<Collected>(cx, person, most - records)?.1
            }
            Self::Episodes(scope, last) => {
                let oldest =
                    cx.store.scan_within::<Episode>(scope, EpisodeId::default()..last.next());
                let episodes = oldest.take(most).collect::<Result<Vec<_>>>()?;
                let before = episodes
                    .last()
                    .filter(|_| episodes.len() == most)
                    .map_or(last, |it| it.id)
                    .next();
                cx.broadcast(Broadcast::Trimmed { scope, before });
                forgetting::discard(cx, scope, &episodes)?;
                episodes.len()
            }
            Self::Scope(scope, asked) => rest_of_scope(cx, scope, asked, most)?,
        };
        Ok(Progress::after(records, most))
    }
}

fn rest_of_scope(cx: &mut Ctx, scope: Scope, asked: RecordId, most: usize) -> Result<usize> {
    let open = first::<FollowUp>(cx, scope, most, |it| it.id < asked)?;
    open.iter().for_each(|open| follow_ups::close(cx, open));
    let mut records = open.len();
    records += remove::<Pin>(cx, scope, most - records, |it| it.id < asked)?;
    records += remove::<Collected>(cx, scope, most - records, |it| it.id < asked)?;
    records += remove::<Fingerprint>(cx, scope, most - records, |_| true)?;
    records += remove::<forgetting::Adopted>(cx, scope, most - records, |_| true)?;
    records += remove::<Fact>(cx, scope, most - records, |_| true)?;
    records += remove::<Entity>(cx, scope, most - records, |_| true)?;
    // Those of an episode that cannot be read are still there.
    records += remove::<Signal>(cx, scope, most - records, |it| it.id < asked)?;
    let is_orphan = |it: &Vector| matches!(cx.store.get::<Episode>((scope, it.episode)), Ok(None));
    let orphans = first(cx, scope, most - records, is_orphan)?;
    records += forgetting::remove(cx, &orphans);
    if records < most {
        history::close_scope(cx, scope)?;
    }
    Ok(records)
}

fn first<R: Record>(
    cx: &Ctx,
    scope: Scope,
    most: usize,
    goes: impl Fn(&R) -> bool,
) -> Result<Vec<R>> {
    cx.store.scan::<R>(scope).filter(|it| it.as_ref().map_or(true, &goes)).take(most).collect()
}

fn remove<R: Record>(
    cx: &mut Ctx,
    scope: Scope,
    most: usize,
    goes: impl Fn(&R) -> bool,
) -> Result<usize> {
    let records = first(cx, scope, most, goes)?;
    Ok(forgetting::remove(cx, &records))
}
