//! The models, behind small traits. The caps rely on one call being at most one try paid for, unless
//! its detour says otherwise.

mod clean;
mod configured;
mod cut_off;
mod fallback;
#[cfg(feature = "local")]
pub mod local;
mod openai;
mod sound;
mod traits;

pub use configured::Models;
pub use fallback::Announced;
pub use openai::on_offer;
pub use openai::speech::Speaker;
pub use traits::{Chat, Embedder, OnDraft, Photo, Reranker, TextKind, Transcriber};
