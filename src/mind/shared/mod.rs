//! What several features need: who people are, the history, follow-ups, prompts and safety.

pub mod act;
pub mod addresses;
pub mod admission;
pub mod bookmarks;
pub mod channels;
pub mod choices;
pub mod day_words;
pub mod decisions;
pub mod deferred;
pub mod deliberation;
pub mod doubts;
pub mod dropped;
pub mod erased;
pub mod follow_ups;
pub mod followed;
pub mod forgetting;
pub mod history;
mod identity;
pub mod insights;
pub mod intake;
pub mod journal;
pub mod keys;
pub mod knocks;
pub mod members;
pub mod moving;
pub mod namings;
pub mod notes;
pub mod overheard;
pub mod posted;
pub mod posting;
pub mod prelude;
mod profile;
pub mod prompt;
pub mod questions;
pub mod recall;
pub mod reminder_owners;
pub mod rewrite;
pub mod rooms;
pub mod safety;
pub mod self_told;
pub mod shares;
pub mod speaking;
pub mod story;
pub mod titles;

pub use identity::{
    Addressees, Busy, ChatMember, Consent, Contact, Focus, Limits, MemberState, Pace, Person,
    Quiet, Shrunk, UnderWay, VoiceChoice, person_of,
};
pub use profile::Profile;
