//! The chat commands, and the acts that do the same in words. `/retry` aside, they call no model.

mod answer;
mod arguments;
mod dispatch;
mod limits;
mod memory;
mod owner;
mod remind;
mod settings;
mod timezone;
mod why;

pub use dispatch::{carry_out, forget, menu, run};
pub use limits::admit;
