//! Tokens and money, by day, purpose and person.

use chrono::NaiveDate;

pub use crate::mind::kernel::usage::{Spent, Usage};
use crate::mind::{
    kernel::usage::{self, DAYS_KEPT, PersonUsage},
    shared::prelude::*,
};

/// The last 30, the latest first.
pub fn days(store: &Store, today: NaiveDate) -> Result<Vec<Usage>> {
    let days = store.scan_back::<Usage>(()).collect::<Result<Vec<_>>>()?;
    Ok(days.into_iter().filter(|it| it.day + DAYS_KEPT > today).collect())
}

/// Those who took the most come first.
pub fn people(store: &Store, day: NaiveDate) -> Result<Vec<(PersonId, Spent)>> {
    usage::by_person([store], day)
}

/// In the last 30 days, on both accounts.
pub fn of_person(store: &Store, person: PersonId, today: NaiveDate) -> Result<Spent> {
    let days = links::all_about::<PersonUsage>(store, person)?.into_iter();
    Ok(days.filter(|it| it.day + DAYS_KEPT > today).map(|it| it.spent).sum())
}
