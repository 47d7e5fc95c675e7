//! What is kept for one scope: its insights, and what has become of earlier ones.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::finding::Finding;
use crate::{
    config::{Particulars, Usage},
    mind::kernel::prelude::*,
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

record!(Watch as "watch", key: Scope = |it| it.scope, about: |it| it.scope.owner());

impl Watch {
    pub fn load(store: &Store, scope: Scope) -> Result<Self> {
        let (insights, runs, last_raised, waved_off, raised, low_spells) = Default::default();
        let blank = Self { scope, insights, runs, last_raised, waved_off, raised, low_spells };
        Ok(store.get(scope)?.unwrap_or(blank))
    }

    pub fn save(&self, cx: &mut Ctx) -> Result<()> {
        cx.store.shared().put(self)
    }

    pub fn remove(cx: &mut Ctx, scope: Scope) -> Result<()> {
        cx.store.shared().remove_all::<Self>(scope).map(drop)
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
