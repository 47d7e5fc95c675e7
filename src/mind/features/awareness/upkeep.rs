//! Keeping a scope's insights true: new findings go in, and what rests on something erased goes out.

use std::collections::HashSet;

use super::{
    model_fingerprint,
    roster::{self, Post},
    survey::Look,
};
use crate::mind::shared::prelude::*;

/// Puts a monitor's findings in the place of its earlier ones, and journals those that are new.
pub fn take_in(cx: &mut Ctx, watch: &mut Watch, post: &Post, look: Look) -> Result<()> {
    let Look { monitor, findings, .. } = look;
    if findings.is_err() || watch.runs.contains_key(&monitor) {
        watch.runs.entry(monitor.clone()).or_default().failure = findings.clone().err();
    }
    let Ok(findings) = findings else { return Ok(()) };
    let mut earlier: Vec<_> = watch.insights.extract_if(.., |it| it.monitor == monitor).collect();
    earlier.retain(|insight| cx.now < insight.expires);
    for mut finding in findings {
        // Some may have been erased while the monitor ran.
        let stored =
            cx.store.get_each::<Episode>(finding.evidence.iter().map(|&id| (watch.scope, id)))?;
        finding.evidence = stored.iter().map(|it| it.id).collect();
        let Some(first) = finding.evidence.first() else { continue };
        let identity = finding.identity.clone().unwrap_or_else(|| first.to_string());
        let known = earlier.iter().find(|it| {
            (it.finding.pattern, &it.finding.identity) == (finding.pattern, &finding.identity)
        });
        let new = || (InsightId(cx.global.hash(&format!("{monitor} {identity}"))), cx.now);
        let (id, found) = known.map_or_else(new, |known| (known.id, known.found));
        let (monitor, expires) = (monitor.clone(), cx.now + post.charter.lasts);
        let insight = Insight { id, monitor, found, expires, finding };
        if known.is_none() {
            announce(cx, watch, post, &insight)?;
        }
        watch.insights.push(insight);
    }
    Ok(())
}

fn announce(cx: &mut Ctx, watch: &Watch, post: &Post, insight: &Insight) -> Result<()> {
    let (monitor, pattern) = (insight.monitor.clone(), insight.finding.pattern);
    if pattern == Pattern::Drift && post.charter.mode == MonitorMode::On {
        model_fingerprint::alert(cx, watch.scope, insight)?;
    }
    let found = Happening::Insight { monitor, pattern, evidence: insight.evidence() };
    journal::add(cx, Entry::new(cx.now, watch.scope.owner().map(MemberId::dm), found))
}

/// Removes the insights that rest on these episodes, and the low spells that they marked.
pub fn on_erased(cx: &mut Ctx, scope: Scope, gone: &HashSet<EpisodeId>) -> Result<()> {
    let Some(mut watch) = cx.store.get::<Watch>(scope)? else { return Ok(()) };
    watch.insights.retain(|insight| !insight.finding.evidence.iter().any(|id| gone.contains(id)));
    watch.low_spells.retain(|spell| !gone.iter().any(|id| id.time() == spell.start));
    watch.save(cx)
}

pub fn on_settings(cx: &mut Ctx) -> Result<()> {
    *cx.transient_mut() = roster::charters(cx.config);
    model_fingerprint::follow_settings(cx)
}
