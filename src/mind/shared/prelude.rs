//! The names that most features use: the kernel's, and the shared services.

pub use super::{
    AwaitingZone, ChatMember, Consent, Contact, Person, UnderWay, admission, day_words, deferred,
    deliberation::{self, Deliberation},
    erased, follow_ups, followed,
    forgetting::{self, Fingerprint},
    history::{self, Chore},
    insights::{self, Finding, Insight, Watch},
    intake::{self, Heard},
    journal,
    posting::{self, Delivered, Plain},
    prompt::{self, Frame, card, turns},
    recall, rewrite, rooms, safety,
};
pub use crate::mind::kernel::prelude::*;
