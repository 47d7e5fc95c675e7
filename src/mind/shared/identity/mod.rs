//! What is known of a person, and of them in each chat.

mod consent;
mod contact;
mod limits;
mod member;
mod person;

pub use consent::{Consent, Pace, Quiet, UnderWay};
pub use contact::{Contact, MemberState};
pub use limits::Limits;
pub use member::{Addressees, ChatMember, Crisis, Focus, Shrunk};
pub use person::{Busy, Person, VoiceChoice, person_of};
