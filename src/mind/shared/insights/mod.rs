//! What the monitors have found in a scope, and which of it may be brought up.

mod arbiter;
mod finding;
mod offers;
mod watch;

pub use arbiter::{Charters, Listed, Standing, list};
pub use finding::{Charter, Finding};
pub use offers::{for_brief, offers, pass_over, raised, words_for};
pub use watch::{Insight, Run, Watch};
