//! What the web side may have awareness do.

use std::{collections::BTreeMap, ops::Range};

use super::{roster, schedule, survey::Report};
use crate::mind::shared::{insights::Listed, prelude::*};

pub struct Overview {
    pub insights: Vec<Listed>,
    pub low_spells: Vec<Range<Time>>,
    /// The monitors whose last look failed, and why.
    pub failures: BTreeMap<String, String>,
}

impl Overview {
    /// As of the monitors' last looks.
    pub fn of(
        store: &Store,
        config: &Config,
        language: Language,
        scope: Scope,
        now: Time,
    ) -> Result<Self> {
        let Watch { runs, low_spells, .. } = Watch::load(store, scope)?;
        let failures = runs.into_iter().filter_map(|(name, run)| Some((name, run.failure?)));
        let insights =
            insights::list(store, config, &roster::charters(config), language, scope, now)?;
        Ok(Self { insights, low_spells, failures: failures.collect() })
    }
}

/// Stores the findings of a pass that was made on demand.
pub fn take_report(cx: &mut Ctx, report: Report) -> Result<Overview> {
    let scope = report.scope;
    schedule::on_report(cx, report)?;
    Overview::of(&cx.store, cx.config, cx.settings.persona.language, scope, cx.now)
}

/// `energy` watches for days like the one before `from`. Answers false, and marks nothing, for a
/// group, an empty scope, or a spell that ends before it begins or begins in the future.
pub fn mark_low_spell(cx: &mut Ctx, scope: Scope, from: Time, to: Time) -> Result<bool> {
    let is_sound = (Time::UNIX_EPOCH..=to.min(cx.now)).contains(&from);
    if !is_sound || scope.is_group() || cx.store.get::<ScopeInfo>(scope)?.is_none() {
        return Ok(false);
    }
    let mut watch = Watch::load(&cx.store, scope)?;
    watch.mark_low_spell(from..to);
    watch.save(cx)?;
    schedule::on_news(cx, scope).map(|()| true)
}
