//! Asking memory what bears on a message, and putting the answer into dated notes.

use crate::chat::excerpt;
use crate::{
    config::Instruction,
    memory::{
        Episode, Fact, Relation, Scope,
        search::{Found, Query},
    },
    mind::{
        Ctx, Priority, budget, contact::Contact, journal::CallPurpose, prompt, usage, voice::Voice,
    },
    store::{Record, Result},
};

/// The latest turns are in the prompt as history.
const IN_HISTORY: usize = 10;
const MOST_FACTS: usize = 8;
const MOST_EPISODES: usize = 3;
/// Of the best episode's score, what another needs to be worth the model's attention.
const RELEVANT: f32 = 0.6;
const QUERY_CHARACTERS: usize = 2000;
const QUOTED_CHARACTERS: usize = 240;

/// A search that the mind asks for.
#[derive(Debug)]
pub struct Recall {
    pub query: Query,
    /// To be embedded for the query first. The call has been paid for.
    pub embed: Option<String>,
}

impl Recall {
    /// At a cap it goes by keyword alone.
    pub fn of(cx: &mut Ctx, query: Query) -> Result<Self> {
        let text = super::embedding::shortened(&query.text);
        let wanted = cx.settings.model.embeddings.is_some() && !text.is_empty();
        if !wanted || budget::spend_overall(cx, Priority::Reply)?.is_some() {
            return Ok(Self { query, embed: None });
        }
        usage::note_call(cx, None, CallPurpose::Embedding, prompt::tokens(&text))?;
        Ok(Self { query, embed: Some(text) })
    }
}

/// `None` if the chat holds nothing that the prompt would not.
pub fn for_reply(cx: &mut Ctx, contact: &Contact, said: &[Episode]) -> Result<Option<Recall>> {
    let scope = Scope::from(contact.id.chat);
    let shown = prompt::latest(cx, contact, IN_HISTORY)?;
    let except: Vec<_> = shown.iter().chain(said).map(|episode| episode.id).collect();
    let first = cx.store.scan::<Episode>(scope).take(except.len() + 1);
    let nothing_else = first.collect::<Result<Vec<_>>>()?.iter().all(|it| except.contains(&it.id));
    if nothing_else && cx.store.scan::<Fact>(scope).next().is_none() {
        return Ok(None);
    }
    let text = said.iter().rev().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
    let query = Query::new(scope, excerpt(&text, QUERY_CHARACTERS), MOST_FACTS);
    Recall::of(cx, Query { except, with_basics: true, ..query }).map(Some)
}

/// What was erased while the search ran is left out.
pub fn notes(cx: &Ctx, voice: Voice, found: &Found) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (fact, _) in &found.facts {
        notes.extend(cx.store.get::<Fact>(fact.key())?.map(|fact| describe(voice, &fact)));
    }
    let best = found.episodes.first().map_or(0.0, |(_, score)| *score);
    let relevant = found.episodes.iter().take_while(|(_, score)| *score >= RELEVANT * best);
    for (episode, _) in relevant.take(MOST_EPISODES) {
        let episode = cx.store.get::<Episode>(episode.key())?;
        let Some(episode) = episode.filter(Episode::may_be_shown) else { continue };
        notes.push(voice.instruct(Instruction::Recalled {
            speaker: episode.speaker.name(),
            text: &excerpt(&episode.text, QUOTED_CHARACTERS),
            when: &voice.moment(episode.at),
        }));
    }
    Ok(notes)
}

fn describe(voice: Voice, fact: &Fact) -> String {
    let ended = fact.invalid_at.filter(|&end| end <= voice.now).map(|end| voice.date(end));
    voice.instruct(Instruction::Fact {
        sentence: &fact.sentence,
        since: fact.valid_at.map(|from| voice.date(from)).as_deref(),
        until: ended.as_deref(),
        passing: fact.relation == Relation::Intends,
    })
}
