//! Removing episodes, with all that rests on them alone.

use std::collections::{BTreeSet, HashSet};

use super::{follow_ups, identity::ChatMember, journal};
use crate::{
    memory::{Vector, graphiti::Item, search::News},
    mind::kernel::prelude::*,
};

/// In a group, others may speak between a message and its reply.
const REPLY_WITHIN: usize = 100;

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
        (cx.global.hash(neighbourhood) & !OWN_BITS) | (cx.global.hash(identity) & OWN_BITS)
    }
}

record! {
    Fingerprint as "fingerprint",
    key: (Scope, u64) = |it| (it.scope, it.hash),
    about: |it| it.person
}

/// The same for an entity or a fact from Graphiti. It outlasts them, so that they stay removed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adopted {
    pub scope: Scope,
    pub hash: u64,
    pub item: Item,
}

record! {
    Adopted as "adopted",
    key: (Scope, u64) = |it| (it.scope, it.hash),
    about: |it| it.scope.owner()
}

/// An id whose episode retention has removed still takes with it what was learned from it.
/// What was imported stays gone if its file is imported again.
pub fn forget(cx: &mut Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let episodes = stored(cx, scope, ids)?;
    discard(cx, scope, &episodes)?;
    let gone: HashSet<_> = ids.iter().copied().collect();
    cx.graph(scope)?.forget(&gone)?;
    for mut open in cx.store.all::<FollowUp>(scope)? {
        if let FollowUpKind::Matter(matter) = &mut open.kind
            && matter.mentions.extract_if(.., |it| gone.contains(it)).count() > 0
            && let Some(&first) = matter.mentions.first()
        {
            follow_ups::save(cx, &FollowUp { episode: Some(first), ..open })?;
        } else if open.episode.is_some_and(|id| gone.contains(&id)) {
            follow_ups::close(cx, &open);
        }
    }
    remove(
        cx,
        &cx.store.all_that(scope, |it: &Pin| it.episode.is_some_and(|id| gone.contains(&id)))?,
    );
    remove(cx, &cx.store.all_that(scope, |it: &Collected| gone.contains(&it.episode))?);
    Ok(())
}

/// Removes the episodes and their copies, but not what was learned from them.
pub fn discard(cx: &mut Ctx, scope: Scope, episodes: &[Episode]) -> Result<()> {
    remove(cx, episodes);
    discard_copies(cx, scope, episodes)
}

/// Lets these be imported again.
pub fn drop_fingerprints(cx: &mut Ctx, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        if let Some(brought) = &episode.brought {
            cx.store.shared().remove_all::<Fingerprint>((episode.scope, brought.fingerprint))?;
        }
    }
    Ok(())
}

/// Removes what quotes the episodes or stands for them.
fn discard_copies(cx: &mut Ctx, scope: Scope, episodes: &[Episode]) -> Result<()> {
    for episode in episodes {
        cx.store.shared().remove_all::<Vector>((scope, episode.id))?;
        cx.store.shared().remove_all::<Signal>((scope, episode.id))?;
    }
    let gone: HashSet<_> = episodes.iter().map(|episode| episode.id).collect();
    if let Some((&first, last)) = gone.iter().min().zip(gone.iter().max()) {
        let within = first..EpisodeId::first_at(last.time() + Summary::LONGEST_SPAN);
        let mut summaries =
            cx.store.scan_within::<Summary>(scope, within).collect::<Result<Vec<_>>>()?;
        summaries.retain(|it| gone.iter().any(|id| (it.first..=it.last).contains(id)));
        remove(cx, &summaries);
    }
    for person in episodes.iter().filter_map(|episode| episode.person).collect::<BTreeSet<_>>() {
        journal::forget_evidence(cx.store.shared(), person, &gone)?;
    }
    // A busy group edits and deletes too often for its index to be built afresh each time.
    // What is found is read from the store, so nothing that is gone comes back.
    let is_routine = matches!(episodes, [one] if one.overheard);
    cx.act(Action::Reindex(scope, if is_routine { News::Facts } else { News::Erased }));
    cx.broadcast(Broadcast::Erased { scope, episodes: gone });
    Ok(())
}

fn stored(cx: &Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<Vec<Episode>> {
    cx.store.get_each(ids.iter().map(|&id| (scope, id)))
}

pub fn forget_with_replies(cx: &mut Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let gone = with_replies(cx, scope, ids)?;
    forget(cx, scope, &gone)
}

/// A reply tends to repeat what it answers.
pub fn with_replies(cx: &Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<Vec<EpisodeId>> {
    let mut gone = BTreeSet::from_iter(ids.iter().copied());
    for &id in ids {
        let Some(said) = cx.store.get::<Episode>((scope, id))? else { continue };
        if !said.is_theirs() || !said.is_live() || said.overheard {
            continue;
        }
        let later = cx.store.scan_from::<Episode>(scope, id.next()).take(REPLY_WITHIN);
        let replies = (later.filter(|it| !it.as_ref().is_ok_and(|it| it.person != said.person)))
            .skip_while(|it| it.as_ref().is_ok_and(|it| it.speaker.is_human()))
            .take_while(|it| {
                !it.as_ref().is_ok_and(|it| it.speaker != Speaker::Companion(SentAs::Reply))
            });
        for reply in replies {
            gone.insert(reply?.id);
        }
    }
    Ok(Vec::from_iter(gone))
}

/// The facts that rest on them stay, and so does a follow-up, unless its own words `tell` of the matter.
pub fn withhold(
    cx: &mut Ctx,
    scope: Scope,
    ids: &[EpisodeId],
    tells: impl Fn(&str) -> bool,
) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }

    let episodes = stored(cx, scope, ids)?;
    discard_copies(cx, scope, &episodes)?;
    for open in cx.store.all::<FollowUp>(scope)? {
        if open.episode.is_some_and(|id| ids.contains(&id)) && open.words().is_some_and(&tells) {
            follow_ups::close(cx, &open);
        }
    }
    episodes.into_iter().try_for_each(|it| cx.store.shared().put(&Episode { withheld: true, ..it }))
}

/// Someone has had something removed. No backup may keep it, and no reply that is under way may tell it.
pub fn note_removal(cx: &mut Ctx, person: Option<PersonId>) -> Result<()> {
    cx.store.shared().note_erasure();
    let Some(person) = person else { return Ok(()) };
    for (member, _) in ChatMember::all_of(&cx.store, person)? {
        cx.broadcast(Broadcast::Outdated(member));
    }
    Ok(())
}

pub fn erase_some(cx: &mut Ctx, person: PersonId, spared: &[&str], most: usize) -> Result<usize> {
    cx.store.shared().erase_some(person, spared, most)
}

/// Removes these records, of whatever kind, and returns how many they were.
pub fn remove<R: Record>(cx: &mut Ctx, records: &[R]) -> usize {
    cx.store.shared().remove_each(records);
    records.len()
}

pub fn clear_journal(cx: &mut Ctx, person: PersonId) -> Result<()> {
    journal::clear(cx.store.shared(), person)
}

pub fn take_about<R: Record>(
    cx: &mut Ctx,
    person: PersonId,
    most: usize,
) -> Result<(Vec<R>, usize)> {
    cx.store.shared().take_about(person, most)
}
