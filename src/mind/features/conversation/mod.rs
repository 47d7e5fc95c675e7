//! Answering: whose turn it is, and how a reply is decided, worded and sent.

mod acquaintance;
mod advice;
mod attachments;
mod attention;
mod background;
mod document_prompt;
mod documents;
pub mod edits;
mod exchange;
mod failure;
mod fixed_reply;
mod group_notes;
mod group_questions;
mod hearing;
mod note_record;
mod parts;
mod photos;
mod reaction;
mod receipts;
mod refusal;
mod reply;
mod reply_prompt;
pub mod stickers;
pub mod styles;
mod tool_changes;
mod tool_rounds;
mod vetting;

pub use advice::on_sensed;
pub use attachments::{Opening, on_opened};
pub use attention::on_appraised;
pub use documents::{Fetch, on_fetched};
pub use hearing::{Arrival, expect_reply, on_message, on_reaction, take_in};
pub use parts::on_delivered;
pub use photos::on_captioned;
pub use receipts::{go_on, on_read};
pub use reply::{
    ReplyCall, on_clock_set_back, on_cut_off, on_outdated, on_recalled, on_timer, retry,
    start_afresh, take_turn,
};
pub use tool_changes::{on_changed, on_tool_notice, use_tool};
pub use tool_rounds::{ToolJob, on_calls, on_result};
pub use vetting::{on_answer, preview};
