//! Groups: knowing when it is addressed, and listening when it is not.

mod addressing;
mod interjection;
mod votes;

pub use addressing::{is_for_it, on_overheard};
pub use interjection::{on_answer, on_deliberated, on_delivered, on_timer};
