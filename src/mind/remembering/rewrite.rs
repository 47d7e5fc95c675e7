//! When the store is rewritten, so that the bytes of what was erased leave the disk.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{
    chat::{PersonId, Time},
    mind::{Action, Step, alarm::Alarm},
    store::{Record, Result},
};

/// Everything stands still for a rewrite, so there is at most one in this time.
const BETWEEN: Duration = Duration::days(1);
/// After one that failed or was cut off. Sooner, a fault in it could keep the bot from working.
const TRY_AGAIN: Duration = Duration::hours(1);

#[derive(Clone, Serialize, Deserialize)]
struct Rewritten {
    at: Time,
}

impl Record for Rewritten {
    const KIND: &'static str = "rewritten";
    type Key = ();

    fn key(&self) {}

    fn about(&self) -> Option<PersonId> {
        None
    }
}

/// After an erasure that someone has asked for. The automatic backups follow it at once.
pub fn plan(step: &mut Step, wanted: Time) -> Result<()> {
    step.store.note_erasure();
    schedule(step, wanted)
}

/// Has the store rewritten at `wanted`, or as soon after it as is allowed.
pub(super) fn schedule(step: &mut Step, wanted: Time) -> Result<()> {
    // The clock may have been set back.
    let allowed = step.store.get::<Rewritten>(())?.map(|last| last.at.min(step.now) + BETWEEN);
    let due = allowed.map_or(wanted, |allowed| allowed.max(wanted));
    let planned = step.store.timer(&Alarm::Rewrite)?;
    step.store.set_timer(planned.map_or(due, |planned| planned.min(due)), Alarm::Rewrite)
}

pub fn begin(step: &mut Step) -> Result<()> {
    step.act(Action::Rewrite);
    step.store.set_timer(step.now + TRY_AGAIN, Alarm::Rewrite)
}

pub fn done(step: &mut Step) -> Result<()> {
    step.store.cancel_timer(&Alarm::Rewrite)?;
    step.store.put(&Rewritten { at: step.now })
}
