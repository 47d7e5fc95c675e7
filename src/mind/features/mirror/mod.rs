//! The mind's part in the copy in Neo4j: which scopes it holds, and what it has yet to be told.

mod queue;
mod scopes;

pub use queue::{Backlog, Progress, Waiting, is_in_use, note, on_started, on_step};
pub use scopes::{is_mirrored, notice_for};

use crate::{memory::graphiti::Names, mind::shared::prelude::*};

/// Those of the store that has this record.
pub fn names(global: &GlobalState, persona: &PersonaId) -> Names {
    Names::new(global.hash("mirror"), persona.clone())
}
