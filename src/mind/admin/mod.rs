//! What the operator, or an agent with the token, may have the mind do.

mod adoption;
mod backfill;
mod closing;
mod episodes;
mod memory_edits;
mod people;
mod sandbox;

pub use super::{
    features::{
        awareness::{mark_low_spell, take_report},
        conversation::preview as preview_reply,
        erasure::{erase_scope, go_on_with_any as go_on_erasing},
        extraction::retry_failed as retry_extraction,
    },
    kernel::{AdminRequest, links::selves as linked_selves, money::spent_today},
    shared::recall::{book as book_search, prepare as prepare_search},
};
pub use adoption::{Adopt, Adoption, adopt};
pub use backfill::{backfill, count_calls};
pub use closing::{close_follow_up, lately_closed, reopen_follow_up};
pub use episodes::{Bring, Brought, Outcome, bring, scope_named};
pub use memory_edits::{erase_episode, erase_person, pause_follow_up, remove_fact};
pub use people::{
    Cause, Pending, Quietness, Restriction, Silence, block_person, pause_person, reminders,
    restriction, thoughts, why_quiet,
};
pub use sandbox::{Call, Refusal, begin_trial, end_trial};
