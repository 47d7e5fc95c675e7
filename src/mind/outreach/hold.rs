//! Not writing: the reasons, and what becomes of the thought.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{Thought, Workings, thought};
use crate::{
    chat::Time,
    memory::FollowUpKind,
    mind::{
        Ctx,
        alarm::Alarm,
        contact::Contact,
        journal::{self, Happening},
        loops,
    },
    store::Result,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Hold {
    NoConsent,
    NotAdmitted,
    Unreachable,
    Paused,
    Snoozed,
    QuietHours,
    /// They set quiet hours, which cannot be kept without their zone.
    ZoneUnknown,
    Unanswered,
    TooSoon,
    DailyLimit,
    WeeklyLimit,
    Asleep,
    AboutToSleep,
    JustAwake,
    Withdrawn,
    HandsFull,
    InConversation,
    JustWrote,
    JustOpened,
    Busy,
    Friction,
    TheirNight,
    BetterHour,
    NothingToSay,
    SecondOpinion,
    TheyWrote,
    Undelivered,
    Expired,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub why: Hold,
    /// `None` if waiting will not help.
    pub until: Option<Time>,
    workings: Option<Workings>,
}

impl Hold {
    pub(super) fn until(self, until: Time) -> Stop {
        Stop { why: self, until: Some(until), workings: None }
    }

    pub(super) fn for_good(self) -> Stop {
        Stop { why: self, until: None, workings: None }
    }
}

impl Stop {
    pub fn with(self, workings: Workings) -> Self {
        Self { workings: Some(workings), ..self }
    }
}

pub fn hold(cx: &mut Ctx, contact: &mut Contact, thought: Thought, stop: Stop) -> Result<()> {
    let retry_at = stop.until.filter(|&until| until < thought.expires);
    let friction = stop.workings.as_ref().map(|it| (it.friction.sum() * 1000.0).round() / 1000.0);
    let held = Happening::Held { why: stop.why, retry_at, reason: thought.reason, friction };
    journal::write_reasoned(cx, Some(contact.id), held, stop.workings)?;
    if matches!(stop.why, Hold::InConversation | Hold::TheyWrote) && thought.plan.is_some() {
        contact.tie.approach.offered = thought.plan;
    }
    match (retry_at, thought.plan) {
        (Some(at), _) => cx.store.set_timer(at, Alarm::Look(thought)),
        (None, None) => {
            // A thought that lapsed early still uses up its day.
            let rested = thought.expires.max(cx.now + Duration::hours(1));
            thought::plan_after_lapse(cx, contact, stop.until.map_or(rested, |end| end.max(rested)))
        }
        (None, Some(plan)) => {
            let Some(mut open) = loops::find(cx, contact.id, plan)? else { return Ok(()) };
            if let FollowUpKind::Plan { lapsed, .. } = &mut open.kind {
                *lapsed = true;
            }
            loops::save(cx, &open)
        }
    }
}
