//! A clock that is set back. One that jumps ahead looks like downtime, and is met as that is.

use chrono::Duration;

use super::context::Ctx;
use crate::{
    memory::EpisodeId,
    store::{Alarm, Result},
};

/// Set back by less, a repeating reminder that has just been sent is not sent again.
pub const FAR: Duration = Duration::days(1);

/// By how much it has gone back since the last step, if it has.
pub fn follow(cx: &mut Ctx) -> Option<Duration> {
    if cx.now >= cx.global.changed {
        return None;
    }
    let set_back = std::mem::replace(&mut cx.global.changed, cx.now) - cx.now;
    if set_back > FAR {
        // Retention and the monitors go by ids, so only the chats that spoke meanwhile keep late ones.
        cx.global.furthest_turn = cx.global.furthest_turn.max(cx.global.last_turn);
        cx.global.last_turn = EpisodeId::first_at(cx.now);
    }
    Some(set_back)
}

/// For the timers with this label, which end a wait whatever the time of day. Otherwise a reply
/// that was a second away would come an hour late.
pub fn shorten_waits<T: Alarm>(
    cx: &mut Ctx,
    label: &'static str,
    set_back: Duration,
) -> Result<()> {
    for (due, timer) in cx.store.timers::<T>(label)? {
        cx.store.set_timer((due - set_back).max(cx.now), timer)?;
    }
    Ok(())
}
