//! The features. Each owns its records and timers, imports no other, and is called by the router.

pub mod awareness;
pub mod conversation;
pub mod day;
pub mod embedding;
pub mod erasure;
pub mod export;
pub mod extraction;
pub mod groups;
pub mod linking;
pub mod mirror;
pub mod outreach;
pub mod reading;
pub mod reminders;
pub mod retention;
