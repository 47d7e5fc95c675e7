//! Noticing patterns in a scope's records.
//!
//! Monitors run beside the mind and yield findings, which are stored as insights. Those reach the
//! person as a topic or a suggestion like any other.

mod admin;
mod ageing;
mod baseline;
mod hearing;
mod marks;
mod model_fingerprint;
mod monitor;
mod monitors;
mod roster;
mod scene;
mod schedule;
mod survey;
mod upkeep;

pub use admin::{Overview, mark_low_spell, take_report};
pub use hearing::on_heard;
pub use schedule::{on_chore, on_news, on_report, on_scope_erased};
pub use survey::Report;
pub use upkeep::{on_erased, on_settings};
