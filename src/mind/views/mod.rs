//! What the mind knows, laid out for the operator. But for the search among people, each view
//! reads a bounded number of records, however many people there are.

pub mod cost;
pub mod decisions;
pub mod health;
pub mod life;
pub mod people;
pub mod troubles;

pub use super::{
    kernel::happening::Friction,
    shared::{
        decisions::Outcome,
        follow_ups::has_faded,
        insights::{Listed, Standing},
    },
};
pub use crate::brief::Brief;
