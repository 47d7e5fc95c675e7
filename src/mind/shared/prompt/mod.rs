//! What the model is told, built from one scope's records alone.
//!
//! What changes with every turn goes into the last one, so that providers can cache the rest.

pub mod card;
pub mod extracts;
mod frame;
mod size;
mod spoken;
mod text;
pub mod turns;

pub use frame::{Frame, language, now, voice};
pub use size::{eighth, room};
pub use spoken::spoken;
pub use text::{as_text, note, shortened};
pub use turns::{latest, transcript};
