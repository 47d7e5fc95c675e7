//! The models, behind small traits. One call is at most one answer paid for, which the caps rely on.

mod clean;
mod configured;
mod cut_off;
#[cfg(feature = "local")]
pub mod local;
mod openai;
mod traits;

pub use configured::Models;
pub use traits::{Chat, Embedder, OnDraft, Photo, Reranker, TextKind, Transcriber};
