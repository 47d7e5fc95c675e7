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

use super::{Action, Step, TieId, alarm::Alarm, awareness};
use crate::{
    chat::{ChatId, Time},
    memory::{Episode, EpisodeId, Scope, Shelf, Speaker, search::News},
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
    pub fn run(self, step: &mut Step, scope: Scope, due: Time) -> Result<()> {
        match self {
            Self::Extract => extraction::ask(step, scope),
            Self::Embed => embedding::ask(step, scope),
            Self::Prune => upkeep::prune(step, scope, due),
            Self::Watch => awareness::begin(step, scope),
        }
    }

    pub fn at(self, step: &mut Step, scope: Scope, at: Time) -> Result<()> {
        step.store.set_timer(at, Alarm::Memory(scope, self))
    }

    /// Leaves a timer that is already set for sooner.
    pub fn by(self, step: &mut Step, scope: Scope, at: Time) -> Result<()> {
        match step.store.timer(&Alarm::Memory(scope, self))? {
            Some(set) if set <= at => Ok(()),
            _ => self.at(step, scope, at),
        }
    }
}

/// A turn of a chat, not yet kept. Turns stay in order even if the clock is set back.
pub fn turn(
    step: &mut Step,
    tie: TieId,
    speaker: Speaker,
    at: Time,
    text: String,
) -> Result<Episode> {
    let scope = tie.chat.into();
    step.world.last_turn = EpisodeId::first_at(step.now).max(step.world.last_turn.next());
    let id = free_id(step, scope, after_all_turns(step, tie.chat)?)?;
    if id.time() == step.world.last_turn.time() {
        step.world.last_turn = id;
    }
    Ok(Episode { person: Some(tie.person), ..Episode::new(id, scope, speaker, at, text) })
}

/// No turn of this chat has a later id, and each that follows will.
pub fn after_all_turns(step: &Step, chat: ChatId) -> Result<EpisodeId> {
    if step.world.furthest_turn <= step.world.last_turn {
        return Ok(step.world.last_turn);
    }
    let last = step.store.scan_back::<Episode>(chat).next().transpose()?.filter(Episode::is_live);
    Ok(last.map_or(step.world.last_turn, |last| last.id.max(step.world.last_turn)))
}

pub fn free_id(step: &Step, scope: Scope, mut id: EpisodeId) -> Result<EpisodeId> {
    while step.store.get::<Episode>((scope, id))?.is_some() {
        id = id.next();
    }
    Ok(id)
}

/// Stores a new or changed episode, and has it read at the next lull.
pub fn keep(step: &mut Step, episode: &Episode) -> Result<()> {
    keep_unread(step, episode)?;
    extraction::enqueue(step, episode)
}

pub fn keep_unread(step: &mut Step, episode: &Episode) -> Result<()> {
    let scope = episode.scope;
    step.store.put(episode)?;
    step.act(Action::Reindex(scope, News::Episode(episode.id)));
    let stored = step.store.get::<Shelf>(scope)?;
    let mut shelf = stored.clone().unwrap_or_else(|| Shelf {
        scope,
        name: match scope {
            Scope::Chat(ChatId::Dm(person)) => person.to_string(),
            Scope::Chat(ChatId::Group(group)) => group.to_string(),
            Scope::Named(_) => scope.to_string(),
        },
        unembedded_from: None,
    });
    embedding::enqueue(step, &mut shelf, episode)?;
    if stored.as_ref() != Some(&shelf) {
        step.store.put(&shelf)?;
    }
    awareness::news(step, scope)?;
    upkeep::plan_pruning(step, scope, episode.id.time())
}
