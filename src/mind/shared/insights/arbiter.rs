//! The arbiter: which of a scope's insights may be brought up now, and why the others may not.

use std::collections::BTreeMap;

use super::{
    finding::{Charter, Finding},
    watch::{Insight, Watch},
};
use crate::{config::Usage, mind::kernel::prelude::*};

const BETWEEN_REMARKS: Duration = Duration::days(1);
const WORTH_RAISING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// One of the best, to be raised at the next fitting moment.
    Offered,
    /// It shapes replies, and is never spoken of.
    Shaping,
    /// A stronger one says much the same.
    Merged,
    /// Others come first, or it is too soon after the last.
    Waiting,
    /// Too weak to be worth a word.
    Slight,
    Raised,
    WavedOff,
    /// Its monitor only records.
    Recorded,
}

/// Of the monitors that are on, by name.
#[derive(Default)]
pub struct Charters(pub BTreeMap<String, Charter>);

pub struct Judged {
    pub insight: Insight,
    pub standing: Standing,
    pub charter: Charter,
}

/// The insights that still hold, the strongest first.
pub fn judge(
    store: &Store,
    config: &Config,
    charters: &Charters,
    watch: &Watch,
    now: Time,
) -> Result<Vec<Judged>> {
    let mut current = Vec::new();
    for insight in watch.insights.iter().filter(|insight| now < insight.expires) {
        let Some(&charter) = charters.0.get(&insight.monitor) else { continue };
        if is_open(store, watch.scope, &insight.finding, now)? {
            current.push((insight.clone(), charter));
        }
    }
    current.sort_by(|(a, _), (b, _)| b.finding.strength.total_cmp(&a.finding.strength));
    let backing_off = current.iter().any(|(insight, charter)| {
        insight.finding.pattern == Pattern::Friction && charter.mode == MonitorMode::On
    });
    let too_soon = watch.last_raised.values().any(|&at| now - at < BETWEEN_REMARKS);
    let mut room = if backing_off || too_soon { 0 } else { config.settings.awareness.offered };

    let mut judged = Vec::<Judged>::new();
    for (insight, charter) in current {
        let is_resting =
            watch.last_raised.get(&insight.monitor).is_some_and(|&at| now - at < charter.rest);
        let is_merged = judged
            .iter()
            .any(|it| it.standing == Standing::Offered && is_alike(config, &it.insight, &insight));
        let reasons = [
            (charter.mode == MonitorMode::Record, Standing::Recorded),
            (!config.awareness_words.has(insight.finding.pattern, Usage::Ask), Standing::Shaping),
            (watch.waved_off.contains(&insight.monitor), Standing::WavedOff),
            (watch.raised.contains(&insight.id), Standing::Raised),
            (insight.finding.strength < WORTH_RAISING, Standing::Slight),
            (is_merged, Standing::Merged),
            (is_resting || room == 0, Standing::Waiting),
        ];
        let standing = reasons.into_iter().find_map(|(holds, standing)| holds.then_some(standing));
        room -= usize::from(standing.is_none());
        judged.push(Judged { insight, standing: standing.unwrap_or(Standing::Offered), charter });
    }
    Ok(judged)
}

fn is_open(store: &Store, scope: Scope, finding: &Finding, now: Time) -> Result<bool> {
    let Some(id) = finding.closes else { return Ok(true) };
    Ok(store
        .get::<FollowUp>((scope, scope.owner(), id))?
        .is_some_and(|open| !open.is_paused_at(now)))
}

/// They rest on the same message, or one's subject holds the other's.
pub fn is_alike(config: &Config, a: &Insight, b: &Insight) -> bool {
    let [ours, theirs] = [a, b].map(|it| Terms::of(&config.search_words, &it.finding.subject));
    a.finding.evidence.iter().any(|id| b.finding.evidence.contains(id))
        || ours.covers(&theirs)
        || theirs.covers(&ours)
}

pub struct Listed {
    pub insight: Insight,
    pub standing: Standing,
    /// In a sentence.
    pub summary: String,
    /// What its first evidence says.
    pub quote: String,
}

/// A scope's current insights, as of the monitors' last looks, the strongest first.
pub fn list(
    store: &Store,
    config: &Config,
    charters: &Charters,
    language: Language,
    scope: Scope,
    now: Time,
) -> Result<Vec<Listed>> {
    let list = |Judged { insight, standing, .. }| {
        let quote = insight.quoted(store, scope)?.map(|episode| episode.text).unwrap_or_default();
        let summary = insight.words(config, language, Usage::Finding, &quote);
        Ok(Listed { insight, standing, summary: summary.unwrap_or_default(), quote })
    };
    judge(store, config, charters, &Watch::load(store, scope)?, now)?
        .into_iter()
        .map(list)
        .collect()
}
