//! What the mind knows, laid out for the operator. Each view reads a bounded number of records,
//! however many people there are.

pub mod decisions;
pub mod health;
pub mod life;
pub mod people;

pub use super::{
    kernel::happening::Friction,
    shared::{
        decisions::Outcome,
        follow_ups::has_faded,
        insights::{Listed, Standing},
    },
};
pub use crate::brief::Brief;
