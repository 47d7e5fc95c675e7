//! Embedding a scope's episodes in the background, a batch to a call.

use crate::{
    memory::{Vector, search::News},
    mind::{kernel::provider::EmbeddingHealth, shared::prelude::*},
};

const BATCH: usize = 64;
const FEW: usize = 8;
/// Episodes that one step may look at for those that lack a vector.
const LOOKED_AT: usize = 1024;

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

fn text_of(cx: &Ctx, episode: &Episode) -> String {
    recall::for_embedding(&episode.as_passage(&cx.settings.persona.name))
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Embed {
    Embedding(Embedded),
}

impl Owned for Vector {}

pub fn on_kept(cx: &mut Ctx, episode: &Episode) -> Result<()> {
    if cx.settings.embedder_name().is_none() {
        return Ok(());
    }
    let Some(info) = cx.store.get::<ScopeInfo>(episode.scope)? else { return Ok(()) };
    let from = info.unembedded_from.into_iter().chain([episode.id]).min();
    history::mark_unembedded(cx, info, from)?;
    // Until the lull, a chat's latest turns are in the prompt anyway.
    let wait = if episode.is_live() { cx.settings.memory.lull } else { GATHER };
    Chore::Embed.by(cx, episode.scope, cx.now + wait)
}

pub fn on_change(cx: &mut Ctx, info: ScopeInfo, changes: Changes) -> Result<()> {
    if !changes.embeddings {
        return Ok(());
    }
    Chore::Embed.at(cx, info.scope, cx.now)?;
    history::mark_unembedded(cx, info, Some(EpisodeId::default()))
}

pub fn on_cut_off(cx: &mut Ctx, Embed::Embedding(batch): Embed, (): ()) -> Result<()> {
    Chore::Embed.at(cx, batch.scope, cx.now)
}

pub fn on_chore(cx: &mut Ctx, scope: Scope) -> Result<()> {
    let Some(model) = cx.settings.embedder_name() else { return Ok(()) };
    let Some(info) = cx.store.get::<ScopeInfo>(scope)? else { return Ok(()) };
    let Some(from) = info.unembedded_from else { return Ok(()) };
    if calls::is_under_way(cx, scope, CallPurpose::Embedding)? {
        return Ok(());
    }
    let EmbeddingHealth { most_texts, failed, .. } = cx.global.provider.embeddings;
    if let Some(at) = failed.filter(|&at| (at..at + TRY_AGAIN).contains(&cx.now)) {
        return Chore::Embed.at(cx, scope, at + TRY_AGAIN);
    }
    let (mut episodes, mut texts, mut first_lacking) = (Vec::new(), Vec::new(), None);
    for (looked_at, episode) in cx.store.scan_from::<Episode>(scope, from).enumerate() {
        let episode = episode?;
        if texts.len() == most_texts.unwrap_or(BATCH) || looked_at == LOOKED_AT {
            first_lacking.get_or_insert(episode.id);
            break;
        }
        let text = text_of(cx, &episode);
        let known = cx.store.get::<Vector>((scope, episode.id))?;
        // What a busy group says among itself would cost a call every few minutes.
        if episode.may_be_shown()
            && !episode.overheard
            && !text.is_empty()
            && known.is_none_or(|vector| vector.model != model)
        {
            first_lacking.get_or_insert(episode.id);
            episodes.push((episode.id, cx.global.hash(&text)));
            texts.push(text);
        }
    }
    history::mark_unembedded(cx, info, first_lacking)?;
    if texts.is_empty() {
        return first_lacking.map_or(Ok(()), |_| Chore::Embed.at(cx, scope, cx.now));
    }
    if budget::spend_on_embedding(cx, scope, Priority::Background)?.is_some() {
        return Chore::Embed.at(cx, scope, cx.now + TRY_AGAIN);
    }
    let job = Embed::Embedding(Embedded { scope, model, episodes });
    let cost = (CallPurpose::Embedding, texts.iter().map(|text| tokens(text)).sum());
    let call = calls::begin(cx, Asker::Scope(scope), Some(cost), job)?;
    cx.act(Action::Embed { call, texts });
    Ok(())
}

pub fn on_embedded(
    cx: &mut Ctx,
    Embed::Embedding(batch): Embed,
    answer: ModelResult<Embeddings>,
) -> Result<()> {
    let embeddings = match answer {
        Ok(embeddings) => embeddings.vectors,
        Err(failure) => return failed(cx, &batch, &failure),
    };
    cx.global.provider.embeddings.has_worked = true;
    let Embedded { scope, model, episodes } = batch;
    for ((id, sent), embedding) in episodes.into_iter().zip(embeddings) {
        if let Some(episode) = cx.store.get::<Episode>((scope, id))?
            && cx.global.hash(&text_of(cx, &episode)) == sent
        {
            let (person, model) = (episode.person, model.clone());
            cx.store.put(&Vector { scope, episode: id, person, model, embedding })?;
            cx.act(Action::Reindex(scope, News::Vector(id)));
        }
    }
    Chore::Embed.at(cx, scope, cx.now)
}

/// Halving finds the size that the provider takes, or else the one text that it does not.
fn failed(cx: &mut Ctx, batch: &Embedded, failure: &ModelFailure) -> Result<()> {
    use ModelFailure::*;
    provider::note_failed_embedding(cx, failure);
    let health = &mut cx.global.provider.embeddings;
    match (failure, &batch.episodes[..]) {
        // It may be slow, or not there at all.
        (TimedOut, several) if several.len() > FEW => {
            (health.most_texts, health.failed) = (Some(several.len() / 2), Some(cx.now));
        }
        (TooLarge(_) | Objected(_) | Refused(_), several @ [_, _, ..]) => {
            health.most_texts = Some(several.len() / 2);
        }
        (TooLarge(_) | Objected(_) | Refused(_), &[(id, _)])
            if health.has_worked || !matches!(failure, Refused(_)) =>
        {
            health.most_texts = None;
            pass_over(cx, batch.scope, id)?;
        }
        _ => health.failed = Some(cx.now),
    }
    Chore::Embed.at(cx, batch.scope, cx.now)
}

/// It is still found by its words.
fn pass_over(cx: &mut Ctx, scope: Scope, id: EpisodeId) -> Result<()> {
    let info = cx.store.get::<ScopeInfo>(scope)?.filter(|it| it.unembedded_from == Some(id));
    info.map_or(Ok(()), |it| history::mark_unembedded(cx, it, Some(id.next())))
}
