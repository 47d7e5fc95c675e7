//! Removing all of a person's history, or all of a scope, a kind of record at a time.

use serde::{Deserialize, Serialize};

use crate::{
    chat::{PersonId, Scope},
    memory::{Collected, Entity, Episode, EpisodeId, Fact, FollowUp, Pin},
    mind::{
        kernel::{Broadcast, Ctx},
        shared::{
            follow_ups,
            forgetting::{self, Fingerprint},
            history,
        },
    },
    store::{Record, Result},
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
    /// The rest of a scope. People's settings are no part of it, and stay.
    Scope(Scope),
}

impl Sweep {
    pub fn advance(&self, cx: &mut Ctx, most: usize) -> Result<usize> {
        match *self {
            Self::History(person) => {
                let episodes = cx.store.some_about::<Episode>(person, most)?;
                for in_scope in episodes.chunk_by(|a, b| a.scope == b.scope) {
                    forgetting::discard(cx, in_scope[0].scope, in_scope)?;
                }
                Ok(episodes.len())
            }
            Self::Learned(person) => {
                let mut open = cx.store.all_about::<FollowUp>(person)?;
                open.retain(|open| open.episode.is_some());
                open.iter().for_each(|open| follow_ups::close(cx, open));
                let mut done = theirs::<Fact>(cx, person, most)?;
                done += theirs::<Entity>(cx, person, most - done)?;
                Ok(done + theirs::<Collected>(cx, person, most - done)?)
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
                forgetting::discard(cx, scope, &episodes).map(|()| episodes.len())
            }
            Self::Scope(scope) => {
                let open =
                    cx.store.scan::<FollowUp>(scope).take(most).collect::<Result<Vec<_>>>()?;
                open.iter().for_each(|open| follow_ups::close(cx, open));
                let mut done = open.len();
                for remove in [
                    within::<Fingerprint>,
                    within::<Fact>,
                    within::<Entity>,
                    within::<Pin>,
                    within::<Collected>,
                ] {
                    done += remove(cx, scope, most - done)?;
                }
                if done < most && cx.store.count::<Episode>(scope)? == 0 {
                    history::close_scope(cx, scope)?;
                }
                Ok(done)
            }
        }
    }
}

fn theirs<R: Record>(cx: &mut Ctx, person: PersonId, most: usize) -> Result<usize> {
    let records = cx.store.some_about::<R>(person, most)?;
    Ok(forgetting::remove(cx, &records))
}

fn within<R: Record>(cx: &mut Ctx, scope: Scope, most: usize) -> Result<usize> {
    let records = cx.store.scan::<R>(scope).take(most).collect::<Result<Vec<_>>>()?;
    Ok(forgetting::remove(cx, &records))
}
