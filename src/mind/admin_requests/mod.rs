//! What the operator, or an agent with the token, may have the mind do.

mod backfill;
mod episodes;
mod memory_edits;

pub use super::kernel::AdminRequest;
pub use backfill::{Backfill, CountCalls};
pub use episodes::{Bring, Brought, Outcome, Ping, PrepareSearch, scope_named};
pub use memory_edits::{
    ChangeFollowUp, EraseEpisode, ErasePerson, EraseScope, FollowUpChange, GoOnErasing, RemoveFact,
    RetryExtraction,
};
