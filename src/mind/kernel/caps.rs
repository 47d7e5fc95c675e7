//! The caps that have stopped a call today.

use serde::{Deserialize, Serialize};

use super::Ctx;
use crate::{
    chat::{Label, Time},
    config::ModelSettings,
    store::{Result, Store, record},
};

/// Each is named as its key in `[model]`.
#[apply(Label!)]
pub enum Cap {
    DailyCalls,
    DailyCallsPerPerson,
    DailyCallsPerGroup,
    DailySpend,
}

impl Cap {
    pub fn limit(self, model: &ModelSettings) -> String {
        match self {
            Self::DailyCalls => model.daily_calls.to_string(),
            Self::DailyCallsPerPerson => model.daily_calls_per_person.to_string(),
            Self::DailyCallsPerGroup => model.daily_calls_per_group.to_string(),
            Self::DailySpend => model.daily_spend.map(|it| it.0.to_string()).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reached {
    pub cap: Cap,
    pub limit: String,
    pub since: Time,
    pub lifts: Time,
}

record!(Reached as "cap-reached", key: &'static str = |it| it.cap.into(), about: |_| None);

/// Those that have been neither lifted nor changed since.
pub fn reached(store: &Store, model: &ModelSettings, now: Time) -> Result<Vec<Reached>> {
    let holds =
        |it: &Reached| (it.since..it.lifts).contains(&now) && it.limit == it.cap.limit(model);
    store.all_that((), holds)
}

/// Returns whether that is news.
pub(super) fn note_reached(cx: &mut Ctx, cap: Cap, lifts: Time) -> Result<bool> {
    let (model, since) = (&cx.settings.model, cx.now);
    if reached(&cx.store, model, since)?.iter().any(|it| it.cap == cap) {
        return Ok(false);
    }
    cx.store.shared().put(&Reached { cap, limit: cap.limit(model), since, lifts }).map(|()| true)
}
