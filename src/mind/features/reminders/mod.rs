//! Promises to write at a set time. They are no openers: nothing holds them back.

mod ringing;
mod setting;
mod timer;

pub use ringing::{on_delivered, on_timer};
pub use setting::{describe, on_act, on_clock_far_back, on_seen, on_zone};
pub use timer::{late_from, on_closed, on_saved, on_started};
