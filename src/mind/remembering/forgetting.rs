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
        Collected, Entity, Episode, EpisodeId, Fact, FollowUp, FollowUpKind, Pin, Scope, ScopeInfo,
        Signal, Vector, search::News,
    },
    mind::{
        Action, Ctx, alarm::Alarm, awareness, calls, contact::ChatMember, conversation::edits,
        journal, loops,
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
    pub fn hash(cx: &Ctx, identity: &str) -> u64 {
        const OWN_BITS: u64 = u64::MAX >> 16;
        let neighbourhood = identity.lines().next().unwrap_or_default();
        (cx.world.hash(neighbourhood) & !OWN_BITS) | (cx.world.hash(identity) & OWN_BITS)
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
pub fn forget(cx: &mut Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let stored = ids.iter().filter_map(|&id| cx.store.get((scope, id)).transpose());
    let episodes = stored.collect::<Result<Vec<_>>>()?;
    discard(cx, scope, &episodes)?;
    let gone: HashSet<_> = ids.iter().copied().collect();
    cx.graph(scope)?.forget(&gone)?;
    for mut open in cx.store.all::<FollowUp>(scope)? {
        if let FollowUpKind::Matter(matter) = &mut open.kind
            && matter.mentions.extract_if(.., |it| gone.contains(it)).count() > 0
            && let Some(&first) = matter.mentions.first()
        {
            loops::save(cx, &FollowUp { episode: Some(first), ..open })?;
        } else if open.episode.is_some_and(|id| gone.contains(&id)) {
            loops::close(cx, &open)?;
        }
    }
    for collected in cx.store.all::<Collected>(scope)? {
        if gone.contains(&collected.episode) {
            cx.store.remove(&collected);
        }
    }
    Ok(())
}

/// As [`forget`], and they stay gone if their file is imported again.
pub fn forget_for_good(cx: &mut Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let mut fingerprints = Vec::new();
    for &id in ids {
        let brought = cx.store.get::<Episode>((scope, id))?.and_then(|episode| episode.brought);
        if let Some(brought) = brought {
            fingerprints.extend(cx.store.get::<Fingerprint>((scope, brought.fingerprint))?);
        }
    }
    forget(cx, scope, ids)?;
    fingerprints.iter().try_for_each(|fingerprint| cx.store.put(fingerprint))
}

/// Removes the episodes and their copies, but not what was learned from them.
pub(super) fn discard(cx: &mut Ctx, scope: Scope, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        cx.store.remove(episode);
        if let Some(brought) = &episode.brought {
            cx.store.remove_all::<Fingerprint>((scope, brought.fingerprint))?;
        }
    }
    discard_copies(cx, scope, episodes)
}

/// Removes what quotes the episodes or stands for them, and takes them out of every queue.
pub(super) fn discard_copies(cx: &mut Ctx, scope: Scope, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        cx.store.remove_all::<Vector>((scope, episode.id))?;
        cx.store.remove_all::<Signal>((scope, episode.id))?;
    }
    let gone: HashSet<_> = episodes.iter().map(|episode| episode.id).collect();
    for person in episodes.iter().filter_map(|episode| episode.person).collect::<BTreeSet<_>>() {
        journal::forget_evidence(cx.store, person, &gone)?;
    }
    for mut batch in cx.store.all::<Batch>(scope)? {
        if batch.episodes.extract_if(.., |id| gone.contains(id)).count() == 0 {
            continue;
        }
        match batch.episodes.is_empty() && batch.is_given_up() {
            true => cx.store.remove(&batch),
            false => cx.store.put(&batch)?,
        }
    }
    awareness::forget(cx.store, scope, &gone)?;
    cx.act(Action::Reindex(scope, News::Erased));
    Ok(())
}

/// Returns the number of episodes. People's settings are no part of a scope, and stay.
pub fn erase_scope(cx: &mut Ctx, scope: Scope) -> Result<usize> {
    calls::abandon_in(cx, scope)?;
    let episodes = cx.store.all::<Episode>(scope)?;
    discard(cx, scope, &episodes)?;
    for open in cx.store.all::<FollowUp>(scope)? {
        loops::close(cx, &open)?;
    }
    cx.store.remove_all::<Fingerprint>(scope)?;
    cx.store.remove_all::<Fact>(scope)?;
    cx.store.remove_all::<Entity>(scope)?;
    cx.store.remove_all::<Pin>(scope)?;
    cx.store.remove_all::<Collected>(scope)?;
    cx.store.remove_all::<Batch>(scope)?;
    cx.store.remove_all::<Failing>(scope)?;
    cx.store.remove_all::<ScopeInfo>(scope)?;
    awareness::erase(cx.store, scope)?;
    edits::unindex_before(cx, scope, EpisodeId(u64::MAX))?;
    for chore in [Chore::Extract, Chore::Embed, Chore::Prune, Chore::Watch] {
        cx.store.cancel_timer(&Alarm::Memory(scope, chore))?;
    }
    if !episodes.is_empty() {
        rewrite::plan(cx, cx.now)?;
    }
    Ok(episodes.len())
}

/// The store finds their own records by itself. This sees to the indexes, and to the records of
/// a group that rest on what they said there.
pub fn forget_person(cx: &mut Ctx, person: PersonId) -> Result<()> {
    let (ties, episodes) =
        (ChatMember::all_of(cx.store, person)?, cx.store.all_about::<Episode>(person)?);
    for chat in ties.into_iter().map(|(tie, _)| tie.chat).filter(|chat| !chat.is_dm()) {
        calls::abandon_in(cx, chat.into())?;
        let theirs = episodes.iter().filter(|episode| episode.scope == chat.into());
        forget(cx, chat.into(), &Vec::from_iter(theirs.map(|episode| episode.id)))?;
    }
    // Episodes may have been brought into a DM in which they never wrote.
    let dm = ChatId::Dm(person).into();
    calls::abandon_in(cx, dm)?;
    cx.act(Action::Reindex(dm, News::Erased));
    Ok(())
}
