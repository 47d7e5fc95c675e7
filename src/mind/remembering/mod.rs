//! Keeping episodes, the background work that follows each, and forgetting them again.

pub mod embedding;
pub mod extraction;
mod forgetting;
mod hearsay;
pub mod recall;
pub mod removal;
pub mod rewrite;
mod upkeep;

use serde::{Deserialize, Serialize};

pub use forgetting::{Fingerprint, erase_scope, forget, forget_for_good, forget_person};
pub use hearsay::forget_hearsay;
pub use upkeep::{follow_settings, plan_all_pruning};

use super::{Action, Ctx, MemberId, alarm::Alarm, awareness};
use crate::{
    chat::{ChatId, Time},
    memory::{Episode, EpisodeId, Scope, ScopeInfo, Speaker, search::News},
    store::Result,
};

/// Work on one scope that waits on a timer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Chore {
    Extract,
    Embed,
    Prune,
    Watch,
}

impl Chore {
    pub fn run(self, cx: &mut Ctx, scope: Scope, due: Time) -> Result<()> {
        match self {
            Self::Extract => extraction::ask(cx, scope),
            Self::Embed => embedding::ask(cx, scope),
            Self::Prune => upkeep::prune(cx, scope, due),
            Self::Watch => awareness::begin(cx, scope),
        }
    }

    pub fn at(self, cx: &mut Ctx, scope: Scope, at: Time) -> Result<()> {
        cx.store.set_timer(at, Alarm::Memory(scope, self))
    }

    /// Leaves a timer that is already set for sooner.
    pub fn by(self, cx: &mut Ctx, scope: Scope, at: Time) -> Result<()> {
        match cx.store.timer(&Alarm::Memory(scope, self))? {
            Some(set) if set <= at => Ok(()),
            _ => self.at(cx, scope, at),
        }
    }
}

/// A turn of a chat, not yet kept. Turns stay in order even if the clock is set back.
pub fn turn(
    cx: &mut Ctx,
    tie: MemberId,
    speaker: Speaker,
    at: Time,
    text: String,
) -> Result<Episode> {
    let scope = tie.chat.into();
    cx.world.last_turn = EpisodeId::first_at(cx.now).max(cx.world.last_turn.next());
    let id = free_id(cx, scope, after_all_turns(cx, tie.chat)?)?;
    if id.time() == cx.world.last_turn.time() {
        cx.world.last_turn = id;
    }
    Ok(Episode { person: Some(tie.person), ..Episode::new(id, scope, speaker, at, text) })
}

/// No turn of this chat has a later id, and each that follows will.
pub fn after_all_turns(cx: &Ctx, chat: ChatId) -> Result<EpisodeId> {
    if cx.world.furthest_turn <= cx.world.last_turn {
        return Ok(cx.world.last_turn);
    }
    let last = cx.store.scan_back::<Episode>(chat).next().transpose()?.filter(Episode::is_live);
    Ok(last.map_or(cx.world.last_turn, |last| last.id.max(cx.world.last_turn)))
}

pub fn free_id(cx: &Ctx, scope: Scope, mut id: EpisodeId) -> Result<EpisodeId> {
    while cx.store.get::<Episode>((scope, id))?.is_some() {
        id = id.next();
    }
    Ok(id)
}

/// Stores a new or changed episode, and has it read at the next lull.
pub fn keep(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    keep_unread(cx, episode)?;
    extraction::enqueue(cx, episode)
}

pub fn keep_unread(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    let scope = episode.scope;
    cx.store.put(episode)?;
    cx.act(Action::Reindex(scope, News::Episode(episode.id)));
    let stored = cx.store.get::<ScopeInfo>(scope)?;
    let mut shelf = stored.clone().unwrap_or_else(|| ScopeInfo {
        scope,
        name: match scope {
            Scope::Chat(ChatId::Dm(person)) => person.to_string(),
            Scope::Chat(ChatId::Group(group)) => group.to_string(),
            Scope::Named(_) => scope.to_string(),
        },
        unembedded_from: None,
    });
    embedding::enqueue(cx, &mut shelf, episode)?;
    if stored.as_ref() != Some(&shelf) {
        cx.store.put(&shelf)?;
    }
    awareness::news(cx, scope)?;
    upkeep::plan_pruning(cx, scope, episode.id.time())
}
