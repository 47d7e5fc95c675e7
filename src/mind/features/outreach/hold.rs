//! Not writing: the reasons, and what becomes of the thought.

use super::{
    planning,
    state::Contact,
    thought::{Thought, Timer},
};
use crate::mind::{kernel::happening::Reason, shared::prelude::*};

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub why: Hold,
    /// `None` if waiting will not help.
    pub until: Option<Time>,
    workings: Option<Workings>,
}

impl Stop {
    pub fn until(why: Hold, until: Time) -> Self {
        Self { why, until: Some(until), workings: None }
    }

    pub fn for_good(why: Hold) -> Self {
        Self { why, until: None, workings: None }
    }

    pub fn with(self, workings: Workings) -> Self {
        Self { workings: Some(workings), ..self }
    }
}

pub fn hold(cx: &mut Ctx, contact: &mut Contact, thought: Thought, stop: Stop) -> Result<()> {
    let retry_at = stop.until.filter(|&until| until < thought.expires);
    let friction = stop.workings.as_ref().map(|it| (it.friction.sum() * 1000.0).round() / 1000.0);
    let happening = Happening::Held { why: stop.why, retry_at, reason: thought.reason, friction };
    let entry = Entry::new(cx.now, Some(contact.id), happening);
    journal::add(cx, Entry { workings: stop.workings, ..entry })?;
    if matches!(stop.why, Hold::InConversation | Hold::TheyWrote)
        && thought.reason == Reason::Happened
    {
        contact.member.offered = thought.plan;
    }
    match (retry_at, thought.plan) {
        (Some(at), _) => cx.store.set_timer(at, Timer::RecheckOpener(thought)),
        (None, _) if thought.is_wish() => Ok(()),
        (None, None) => {
            // A thought that lapsed early still uses up its day.
            let rested = thought.expires.max(cx.now + Duration::hours(1));
            planning::plan_after_lapse(cx, contact, stop.until.unwrap_or(rested).max(rested))
        }
        (None, Some(plan)) => {
            let Some(mut open) = follow_ups::find(cx, contact.id, plan)? else { return Ok(()) };
            if let FollowUpKind::Plan { lapsed, .. } = &mut open.kind {
                *lapsed = true;
            }
            follow_ups::save(cx, &open)
        }
    }
}
