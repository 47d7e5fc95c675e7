//! The built-in models: getting their files, and running them in a process of their own.
//!
//! It knows nothing of the bot. It is a crate of its own so that it is built for speed in every
//! profile, while the bot is built for size.

mod chat;
mod library;
mod protocol;
mod search;
mod speech;
mod weights;
mod worker;

pub use library::{Choice, Library, Offer, Progress, Source, Stored, gigabytes};
pub use protocol::{Job, Message, Purpose, Report, Role, Setup, Speaker, Writing, Written};
pub use worker::serve;
