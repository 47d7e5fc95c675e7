//! When monitors look: after news, or when something ripens, and never sooner than their period.
//! A scope with neither has no timer.

use super::{roster, survey::Report, upkeep};
use crate::mind::shared::{insights::Run, prelude::*};

/// After the lull, so that extraction has mostly had its turn.
const SETTLE: Duration = Duration::minutes(5);
/// A pass that a restart cut off is made again after this.
const TRY_AGAIN: Duration = Duration::minutes(30);

/// The scope has changed since the monitors were last told.
#[derive(Clone, Serialize, Deserialize)]
struct News {
    scope: Scope,
    due: Time,
}

impl Owned for News {}
record!(News as "news", key: Scope = |it| it.scope, about: |it| it.scope.owner());

pub fn on_news(cx: &mut Ctx, scope: Scope) -> Result<()> {
    if !cx.settings.awareness.enabled || cx.store.get::<News>(scope)?.is_some() {
        return Ok(());
    }
    let due = cx.now + cx.settings.memory.lull + SETTLE;
    cx.store.put(&News { scope, due })?;
    Chore::Watch.by(cx, scope, due)
}

pub fn on_chore(cx: &mut Ctx, scope: Scope) -> Result<()> {
    let (mut watch, now) = (Watch::load(&cx.store, scope)?, cx.now);
    let has_news = cx.store.remove_all::<News>(scope)? > 0;
    let mut posts = roster::posts(cx.config, scope);
    watch.runs.retain(|name, _| posts.iter().any(|post| post.name == name));
    posts.retain(|post| !post.charter.immediate);
    let mut monitors = Vec::new();
    for post in posts {
        let run = watch.runs.entry(post.name.to_owned()).or_default();
        // The clock may have been set back.
        let rested = run.last.min(now) + post.charter.period;
        run.next = run.next.into_iter().chain(has_news.then_some(rested)).min();
        if run.next.is_some_and(|next| next <= now) {
            run.next = Some(now + TRY_AGAIN);
            monitors.push(post.name.to_owned());
        }
    }
    if !monitors.is_empty() {
        cx.act(Action::Survey(Survey { scope, now, monitors }));
    }
    save(cx, &watch)
}

pub fn on_report(cx: &mut Ctx, Report { scope, at, looks }: Report) -> Result<()> {
    // It has been erased meanwhile, or never was.
    if cx.store.get::<ScopeInfo>(scope)?.is_none() {
        return Ok(());
    }
    let (mut watch, posts) = (Watch::load(&cx.store, scope)?, roster::posts(cx.config, scope));
    for look in looks {
        let Some(post) = posts.iter().find(|post| post.name == look.monitor) else { continue };
        let next = look.again.map(|again| again.max(at + post.charter.period));
        watch.runs.insert(look.monitor.clone(), Run { last: at, next, failure: None });
        upkeep::take_in(cx, &mut watch, post, look)?;
    }
    watch.insights.retain(|insight| cx.now < insight.expires);
    save(cx, &watch)
}

fn save(cx: &mut Ctx, watch: &Watch) -> Result<()> {
    watch.save(cx)?;
    let news = cx.store.get::<News>(watch.scope)?.map(|news| news.due);
    match watch.runs.values().filter_map(|run| run.next).chain(news).min() {
        Some(next) => Chore::Watch.at(cx, watch.scope, next),
        None => Chore::Watch.cancel(cx, watch.scope),
    }
}

pub fn on_scope_erased(cx: &mut Ctx, scope: Scope) -> Result<()> {
    cx.store.remove_all::<News>(scope)?;
    Watch::remove(cx, scope)
}
