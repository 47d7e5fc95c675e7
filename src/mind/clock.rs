//! A clock that is set back. One that jumps ahead looks like downtime, and is met as that is.

use chrono::Duration;

use super::{Ctx, alarm::Alarm, remembering, reminders, world::GlobalState};
use crate::{
    chat::{Time, Zone},
    memory::EpisodeId,
    store::{Result, Store},
};

/// Set back by less, a repeating reminder that has just been sent is not sent again.
const FAR: Duration = Duration::days(1);

/// What a store shows of the time, for a start to check the clock against.
pub struct Timeline {
    pub last_written: Time,
    /// After this a reminder would be late, or anything else a day overdue.
    pub nothing_overdue_until: Time,
}

impl Timeline {
    /// `None` if it has never run.
    pub fn of(store: &Store) -> Result<Option<Self>> {
        let Some((world, wake)) = store.get::<GlobalState>(())?.zip(store.next_wake()?) else {
            return Ok(None);
        };
        let reminders = store.timers::<Alarm>(Alarm::REMINDER)?;
        let late = reminders.into_iter().map(|(due, _)| due + reminders::LATE_AFTER);
        Ok(Some(Self {
            last_written: world.changed,
            nothing_overdue_until: late.fold(wake + FAR, Time::min),
        }))
    }
}

pub fn follow(cx: &mut Ctx) -> Result<()> {
    if cx.now >= cx.world.changed {
        return Ok(());
    }
    let set_back = std::mem::replace(&mut cx.world.changed, cx.now) - cx.now;
    shorten_waits(cx, set_back)?;
    if set_back <= FAR {
        return Ok(());
    }
    // Retention and the monitors go by ids, so only the chats that spoke meanwhile keep late ones.
    cx.world.furthest_turn = cx.world.furthest_turn.max(cx.world.last_turn);
    cx.world.last_turn = EpisodeId::first_at(cx.now);
    remembering::plan_all_pruning(cx)?;
    plan_repeats_afresh(cx)
}

/// Otherwise a reply that was a second away would come an hour late.
fn shorten_waits(cx: &mut Ctx, set_back: Duration) -> Result<()> {
    for label in Alarm::WAITS {
        for (due, alarm) in cx.store.timers::<Alarm>(label)? {
            cx.store.set_timer((due - set_back).max(cx.now), alarm)?;
        }
    }
    Ok(())
}

/// Otherwise a clock that was a year ahead for a minute would silence them for that year.
fn plan_repeats_afresh(cx: &mut Ctx) -> Result<()> {
    for (_, alarm) in cx.store.timers::<Alarm>(Alarm::REMINDER)? {
        let Alarm::Remind(tie, _) = alarm else { continue };
        cx.with_contact(tie, |cx, contact| {
            reminders::follow_zone(cx, contact, contact.person.zone.unwrap_or(Zone::UTC))
        })?;
    }
    Ok(())
}
