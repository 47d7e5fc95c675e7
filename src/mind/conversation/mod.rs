//! Answering: what a message says, whose turn it is, and how a reply is decided and sent.

mod advice;
pub mod attachments;
mod attention;
pub mod edits;
mod exchange;
mod failure;
mod fixed_reply;
mod hearing;
mod refusal;
mod reply;
mod sending;
mod statements;
pub mod styles;

pub use advice::sensed;
pub use attention::appraised;
pub use exchange::{Burst, Exchange};
pub use hearing::hear;
pub use reply::{begin_again, resume, retry, start_afresh, take_turn, word, worded};
pub use sending::part_delivered;
