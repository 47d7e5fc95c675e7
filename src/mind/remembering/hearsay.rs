//! What others in a group have told of someone who is erased. They are known there only by name.

use std::collections::BTreeSet;

use super::removal;
use crate::{
    chat::{Message, PersonId},
    config::SearchWords,
    language::has_word,
    memory::{Entity, EntityKind, Episode, Fact, RecordId, Scope},
    mind::{
        Ctx, calls,
        contact::{ChatMember, Person},
    },
    store::Result,
};

/// In the groups that they are known to be in, and the one where they `asked`.
pub fn forget_hearsay(cx: &mut Ctx, person: PersonId, asked: Option<&Message>) -> Result<()> {
    let mut names: Vec<_> = asked.iter().map(|it| it.from.name.clone()).collect();
    names.extend(Person::load(cx.store, person)?.map(|person| person.name));
    let entities = cx.store.all_about::<Entity>(person)?;
    let themselves = entities.iter().filter(|it| is_its_speaker(it));
    names.extend(themselves.flat_map(Entity::names).map(str::to_owned));
    let names = Names::new(&cx.config.search_words, &names);

    let mut chats: BTreeSet<_> = asked.iter().map(|it| it.place.chat).collect();
    chats.extend(ChatMember::all_of(cx.store, person)?.into_iter().map(|(tie, _)| tie.chat));
    for chat in chats.into_iter().filter(|chat| !chat.is_dm()) {
        calls::abandon_in(cx, chat.into())?;
        forget_in(cx, chat.into(), &names)?;
    }
    Ok(())
}

fn forget_in(cx: &mut Ctx, scope: Scope, names: &Names) -> Result<()> {
    let (speakers, mut others): (Vec<_>, Vec<_>) =
        cx.store.all::<Entity>(scope)?.into_iter().partition(is_its_speaker);
    // What a namesake says of themselves is their own.
    let namesakes: Vec<_> =
        speakers.iter().filter(|it| names.are_in(&it.name)).map(|it| it.person).collect();
    let mut facts = cx.store.all::<Fact>(scope)?;
    let is_subject = |id: RecordId| facts.iter().any(|fact| fact.subject == id);
    others.retain(|entity| {
        let is_someone = entity.kind == EntityKind::Person || is_subject(entity.id);
        entity
            .names()
            .any(|name| if is_someone { names.are_in(name) } else { names.stand_alone_in(name) })
    });
    let is_them = |id: RecordId| others.iter().any(|entity| entity.id == id);
    facts.retain(|fact| {
        let in_words = names.stand_alone_in(&fact.sentence) && !namesakes.contains(&fact.person);
        is_them(fact.subject) || is_them(fact.object) || in_words
    });

    let mut telling: Vec<_> = facts.iter().flat_map(|fact| fact.episodes.clone()).collect();
    for episode in cx.store.scan::<Episode>(scope) {
        let episode = episode?;
        if !namesakes.contains(&episode.person) && episode.texts().any(|it| names.are_in(it)) {
            telling.push(episode.id);
        }
    }
    let mut graph = cx.graph(scope)?;
    facts.iter().try_for_each(|fact| graph.remove(fact))?;
    others.iter().for_each(|entity| cx.store.remove(entity));
    let telling = removal::with_replies(cx, scope, &telling)?;
    removal::withhold(cx, scope, &telling, |text| names.stand_alone_in(text))
}

/// Only the speaker's own entity goes by their id.
fn is_its_speaker(entity: &Entity) -> bool {
    entity.person.is_some_and(|person| entity.aliases.contains(&person.to_string()))
}

/// Their names, and the first word of each, with a capital.
struct Names<'a> {
    words: &'a SearchWords,
    all: BTreeSet<String>,
}

impl<'a> Names<'a> {
    fn new(words: &'a SearchWords, names: &[String]) -> Self {
        let first_names = names.iter().filter_map(|name| name.split_whitespace().next());
        let capitalised = |name: &str| {
            let mut letters = name.trim().chars();
            Some(String::from_iter(letters.next()?.to_uppercase().chain(letters)))
        };
        Self {
            words,
            all: first_names.chain(names.iter().map(|it| &**it)).filter_map(capitalised).collect(),
        }
    }

    /// In any letter case, unless that makes an everyday word of it, as of "Will".
    fn are_in(&self, text: &str) -> bool {
        let is_everyday = |name: &str| self.words.is_stop_word(&name.to_lowercase());
        self.all
            .iter()
            .any(|name| has_word(text, name) && (!is_everyday(name) || text.contains(name)))
    }

    /// As a name of its own: neither "a good mark" nor "Mark Twain". Deleting needs this much.
    fn stand_alone_in(&self, text: &str) -> bool {
        let goes_on = |rest: &str| {
            rest.starts_with(|c: char| c.is_ascii_alphanumeric())
                || rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        let stands_alone = |name: &String| {
            text.match_indices(name).any(|(at, _)| !goes_on(&text[at + name.len()..]))
        };
        self.all.iter().any(stands_alone)
    }
}
