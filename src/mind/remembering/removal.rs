//! Taking one thing out of memory, so that it reaches no prompt again.
//!
//! The messages that it came from go, with the replies to them. Any other that tells of it may hold
//! much else besides, so it is kept, and withheld from every model.

use std::collections::{BTreeSet, HashSet};

use super::{forget, forget_for_good, forgetting};
use crate::{
    chat::{PersonId, SentAs, Time},
    memory::{Entity, Episode, EpisodeId, Fact, Loop, RecordId, Scope, Speaker, search::Terms},
    mind::{Step, calls, contact::Contact, conversation, loops, outreach},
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

pub fn remove_fact(step: &mut Step, fact: &Fact) -> Result<()> {
    let object = step.store.get::<Entity>((fact.scope, fact.object))?;
    let words = object.as_ref().map_or(&fact.sentence, |object| &object.name);
    let since = fact.episodes.first().map_or(fact.learned_at, |first| first.time());
    remove(step, Removed { scope: fact.scope, words, since, sources: &fact.episodes })
}

pub fn remove(step: &mut Step, removed: Removed) -> Result<()> {
    calls::abandon_in(step, removed.scope)?;
    let gone = with_replies(step, removed.scope, removed.sources)?;
    forget_for_good(step, removed.scope, &gone)?;
    let terms = |text: &str| Terms::of(&step.config.search_words, text);
    let (wanted, first) = (terms(removed.words), EpisodeId::first_at(removed.since));
    // The companion can have had a word that was new to the chat from nowhere else.
    // One Chinese character is part of too many words to show that.
    let mut new_words: HashSet<_> = wanted.0.iter().filter(|it| it.chars().count() > 1).collect();
    let mut telling = Vec::new();
    for episode in step.store.scan::<Episode>(removed.scope) {
        let episode = episode?;
        let said = terms(&Vec::from_iter(episode.texts()).join("\n"));
        if episode.id < first {
            new_words.retain(|term| !said.0.contains(term));
            continue;
        }
        let echoes = !episode.speaker.is_human() && said.0.iter().any(|it| new_words.contains(it));
        if echoes || said.covers(&wanted) {
            telling.push(episode);
        }
    }
    withhold(step, removed.scope, telling)
}

pub fn forget_with_replies(step: &mut Step, scope: Scope, ids: &[EpisodeId]) -> Result<()> {
    let gone = with_replies(step, scope, ids)?;
    forget(step, scope, &gone)
}

/// A reply tends to repeat what it answers.
fn with_replies(step: &Step, scope: Scope, ids: &[EpisodeId]) -> Result<Vec<EpisodeId>> {
    let mut gone = BTreeSet::from_iter(ids.iter().copied());
    for &id in ids {
        let Some(said) = step.store.get::<Episode>((scope, id))? else { continue };
        let later = step.store.scan_from::<Episode>(scope, id.next()).take(REPLY_WITHIN);
        let later = later.collect::<Result<Vec<_>>>()?;
        let replies = (later.iter().filter(|it| said.is_theirs() && it.person == said.person))
            .skip_while(|it| it.speaker.is_human())
            .take_while(|it| it.speaker == Speaker::Companion(SentAs::Reply));
        gone.extend(replies.map(|reply| reply.id));
    }
    Ok(Vec::from_iter(gone))
}

/// Whatever is being worded for them in this chat may draw on what has just gone.
pub fn word_afresh(step: &mut Step, contact: &mut Contact) -> Result<()> {
    outreach::break_off(step, contact)?;
    conversation::begin_again(step, contact)
}

/// What others in a group have told of this person. A namesake's own facts stay.
pub fn remove_hearsay(step: &mut Step, scope: Scope, names: &BTreeSet<String>) -> Result<()> {
    let terms = |text: &str| Terms::of(&step.config.search_words, text);
    let first_names = names.iter().filter_map(|name| name.split_whitespace().next());
    let names: BTreeSet<_> = first_names.chain(names.iter().map(String::as_str)).collect();
    let wanted: Vec<_> = names.iter().map(|name| terms(name)).collect();
    // "Will" is a stop word, and has no terms to be found by.
    let names_them = |text: &str| {
        let said = terms(text);
        wanted.iter().any(|name| said.covers(name))
            || names.iter().any(|name| name.eq_ignore_ascii_case(text))
    };
    let (speakers, others): (Vec<_>, Vec<_>) =
        step.store.all::<Entity>(scope)?.into_iter().partition(is_its_speaker);
    let entities: Vec<_> = others.into_iter().filter(|it| it.names().any(names_them)).collect();
    let namesakes: Vec<_> = speakers.iter().filter(|it| names_them(&it.name)).collect();
    let is_them = |id: RecordId| entities.iter().any(|entity| entity.id == id);
    let is_namesakes = |person: Option<PersonId>| namesakes.iter().any(|it| it.person == person);

    let mut facts = step.store.all::<Fact>(scope)?;
    facts.retain(|fact| {
        let in_words = names_them(&fact.sentence) && !is_namesakes(fact.person);
        is_them(fact.subject) || is_them(fact.object) || in_words
    });
    let cited: HashSet<_> = facts.iter().flat_map(|fact| &fact.episodes).collect();
    let mut telling = Vec::new();
    for episode in step.store.scan::<Episode>(scope) {
        let episode = episode?;
        let in_words = !is_namesakes(episode.person) && episode.texts().any(names_them);
        if in_words || cited.contains(&episode.id) {
            telling.push(episode);
        }
    }
    let mut graph = step.graph(scope)?;
    facts.iter().try_for_each(|fact| graph.remove(fact))?;
    entities.iter().for_each(|entity| step.store.remove(entity));
    withhold(step, scope, telling)
}

/// Only the speaker's own entity goes by their id.
pub(super) fn is_its_speaker(entity: &Entity) -> bool {
    entity.person.is_some_and(|person| entity.aliases.contains(&person.to_string()))
}

/// The facts that rest on them stay. So does a reminder, which was asked for.
pub fn withhold(step: &mut Step, scope: Scope, episodes: Vec<Episode>) -> Result<()> {
    forgetting::discard_copies(step, scope, &episodes)?;
    let ids: HashSet<_> = episodes.iter().map(|episode| episode.id).collect();
    for open in step.store.all::<Loop>(scope)? {
        if open.episode.is_some_and(|id| ids.contains(&id)) {
            loops::close(step, &open)?;
        }
    }
    episodes.into_iter().try_for_each(|it| step.store.put(&Episode { withheld: true, ..it }))
}
