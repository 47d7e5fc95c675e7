//! Noticing patterns in a scope's records, and bringing up the right one gently.
//!
//! Monitors run beside the mind and yield findings, which are stored as insights. The arbiter
//! chooses among those, and they reach the person as a topic or a suggestion like any other.

mod admin_requests;
mod ageing;
mod arbiter;
mod baseline;
mod marks;
mod monitor;
mod monitors;
mod raising;
mod scene;
mod schedule;
mod survey;
mod voicing;
mod watch;

pub use admin_requests::{MarkLowSpell, Overview, TakeReport};
pub use arbiter::{Listed, Standing};
pub(super) use raising::{for_brief, heard, offers, raised, words_for};
pub(super) use schedule::{begin, news, take_report};
pub use survey::{Report, Survey};
pub(super) use voicing::follow_settings;
pub use watch::InsightId;
pub(super) use watch::{erase, forget};
