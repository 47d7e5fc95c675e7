//! When the store is rewritten, so that the bytes of what was erased leave the disk.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use crate::{
    chat::{PersonId, Time},
    mind::{Action, Ctx, alarm::Alarm},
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
pub fn plan(cx: &mut Ctx, wanted: Time) -> Result<()> {
    cx.store.note_erasure();
    schedule(cx, wanted)
}

/// Has the store rewritten at `wanted`, or as soon after it as is allowed.
pub(super) fn schedule(cx: &mut Ctx, wanted: Time) -> Result<()> {
    // The clock may have been set back.
    let allowed = cx.store.get::<Rewritten>(())?.map(|last| last.at.min(cx.now) + BETWEEN);
    let due = allowed.map_or(wanted, |allowed| allowed.max(wanted));
    let planned = cx.store.timer(&Alarm::Rewrite)?;
    cx.store.set_timer(planned.map_or(due, |planned| planned.min(due)), Alarm::Rewrite)
}

pub fn begin(cx: &mut Ctx) -> Result<()> {
    cx.act(Action::Rewrite);
    cx.store.set_timer(cx.now + TRY_AGAIN, Alarm::Rewrite)
}

pub fn done(cx: &mut Ctx) -> Result<()> {
    cx.store.cancel_timer(&Alarm::Rewrite)?;
    cx.store.put(&Rewritten { at: cx.now })
}
