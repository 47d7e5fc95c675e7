//! The chat commands. Those that change something make an act of their argument.

mod admit;
mod answer;
mod arguments;
mod dispatch;
mod group;
mod limits;
mod link;
mod listen;
mod memory;
mod owner;
mod persona;
mod remind;
mod settings;
mod tool;
mod why;

pub use answer::confirm;
pub use dispatch::{forget, menu, run};
pub use limits::admit;
