//! Text in, an [`Analysis`] out. It knows no person and no store.

mod analysis;
mod cues;
mod terms;
mod time;

pub use analysis::Analysis;
pub use cues::{Cues, Distress};
pub use terms::Terms;
pub use time::{Plan, Reader, Reminder, Statement, Unscheduled};
