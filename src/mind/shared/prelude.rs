//! The names that most features use: the kernel's, and the shared services.

pub use super::{
    ChatMember, Consent, Contact, Person, Profile, UnderWay,
    act::{Act, Asked, Question, Receipts, Requests, Which},
    addresses, admission, channels, choices, day_words, deferred,
    deliberation::{self, Deliberation},
    doubts,
    dropped::{self, Dropped},
    erased, follow_ups, followed,
    forgetting::{self, Fingerprint},
    history::{self, Chore},
    insights::{self, Finding, Insight, Watch},
    intake::{self, Heard},
    journal,
    keys::{self, Keys},
    members::{self, Members},
    namings,
    notes::{self, Note},
    overheard, posted,
    posting::{self, Delivered, Plain},
    prompt::{self, Frame, card, extracts, turns},
    questions, recall, rewrite, rooms, safety, self_told, shares, speaking, story,
};
pub use crate::mind::kernel::prelude::*;
