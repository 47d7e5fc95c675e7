//! Embedding a scope's episodes in the background, a batch to a call.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::Chore;
use crate::{
    chat::ModelFailure,
    memory::{Embedding, Episode, EpisodeId, Scope, Shelf, Vector, search::News},
    mind::{
        Action, Priority, Step, budget,
        calls::{self, Job},
        prompt::tokens,
        voice::excerpt,
    },
    store::Result,
};

const BATCH: usize = 64;
/// Episodes that one step may look at for those that lack a vector.
const LOOKED_AT: usize = 1024;
/// Small embedding models refuse more than 512 tokens, and a token has at least a byte.
const MOST_BYTES: usize = 480;
/// Episodes that are brought together are embedded together.
const GATHER: Duration = Duration::seconds(1);
const TRY_AGAIN: Duration = Duration::minutes(15);

/// The episodes in one call.
#[derive(Clone, Serialize, Deserialize)]
pub struct Embedded {
    pub scope: Scope,
    model: String,
    /// Each with a hash of the text that was sent, since it may be edited meanwhile.
    episodes: Vec<(EpisodeId, u64)>,
}

pub fn shortened(text: &str) -> String {
    let line = excerpt(text, MOST_BYTES);
    line[..line.floor_char_boundary(MOST_BYTES)].to_owned()
}

fn text_of(step: &Step, episode: &Episode) -> String {
    match episode.speaker.name().unwrap_or(&step.settings.persona.name) {
        "" => shortened(&episode.text),
        name => shortened(&format!("{name}: {}", episode.text)),
    }
}

pub(super) fn enqueue(step: &mut Step, shelf: &mut Shelf, episode: &Episode) -> Result<()> {
    if step.settings.model.embeddings.is_none() {
        return Ok(());
    }
    shelf.unembedded_from = shelf.unembedded_from.into_iter().chain([episode.id]).min();
    // Until the lull, a chat's latest turns are in the prompt anyway.
    let wait = if episode.is_live() { step.settings.memory.lull } else { GATHER };
    Chore::Embed.by(step, shelf.scope, step.now + wait)
}

pub(super) fn ask(step: &mut Step, scope: Scope) -> Result<()> {
    let Some(model) = step.settings.model.embeddings.clone() else { return Ok(()) };
    let Some(mut shelf) = step.store.get::<Shelf>(scope)? else { return Ok(()) };
    let Some(from) = shelf.unembedded_from.take() else { return Ok(()) };
    if calls::is_under_way(step, scope, |job| matches!(job, Job::Embedding(_)))? {
        return Ok(());
    }
    let (mut episodes, mut texts) = (Vec::new(), Vec::new());
    for (looked_at, episode) in step.store.scan_from::<Episode>(scope, from).enumerate() {
        let episode = episode?;
        if texts.len() == BATCH || looked_at == LOOKED_AT {
            shelf.unembedded_from.get_or_insert(episode.id);
            break;
        }
        let text = text_of(step, &episode);
        let known = step.store.get::<Vector>((scope, episode.id))?;
        if episode.may_be_shown()
            && !text.is_empty()
            && known.is_none_or(|vector| vector.model != model)
        {
            shelf.unembedded_from.get_or_insert(episode.id);
            episodes.push((episode.id, step.world.hash(&text)));
            texts.push(text);
        }
    }
    step.store.put(&shelf)?;
    if texts.is_empty() {
        return shelf.unembedded_from.map_or(Ok(()), |_| Chore::Embed.at(step, scope, step.now));
    }
    if budget::spend_overall(step, Priority::Background)?.is_some() {
        return Chore::Embed.at(step, scope, step.now + TRY_AGAIN);
    }
    let job = Job::Embedding(Embedded { scope, model, episodes });
    let call = calls::begin(step, None, job, texts.iter().map(|text| tokens(text)).sum())?;
    step.act(Action::Embed { call, texts });
    Ok(())
}

pub fn answered(
    step: &mut Step,
    Embedded { scope, model, episodes }: Embedded,
    answer: Result<Vec<Embedding>, ModelFailure>,
) -> Result<()> {
    let Ok(embeddings) = answer else { return Chore::Embed.at(step, scope, step.now + TRY_AGAIN) };
    for ((id, sent), embedding) in episodes.into_iter().zip(embeddings) {
        if let Some(episode) = step.store.get::<Episode>((scope, id))?
            && step.world.hash(&text_of(step, &episode)) == sent
        {
            let (person, model) = (episode.person, model.clone());
            step.store.put(&Vector { scope, episode: id, person, model, embedding })?;
            step.act(Action::Reindex(scope, News::Vector(id)));
        }
    }
    Chore::Embed.at(step, scope, step.now)
}
