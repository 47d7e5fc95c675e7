//! What a store shows of the time.

use super::features::reminders;
use crate::mind::shared::prelude::*;

/// For a start to check the clock against.
pub struct Timeline {
    pub last_written: Time,
    /// After this a reminder would be late, or anything else a day overdue.
    pub nothing_overdue_until: Time,
}

impl Timeline {
    /// `None` if it has never run.
    pub fn of(store: &Store) -> Result<Option<Self>> {
        let Some((global, wake)) = store.get::<GlobalState>(())?.zip(store.next_wake()?) else {
            return Ok(None);
        };
        let late = reminders::late_from(store)?;
        Ok(Some(Self {
            last_written: global.changed,
            nothing_overdue_until: late.fold(wake + clock::FAR, Time::min),
        }))
    }
}
