//! Taking one thing out of memory, so that it reaches no prompt again.
//!
//! The messages that it came from go, with the replies to them. Any other that tells of it may hold
//! much else besides, so it is kept, and withheld from every model.

use crate::language::Terms;
use std::collections::{BTreeSet, HashSet};

use super::{forget, forget_for_good, forgetting};
use crate::{
    chat::{SentAs, Time},
    memory::{Entity, Episode, EpisodeId, Fact, FollowUp, FollowUpKind, Scope, Speaker},
    mind::{Ctx, calls, contact::Contact, conversation, loops, outreach},
    store::Result,
};

/// In a group, others may speak between a message and its reply.
const REPLY_WITHIN: usize = 100;

/// Something that is no longer to be known.
pub struct Removed<'a> {
    pub scope: Scope,
    /// By these it is known in a message.
    pub words: &'a str,
    /// When it was first told.
    pub since: Time,
    pub sources: &'a [EpisodeId],
}

pub fn remove_fact(cx: &mut Ctx, fact: &Fact) -> Result<()> {
    let object = cx.store.get::<Entity>((fact.scope, fact.object))?;
    let words = object.as_ref().map_or(&fact.sentence, |object| &object.name);
    let since = fact.episodes.first().map_or(fact.learned_at, |first| first.time());
    remove(cx, Removed { scope: fact.scope, words, since, sources: &fact.episodes })
}

pub fn remove(cx: &mut Ctx, removed: Removed) -> Result<()> {
    calls::abandon_in(cx, removed.scope)?;
    let gone = with_replies(cx, removed.scope, removed.sources)?;
    forget_for_good(cx, removed.scope, &gone)?;
    cx.store.note_erasure();

    let words = &cx.config.search_words;
    let terms = |text: &str| Terms::of(words, text);
    let (wanted, names) = (terms(removed.words), terms(&names_and_numbers(removed.words)));
    let tells = |said: &Terms| said.covers(&wanted) || said.overlaps(&names);
    // The companion can have had a word that was new to the chat from nowhere else.
    // One Chinese character is part of too many words to show that.
    let mut new_words: HashSet<_> = wanted.0.iter().filter(|it| it.chars().count() > 1).collect();
    let mut telling = Vec::new();
    for episode in cx.store.scan::<Episode>(removed.scope) {
        let episode = episode?;
        let said = terms(&Vec::from_iter(episode.texts()).join("\n"));
        let is_earlier = episode.id < EpisodeId::first_at(removed.since) && telling.is_empty();
        let echoes = !episode.speaker.is_human() && said.0.iter().any(|it| new_words.contains(it));
        if tells(&said) || echoes && !is_earlier {
            telling.push(episode.id);
        } else if is_earlier {
            new_words.retain(|term| !said.0.contains(term));
        }
    }
    let telling = with_replies(cx, removed.scope, &telling)?;
    withhold(cx, removed.scope, &telling, |text| tells(&terms(text)))
}

/// The words of an item that give it away even alone.
fn names_and_numbers(text: &str) -> String {
    let is_number = |word: &str| word.chars().filter(char::is_ascii_digit).count() >= 3;
    let words = text.split_whitespace().enumerate();
    let telling = words.filter(|&(place, word)| {
        is_number(word) || place > 0 && word.starts_with(char::is_uppercase)
    });
    Vec::from_iter(telling.map(|(_, word)| word)).join(" ")
}

pub fn forget_with_replies(cx: &mut Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let gone = with_replies(cx, scope, ids)?;
    forget(cx, scope, &gone)
}

/// A reply tends to repeat what it answers.
pub(super) fn with_replies(cx: &Ctx, scope: Scope, ids: &[EpisodeId]) -> Result<Vec<EpisodeId>> {
    let mut gone = BTreeSet::from_iter(ids.iter().copied());
    for &id in ids {
        let Some(said) = cx.store.get::<Episode>((scope, id))? else { continue };
        if !said.is_theirs() || !said.is_live() {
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

/// Whatever is being worded for them in this chat may draw on what has just gone.
pub fn word_afresh(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    outreach::break_off(cx, contact)?;
    conversation::begin_again(cx, contact)
}

/// The facts that rest on them stay, and so does a loop,
/// unless its own words `tell` of the matter.
pub fn withhold(
    cx: &mut Ctx,
    scope: Scope,
    ids: &[EpisodeId],
    tells: impl Fn(&str) -> bool,
) -> Result<()> {
    let stored = ids.iter().filter_map(|&id| cx.store.get::<Episode>((scope, id)).transpose());
    let episodes = stored.collect::<Result<Vec<_>>>()?;
    forgetting::discard_copies(cx, scope, &episodes)?;
    for open in cx.store.all::<FollowUp>(scope)? {
        let words = match &open.kind {
            FollowUpKind::Plan { subject, .. } => subject,
            FollowUpKind::Thread { question, .. } => question,
            FollowUpKind::Matter(matter) => &matter.text,
            FollowUpKind::Kept { text } => text,
            FollowUpKind::Promise(_) => continue,
        };
        if open.episode.is_some_and(|id| ids.contains(&id)) && tells(words) {
            loops::close(cx, &open)?;
        }
    }
    episodes.into_iter().try_for_each(|it| cx.store.put(&Episode { withheld: true, ..it }))
}
