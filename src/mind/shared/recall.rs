//! Asking memory what bears on a message, and putting the answer into dated notes.

use super::channels;
use super::{identity::Contact, prompt};
use crate::{
    memory::search::Query,
    mind::kernel::{
        Recall,
        prelude::*,
        usage::{self, Heading},
    },
};

/// The latest turns are in the prompt as history.
const IN_HISTORY: usize = 10;
const MOST_FACTS: usize = 8;
const MOST_EPISODES: usize = 3;
/// Of the best score, what another needs to be worth the model's attention.
const RELEVANT: f32 = 0.6;
/// Small embedding models refuse more than 512 tokens, and a token has at least a byte.
const MOST_BYTES: usize = 480;
const QUERY_CHARACTERS: usize = 2000;
const QUOTED_CHARACTERS: usize = 240;

/// Pays for the query's embedding, if there is to be one. At a cap it goes by keyword alone.
pub fn prepare(cx: &mut Ctx, query: Query) -> Result<Recall> {
    let text = for_embedding(&query.text);
    let wanted = cx.settings.embedder_name().is_some() && !text.is_empty();
    if !wanted || budget::spend_on_embedding(cx, query.scope, Priority::Reply)?.is_some() {
        return Ok(Recall { query, embed: None });
    }
    usage::note_call(cx, None, Heading::of_nobody(cx, CallPurpose::Embedding), Bill::default())?;
    Ok(Recall { query, embed: Some(text) })
}

/// What the query's embedding came to.
pub fn book(cx: &mut Ctx, bill: Bill) -> Result<()> {
    usage::correct(cx, Heading::of_nobody(cx, CallPurpose::Embedding), Bill::default(), bill)
}

pub fn for_embedding(text: &str) -> String {
    let line = excerpt(text, MOST_BYTES);
    line[..line.floor_char_boundary(MOST_BYTES)].to_owned()
}

/// `None` if the chat holds nothing that the prompt would not.
pub fn for_reply(cx: &mut Ctx, contact: &Contact, said: &[Episode]) -> Result<Option<Recall>> {
    let scope = contact.id.scope();
    let shown = prompt::latest(cx, contact, IN_HISTORY)?;
    let except: Vec<_> = shown.iter().chain(said).map(|episode| episode.id).collect();
    let first = cx.store.scan::<Episode>(scope).take(except.len() + 1);
    let nothing_else = first.collect::<Result<Vec<_>>>()?.iter().all(|it| except.contains(&it.id));
    let is_in_server = matches!(scope, Scope::Server(_));
    let earlier =
        channels::earlier_scope(&cx.store, contact.place().chat)?.filter(|_| is_in_server);
    if nothing_else && earlier.is_none() && cx.store.scan::<Fact>(scope).next().is_none() {
        return Ok(None);
    }
    let text = said.iter().rev().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
    let query = Query::new(scope, excerpt(&text, QUERY_CHARACTERS), MOST_FACTS);
    prepare(cx, Query { except, earlier, with_basics: contact.id.chat.is_dm(), ..query }).map(Some)
}

/// What was erased while the search ran is left out.
pub fn notes(cx: &Ctx, voice: Voice, found: &Found) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (fact, _) in &found.facts {
        notes.extend(cx.store.get::<Fact>(fact.key())?.map(|fact| describe(voice, &fact)));
    }
    for episode in relevant(&found.episodes).take(MOST_EPISODES) {
        let episode = cx.store.get::<Episode>(episode.key())?;
        let Some(episode) = episode.filter(Episode::may_be_shown) else { continue };
        notes.push(quote(voice, &episode));
    }
    Ok(notes)
}

pub fn relevant<R>(found: &[(R, f32)]) -> impl Iterator<Item = &R> {
    let best = found.first().map_or(0.0, |(_, score)| *score);
    found.iter().take_while(move |(_, score)| *score >= RELEVANT * best).map(|(it, _)| it)
}

pub fn quote(voice: Voice, episode: &Episode) -> String {
    voice.instruct(Instruction::Recalled {
        speaker: episode.speaker.name(),
        text: &excerpt(&episode.text, QUOTED_CHARACTERS),
        photo: episode.photo_line(),
        when: &voice.moment(episode.at),
    })
}

pub fn describe(voice: Voice, fact: &Fact) -> String {
    let ended = fact.invalid_at.filter(|&end| end <= voice.now).map(|end| voice.date(end));
    voice.instruct(Instruction::Fact {
        sentence: &fact.sentence,
        since: fact.valid_at.map(|from| voice.date(from)).as_deref(),
        until: ended.as_deref(),
        passing: matches!(fact.relation, Relation::Intends | Relation::ForNow),
    })
}
