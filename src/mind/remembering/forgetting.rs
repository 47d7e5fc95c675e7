//! Removing episodes, with all that rests on them alone.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{
    Chore,
    extraction::{Batch, Failing},
    rewrite,
};
use crate::{
    chat::{ChatId, PersonId},
    memory::{
        Collected, Entity, Episode, EpisodeId, Fact, Loop, LoopKind, Pin, Scope, Shelf, Signal,
        Vector, search::News,
    },
    mind::{
        Action, Step, alarm::Alarm, awareness, calls, contact::Tie, conversation::edits, journal,
        loops, rush,
    },
    store::{Record, Result},
};

/// By this, an episode that is brought a second time is known.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fingerprint {
    pub scope: Scope,
    pub hash: u64,
    pub person: Option<PersonId>,
    pub episode: EpisodeId,
    /// It came without extraction, which it gets if it is brought again with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unread: bool,
}

impl Fingerprint {
    /// The top bits come from the identity's first line, so that the fingerprints of one batch
    /// lie side by side in the store. Scattered, each would cost a page's reading and writing.
    pub fn hash(step: &Step, identity: &str) -> u64 {
        const OWN_BITS: u64 = u64::MAX >> 16;
        let neighbourhood = identity.lines().next().unwrap_or_default();
        (step.world.hash(neighbourhood) & !OWN_BITS) | (step.world.hash(identity) & OWN_BITS)
    }
}

impl Record for Fingerprint {
    const KIND: &'static str = "fingerprint";
    type Key = (Scope, u64);

    fn key(&self) -> Self::Key {
        (self.scope, self.hash)
    }

    fn about(&self) -> Option<PersonId> {
        self.person
    }
}

/// An id whose episode retention has removed still takes with it what was learned from it.
pub fn forget(step: &mut Step, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let stored = ids.iter().filter_map(|&id| step.store.get((scope, id)).transpose());
    let episodes = stored.collect::<Result<Vec<_>>>()?;
    discard(step, scope, &episodes)?;
    let gone: HashSet<_> = ids.iter().copied().collect();
    step.graph(scope)?.forget(&gone)?;
    for mut open in step.store.all::<Loop>(scope)? {
        if let LoopKind::Matter(matter) = &mut open.kind
            && matter.mentions.extract_if(.., |it| gone.contains(it)).count() > 0
            && let Some(&first) = matter.mentions.first()
        {
            loops::save(step, &Loop { episode: Some(first), ..open })?;
        } else if open.episode.is_some_and(|id| gone.contains(&id)) {
            loops::close(step, &open)?;
        }
    }
    for collected in step.store.all::<Collected>(scope)? {
        if gone.contains(&collected.episode) {
            step.store.remove(&collected);
        }
    }
    Ok(())
}

/// As [`forget`], and they stay gone if their file is imported again.
pub fn forget_for_good(step: &mut Step, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let mut fingerprints = Vec::new();
    for &id in ids {
        let brought = step.store.get::<Episode>((scope, id))?.and_then(|episode| episode.brought);
        if let Some(brought) = brought {
            fingerprints.extend(step.store.get::<Fingerprint>((scope, brought.fingerprint))?);
        }
    }
    forget(step, scope, ids)?;
    fingerprints.iter().try_for_each(|fingerprint| step.store.put(fingerprint))
}

/// Removes the episodes and their copies, but not what was learned from them.
pub(super) fn discard(step: &mut Step, scope: Scope, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        step.store.remove(episode);
        if let Some(brought) = &episode.brought {
            step.store.remove_all::<Fingerprint>((scope, brought.fingerprint))?;
        }
    }
    discard_copies(step, scope, episodes)
}

/// Removes what quotes the episodes or stands for them, and takes them out of every queue.
pub(super) fn discard_copies(step: &mut Step, scope: Scope, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        step.store.remove_all::<Vector>((scope, episode.id))?;
        step.store.remove_all::<Signal>((scope, episode.id))?;
    }
    let gone: HashSet<_> = episodes.iter().map(|episode| episode.id).collect();
    for person in episodes.iter().filter_map(|episode| episode.person).collect::<BTreeSet<_>>() {
        journal::forget_evidence(step.store, person, &gone)?;
    }
    for mut batch in step.store.all::<Batch>(scope)? {
        if batch.episodes.extract_if(.., |id| gone.contains(id)).count() == 0 {
            continue;
        }
        match batch.episodes.is_empty() && batch.is_given_up() {
            true => step.store.remove(&batch),
            false => step.store.put(&batch)?,
        }
    }
    awareness::forget(step.store, scope, &gone)?;
    step.act(Action::Reindex(scope, News::Erased));
    Ok(())
}

/// Returns the number of episodes. People's settings are no part of a scope, and stay.
pub fn erase_scope(step: &mut Step, scope: Scope) -> Result<usize> {
    // Only a message that was read is known again when its platform brings it a second time.
    let unread = scope.owner().filter(|&person| step.rush.holds_any_from(person));
    if let Some(person) = unread {
        rush::read_all_from(step, person)?;
    }
    calls::abandon_in(step, scope)?;
    let episodes = step.store.all::<Episode>(scope)?;
    discard(step, scope, &episodes)?;
    for open in step.store.all::<Loop>(scope)? {
        loops::close(step, &open)?;
    }
    step.store.remove_all::<Fingerprint>(scope)?;
    step.store.remove_all::<Fact>(scope)?;
    step.store.remove_all::<Entity>(scope)?;
    step.store.remove_all::<Pin>(scope)?;
    step.store.remove_all::<Collected>(scope)?;
    step.store.remove_all::<Batch>(scope)?;
    step.store.remove_all::<Failing>(scope)?;
    step.store.remove_all::<Shelf>(scope)?;
    awareness::erase(step.store, scope)?;
    edits::unindex_before(step, scope, EpisodeId(u64::MAX))?;
    for chore in [Chore::Extract, Chore::Embed, Chore::Prune, Chore::Watch] {
        step.store.cancel_timer(&Alarm::Memory(scope, chore))?;
    }
    if !episodes.is_empty() || unread.is_some() {
        rewrite::plan(step, step.now)?;
    }
    Ok(episodes.len())
}

/// The store finds their own records by itself. This sees to the indexes, and to the records of
/// a group that rest on what they said there.
pub fn forget_person(step: &mut Step, person: PersonId) -> Result<()> {
    let (ties, episodes) =
        (Tie::all_of(step.store, person)?, step.store.all_about::<Episode>(person)?);
    for chat in ties.into_iter().map(|(tie, _)| tie.chat).filter(|chat| !chat.is_dm()) {
        calls::abandon_in(step, chat.into())?;
        let theirs = episodes.iter().filter(|episode| episode.scope == chat.into());
        forget(step, chat.into(), &Vec::from_iter(theirs.map(|episode| episode.id)))?;
    }
    // Episodes may have been brought into a DM in which they never wrote.
    let dm = ChatId::Dm(person).into();
    calls::abandon_in(step, dm)?;
    step.act(Action::Reindex(dm, News::Erased));
    Ok(())
}
