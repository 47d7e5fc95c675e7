//! Writing the journal. Every entry is announced; decisions are also kept.

use std::collections::HashSet;

use super::identity::ChatMember;
use super::{
    decisions::{self, Outcome},
    identity::Person,
};
use crate::mind::kernel::{happening::Entry, prelude::*};

/// For each person, and as many for the companion itself.
const ENTRIES_KEPT: u64 = 100;

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    number: u64,
    entry: Entry,
}

record! {
    Kept as "journal",
    key: (Option<PersonId>, u64) = |it| (it.about(), it.number),
    about: |it| it.entry.member.map(|member| member.person)
}

pub fn write(cx: &mut Ctx, member: MemberId, happening: Happening) -> Result<()> {
    add(cx, Entry::new(cx.now, Some(member), happening))
}

pub fn add(cx: &mut Ctx, entry: Entry) -> Result<()> {
    file(cx, &entry)?;
    announce(cx, entry)
}

/// For a brief, which is filed as a reply only once that has arrived.
pub fn announce(cx: &mut Ctx, entry: Entry) -> Result<()> {
    cx.act(Action::Journal(Box::new(where_it_happened(cx, entry)?)));
    Ok(())
}

pub fn file(cx: &mut Ctx, entry: &Entry) -> Result<()> {
    let (person, outcome) = (entry.member.map(|it| it.person), Outcome::of(&entry.happening));
    let known = |person| Person::if_readable(&cx.store, person).map(|it| it.is_some());
    if (entry.happening.is_kept() || outcome.is_some()) && person.map_or(Ok(true), known)? {
        if entry.happening.is_kept() {
            keep(cx.store.shared(), person, entry)?;
        }
        if let Some(outcome) = outcome {
            decisions::note(cx.store.shared(), outcome, entry)?;
        }
    } else if let (Some(outcome), Some(entry)) = (outcome, impersonal(entry)) {
        decisions::note(cx.store.shared(), outcome, &entry)?;
    }
    Ok(())
}

/// With the very chat, for a member who stands for several. What is sent names that already.
fn where_it_happened(cx: &Ctx, mut entry: Entry) -> Result<Entry> {
    if let Some(id) = &mut entry.member
        && !matches!(entry.happening, Happening::Sent { .. })
        && (matches!(id.chat, ChatId::Server(_)) || links::of(&cx.store, id.person)?.is_some())
    {
        id.chat = ChatMember::load(&cx.store, *id)?.and_then(|it| it.address).unwrap_or(id.chat);
    }
    Ok(entry)
}

/// Nothing is kept about someone whom it has only overheard, not even what it said to them.
/// The operator still sees that it joined in.
fn impersonal(entry: &Entry) -> Option<Entry> {
    let happening = match &entry.happening {
        Happening::Sent { sent_as, .. } => Happening::sent(String::new(), *sent_as),
        opinion @ Happening::Deliberation { .. } => opinion.clone(),
        _ => return None,
    };
    let chat = entry.member?.chat;
    (!chat.is_dm()).then_some(Entry::new(entry.at, Some(MemberId::nobody(chat)), happening))
}

fn keep(store: &mut Store, person: Option<PersonId>, entry: &Entry) -> Result<()> {
    let last = store.last::<Kept>(person)?;
    let number = last.map_or(0, |last| last.number + 1);
    if let Some(oldest) = number.checked_sub(ENTRIES_KEPT) {
        store.remove_all::<Kept>((person, oldest))?;
    }
    store.put(&Kept { number, entry: entry.clone() })
}

/// The kept entries about a person, or else about the companion itself, the latest first.
pub fn kept(store: &Store, person: Option<PersonId>) -> Result<Vec<Entry>> {
    store.scan_back::<Kept>(person).map(|kept| Ok(kept?.entry)).collect()
}

/// Removes the entries that quote an episode which is gone.
pub fn forget_evidence(
    store: &mut Store,
    person: PersonId,
    gone: &HashSet<EpisodeId>,
) -> Result<()> {
    forget(store, person, |entry| entry.quotes_any(gone))
}

/// The kept entries quote what was said, so they go when the history does.
pub fn clear(store: &mut Store, person: PersonId) -> Result<()> {
    forget(store, person, |_| true)
}

fn forget(store: &mut Store, person: PersonId, goes: impl Fn(&Entry) -> bool) -> Result<()> {
    store.remove_each(&store.all_that(person, |it: &Kept| goes(&it.entry))?);
    decisions::forget(store, person, goes)
}
