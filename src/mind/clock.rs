//! A clock that is set back. One that jumps ahead looks like downtime, and is met as that is.

use chrono::Duration;

use super::{Step, alarm::Alarm, remembering, reminders, world::World};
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
        let Some((world, wake)) = store.get::<World>(())?.zip(store.next_wake()?) else {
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

pub fn follow(step: &mut Step) -> Result<()> {
    if step.now >= step.world.changed {
        return Ok(());
    }
    let set_back = std::mem::replace(&mut step.world.changed, step.now) - step.now;
    shorten_waits(step, set_back)?;
    if set_back <= FAR {
        return Ok(());
    }
    // Retention and the monitors go by ids, so only the chats that spoke meanwhile keep late ones.
    step.world.furthest_turn = step.world.furthest_turn.max(step.world.last_turn);
    step.world.last_turn = EpisodeId::first_at(step.now);
    remembering::plan_all_pruning(step)?;
    plan_repeats_afresh(step)
}

/// Otherwise a reply that was a second away would come an hour late.
fn shorten_waits(step: &mut Step, set_back: Duration) -> Result<()> {
    for label in Alarm::WAITS {
        for (due, alarm) in step.store.timers::<Alarm>(label)? {
            step.store.set_timer((due - set_back).max(step.now), alarm)?;
        }
    }
    Ok(())
}

/// Otherwise a clock that was a year ahead for a minute would silence them for that year.
fn plan_repeats_afresh(step: &mut Step) -> Result<()> {
    for (_, alarm) in step.store.timers::<Alarm>(Alarm::REMINDER)? {
        let Alarm::Remind(tie, _) = alarm else { continue };
        step.with_contact(tie, |step, contact| {
            reminders::follow_zone(step, contact, contact.person.zone.unwrap_or(Zone::UTC))
        })?;
    }
    Ok(())
}
