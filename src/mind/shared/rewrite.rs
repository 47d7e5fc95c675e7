//! When the store is rewritten, so that the bytes of what was erased leave the disk.

use crate::mind::kernel::prelude::*;

const LABEL: &str = "rewrite";
/// A rewrite copies the whole store, so there is at most one in this time.
const BETWEEN: Duration = Duration::days(1);
/// After one that failed or was cut off. Sooner, a fault in it could keep the bot from working.
const TRY_AGAIN: Duration = Duration::hours(1);

/// When the last one began.
#[derive(Clone, Serialize, Deserialize)]
struct Rewritten {
    at: Time,
}

record!(Rewritten as "rewritten");

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// Something has been erased, and its bytes are still on the disk.
    Rewrite,
}

alarm!(Timer: Self::Rewrite => name: LABEL, about: None);

/// A rewrite that has begun, and has not been heard to end.
#[derive(Default)]
struct Begun(Option<Meanwhile>);

/// The rewrite may have copied what has been erased since it began, so that needs another.
#[derive(Default)]
struct Meanwhile {
    wanted: Option<Time>,
}

/// After an erasure that someone has asked for. The automatic backups follow it at once.
pub fn plan(cx: &mut Ctx, wanted: Time) -> Result<()> {
    cx.store.shared().note_erasure();
    schedule(cx, wanted)
}

/// Has the store rewritten at `wanted`, or as soon after it as is allowed.
pub fn schedule(cx: &mut Ctx, wanted: Time) -> Result<()> {
    if let Begun(Some(meanwhile)) = cx.transient_mut() {
        meanwhile.wanted = meanwhile.wanted.into_iter().chain([wanted]).min();
    }
    // The clock may have been set back.
    let allowed = cx.store.get::<Rewritten>(())?.map(|last| last.at.min(cx.now) + BETWEEN);
    let due = allowed.map_or(wanted, |allowed| allowed.max(wanted));
    let planned = cx.store.timer(&Timer::Rewrite)?;
    cx.store.set_timer(planned.map_or(due, |planned| planned.min(due)), Timer::Rewrite)
}

pub fn on_timer(cx: &mut Ctx, _: Timer, _: Time) -> Result<()> {
    cx.transient_mut::<Begun>().0.get_or_insert_default();
    cx.act(Action::Rewrite);
    cx.store.shared().put(&Rewritten { at: cx.now })?;
    cx.store.set_timer(cx.now + TRY_AGAIN, Timer::Rewrite)
}

pub fn on_done(cx: &mut Ctx) -> Result<()> {
    cx.store.cancel_timer(&Timer::Rewrite)?;
    let wanted = cx.transient_mut::<Begun>().0.take().and_then(|meanwhile| meanwhile.wanted);
    wanted.map_or(Ok(()), |wanted| schedule(cx, wanted))
}

pub fn on_clock_set_back(cx: &mut Ctx, by: Duration) -> Result<()> {
    clock::shorten_waits::<Timer>(cx, LABEL, by)
}
