//! What awareness keeps for one scope: its insights, and what has become of earlier ones.

pub use crate::chat::InsightId;
use crate::chat::excerpt;
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ops::Range,
};

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    monitor::{Finding, Post},
    schedule::News,
    survey::Look,
    voicing,
};
use crate::{
    chat::{Language, PersonId, Time},
    config::{Config, MonitorMode, Particulars, Pattern, Usage},
    memory::{Episode, EpisodeId, Scope},
    mind::{
        Ctx, MemberId,
        journal::{self, Happening},
        outreach::Evidence,
    },
    store::{Record, Result, Store},
};

const SPELLS_KEPT: usize = 5;
/// Marks this close together are of one spell.
const SPELL_GAP: Duration = Duration::days(3);
const QUOTED_CHARACTERS: usize = 90;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Insight {
    pub id: InsightId,
    pub monitor: String,
    pub found: Time,
    pub expires: Time,
    pub finding: Finding,
}

impl Insight {
    /// `None` if its pattern is not put to that use.
    pub fn words(
        &self,
        config: &Config,
        language: Language,
        usage: Usage,
        quote: &str,
    ) -> Option<String> {
        let Finding { pattern, subject, count, details, .. } = &self.finding;
        let quote = &excerpt(quote, QUOTED_CHARACTERS).replace(['“', '”'], "'");
        let particulars = Particulars { subject, quote, count: *count, details };
        config.awareness_words.say(language, *pattern, usage, particulars)
    }

    pub fn quoted(&self, store: &Store, scope: Scope) -> Result<Option<Episode>> {
        self.finding.evidence.first().map_or(Ok(None), |&id| store.get((scope, id)))
    }

    pub fn evidence(&self) -> Vec<Evidence> {
        self.finding.evidence.iter().copied().map(Evidence::Episode).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub scope: Scope,
    pub insights: Vec<Insight>,
    /// By the monitor's name, as are those below.
    pub runs: BTreeMap<String, Run>,
    pub last_raised: BTreeMap<String, Time>,
    pub waved_off: BTreeSet<String>,
    pub raised: BTreeSet<InsightId>,
    /// The oldest first.
    pub low_spells: Vec<Range<Time>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub last: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Record for Watch {
    const KIND: &'static str = "watch";
    type Key = Scope;

    fn key(&self) -> Scope {
        self.scope
    }

    fn about(&self) -> Option<PersonId> {
        self.scope.owner()
    }
}

impl Watch {
    pub fn load(store: &Store, scope: Scope) -> Result<Self> {
        let (insights, runs, last_raised, waved_off, raised, low_spells) = Default::default();
        let blank = Self { scope, insights, runs, last_raised, waved_off, raised, low_spells };
        Ok(store.get(scope)?.unwrap_or(blank))
    }

    /// Puts a monitor's findings in the place of its earlier ones, and journals those that are new.
    pub(super) fn take_in(&mut self, cx: &mut Ctx, post: &Post, look: Look) -> Result<()> {
        let Look { monitor, findings, .. } = look;
        if findings.is_err() || self.runs.contains_key(&monitor) {
            self.runs.entry(monitor.clone()).or_default().failure = findings.clone().err();
        }
        let Ok(findings) = findings else { return Ok(()) };
        let mut earlier: Vec<_> =
            self.insights.extract_if(.., |it| it.monitor == monitor).collect();
        earlier.retain(|insight| cx.now < insight.expires);
        for mut finding in findings {
            // Some may have been erased while the monitor ran.
            let stored =
                finding.evidence.iter().map(|&id| cx.store.get::<Episode>((self.scope, id)));
            let stored = stored.filter_map(Result::transpose);
            finding.evidence = stored.map(|it| Ok(it?.id)).collect::<Result<_>>()?;
            let Some(first) = finding.evidence.first() else { continue };
            let identity = finding.identity.clone().unwrap_or_else(|| first.to_string());
            let known = earlier.iter().find(|it| {
                (it.finding.pattern, &it.finding.identity) == (finding.pattern, &finding.identity)
            });
            let new = || (InsightId(cx.world.hash(&format!("{monitor} {identity}"))), cx.now);
            let (id, found) = known.map_or_else(new, |known| (known.id, known.found));
            let (monitor, expires) = (monitor.clone(), cx.now + post.charter.lasts);
            let insight = Insight { id, monitor, found, expires, finding };
            if known.is_none() {
                self.announce(cx, post, &insight)?;
            }
            self.insights.push(insight);
        }
        Ok(())
    }

    fn announce(&self, cx: &mut Ctx, post: &Post, insight: &Insight) -> Result<()> {
        let (monitor, pattern) = (insight.monitor.clone(), insight.finding.pattern);
        if pattern == Pattern::Drift && post.charter.mode == MonitorMode::On {
            voicing::alert(cx, self.scope, insight)?;
        }
        let tie = self.scope.owner().map(MemberId::dm);
        journal::write(
            cx,
            tie,
            Happening::Insight { monitor, pattern, evidence: insight.evidence() },
        )
    }

    pub fn mark_low_spell(&mut self, mut new: Range<Time>) {
        let adjoins = |it: &mut Range<Time>| {
            it.start - new.end <= SPELL_GAP && new.start - it.end <= SPELL_GAP
        };
        for joined in self.low_spells.extract_if(.., adjoins).collect::<Vec<_>>() {
            new = joined.start.min(new.start)..joined.end.max(new.end);
        }
        self.low_spells.push(new);
        self.low_spells.sort_by_key(|spell| spell.start);
        self.low_spells.drain(..self.low_spells.len().saturating_sub(SPELLS_KEPT));
    }
}

/// Removes the insights that rest on these episodes, and the low spells that they marked.
pub fn forget(store: &mut Store, scope: Scope, gone: &HashSet<EpisodeId>) -> Result<()> {
    let Some(mut watch) = store.get::<Watch>(scope)? else { return Ok(()) };
    watch.insights.retain(|insight| !insight.finding.evidence.iter().any(|id| gone.contains(id)));
    watch.low_spells.retain(|spell| !gone.iter().any(|id| id.time() == spell.start));
    store.put(&watch)
}

pub fn erase(store: &mut Store, scope: Scope) -> Result<()> {
    store.remove_all::<News>(scope)?;
    store.remove_all::<Watch>(scope).map(drop)
}
