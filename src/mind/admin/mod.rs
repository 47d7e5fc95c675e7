//! What the operator, or an agent with the token, may have the mind do.

mod adoption;
mod backfill;
mod episodes;
mod memory_edits;

pub use super::{
    features::{
        awareness::{mark_low_spell, take_report},
        conversation::preview as preview_reply,
        erasure::{erase_scope, go_on_with_any as go_on_erasing},
        extraction::retry_failed as retry_extraction,
    },
    kernel::{AdminRequest, links::selves as linked_selves},
    shared::recall::prepare as prepare_search,
};
pub use adoption::{Adopt, Adoption, adopt};
pub use backfill::{backfill, count_calls};
pub use episodes::{Bring, Brought, Outcome, bring, scope_named};
pub use memory_edits::{
    FollowUpChange, change_follow_up, erase_episode, erase_person, remove_fact,
};
