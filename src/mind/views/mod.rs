//! What the mind knows, laid out for the operator. Each view reads a bounded number of records,
//! however many people there are.

pub mod decisions;
pub mod health;
pub mod life;
pub mod people;

pub use super::{decisions::Outcome, loops::has_faded, outreach::Friction};
pub use crate::brief::Brief;
