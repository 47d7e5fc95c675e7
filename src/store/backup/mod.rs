//! Backups: what they hold, how they are sealed, those that a store keeps by itself, and the way
//! back from one.

mod aside;
mod automatic;
mod keeper;
mod lines;
mod restore;
mod sealed;

pub use keeper::Keeper;
pub use lines::{records_in, records_in_backup};
pub use restore::{Restoration, Restored};
