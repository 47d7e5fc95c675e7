//! What is said whatever else fails: help in a crisis, that this is an AI, and nothing known to be untrue.

mod allergies;
mod crisis;
mod disclosure;
mod sos;
mod told;
mod vetting;

pub use crisis::{
    answer_distress, follow_command, help_at_once, help_for_stranger, refuse_errand, refuse_harm,
    send_help, stay_with_them, take_back,
};
pub use disclosure::remind_of_ai;
pub use told::Told;
pub use vetting::{Truth, Vetted, adds_nothing, has_no_body, vet_draft, vet_reply, volunteered};
