//! What is still open in a scope.

use std::cmp::Reverse;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, episodes::public_id, page::Page};
use crate::{
    chat::Time,
    memory::{FollowUp, FollowUpKind},
    mind::views::has_faded,
    web::fault::Fault,
};

#[derive(Deserialize)]
pub struct WhichLoops {
    group_id: String,
    limit: Option<usize>,
    offset: Option<usize>,
}

pub async fn list(caller: Caller, which: WhichLoops) -> Result<Value, Fault> {
    let page = Page::new(which.limit, which.offset)?;
    let (scope, now) = (caller.scope(which.group_id).await?, caller.bot.now());
    let is_open = move |it: &FollowUp| kind_and_due(it).is_some() && !has_faded(it, now);
    let mut loops = caller.bot.read(move |store| store.all_that(scope, is_open)).await?;
    loops.sort_by_key(|it| Reverse((it.opened, it.id)));
    Ok(page.of("loops", &loops, |it| describe(it, now)))
}

/// `None` for what is settled, seems to be off, or is not to be brought up.
fn kind_and_due(open: &FollowUp) -> Option<(&'static str, Option<Time>)> {
    match &open.kind {
        FollowUpKind::Thread { .. } => Some(("thread", None)),
        FollowUpKind::Plan { starts, doubted: false, .. } => Some(("plan", Some(*starts))),
        FollowUpKind::Matter(matter) => Some((matter.kind.into(), matter.due)),
        FollowUpKind::Promise(promise) => Some(("reminder", Some(promise.due))),
        FollowUpKind::Plan { .. }
        | FollowUpKind::Kept { .. }
        | FollowUpKind::Rung { .. }
        | FollowUpKind::Dropped { .. } => None,
    }
}

fn describe(open: &FollowUp, now: Time) -> Value {
    let (kind, due) = kind_and_due(open).unzip();
    let episodes = match &open.kind {
        FollowUpKind::Matter(matter) => &matter.mentions,
        _ => open.episode.as_slice(),
    };
    json!({
        "id": open.id.to_string(),
        "kind": kind,
        "text": open.words(),
        "opened_at": open.opened,
        "due_at": due.flatten(),
        "paused_until": open.paused_until.filter(|_| open.is_paused_at(now)),
        "episodes": Vec::from_iter(episodes.iter().map(|&id| public_id(open.scope, id))),
    })
}
