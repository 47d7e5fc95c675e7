//! Adding, showing and erasing one episode.

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Caller;
use crate::{
    import::plain::{self, PlainEpisode},
    memory::{Episode, EpisodeId, Scope, ScopeInfo},
    mind::admin::{self, Bring, Outcome},
    runtime::Handle,
    web::fault::Fault,
};

#[derive(Deserialize)]
pub struct WhichEpisode {
    id: String,
}

pub async fn add(caller: Caller, episode: PlainEpisode) -> Result<Value, Fault> {
    caller.may_write()?;
    let group_id = episode.group_id.clone().unwrap_or_default();
    plain::check_group_id(&group_id).map_err(Fault::bad_request)?;
    // The step finds the scope for itself, so the operator's episodes are spared this read.
    if caller.grant.is_some() {
        caller.scope(group_id.clone()).await?;
    }
    let episodes = vec![episode.checked().map_err(Fault::bad_request)?];
    let bring = Bring { group_id, episodes, extract: true };
    let brought = caller.bot.request(move |cx| admin::bring(cx, bring)).await?;
    let refused = |reason| Err(Fault::new(StatusCode::UNPROCESSABLE_ENTITY, reason));
    match brought.outcomes[..] {
        [Outcome::Added(id) | Outcome::Known(id)] => {
            let id = public_id(brought.scope, id);
            Ok(json!({"id": id, "episode_id": id}))
        }
        [Outcome::Erased] => {
            refused("at: this person has removed it, or erased their past up to a later time")
        }
        [Outcome::Expired] => refused("at: it is older than memory.retention"),
        _ => refused("at: it must lie between 1970 and a day from now"),
    }
}

pub async fn show(caller: Caller, which: WhichEpisode) -> Result<Value, Fault> {
    let (scope, id) = locate(&caller, which).await?;
    let read = caller.bot.read(move |store| {
        Ok(store.get::<Episode>((scope, id))?.zip(store.get::<ScopeInfo>(scope)?))
    });
    let (episode, info) = read.await?.ok_or_else(missing)?;
    let mut shown = describe(&caller.bot, &episode);
    shown["group_id"] = info.name.into();
    Ok(shown)
}

pub async fn erase(caller: Caller, which: WhichEpisode) -> Result<Value, Fault> {
    caller.may_write()?;
    let (scope, id) = locate(&caller, which).await?;
    match caller.bot.request(move |cx| admin::erase_episode(cx, scope, id)).await? {
        true => Ok(json!({"erased": 1})),
        false => Err(missing()),
    }
}

/// It holds the scope, because an episode's own id is unique only there.
pub(super) fn public_id(scope: Scope, id: EpisodeId) -> String {
    format!("{scope}.{id}").replace(':', "_")
}

/// One that is out of the caller's reach looks like one that is not there.
async fn locate(caller: &Caller, which: WhichEpisode) -> Result<(Scope, EpisodeId), Fault> {
    let id = which.id.replace('_', ":");
    let parts = id.split_once('.').and_then(|(scope, id)| scope.parse().ok().zip(id.parse().ok()));
    let (scope, id) = parts.ok_or_else(missing)?;
    caller.reaches(scope).await?.then_some((scope, EpisodeId(id))).ok_or_else(missing)
}

fn missing() -> Fault {
    Fault::new(StatusCode::NOT_FOUND, "id: there is no such episode")
}

pub(super) fn describe(bot: &Handle, episode: &Episode) -> Value {
    let (config, brought) = (bot.config(), episode.brought.as_deref());
    json!({
        "id": public_id(episode.scope, episode.id),
        "name": brought.map_or("", |it| &it.name),
        "episode_body": episode.text,
        "at": episode.at,
        "speaker": episode.speaker.name().unwrap_or(&config.settings.persona.name),
        "source": brought.map_or("chat", |it| &it.source),
        "source_description": brought.map_or("", |it| &it.source_description),
        "paused_until": brought.and_then(|it| it.paused_until),
    })
}
