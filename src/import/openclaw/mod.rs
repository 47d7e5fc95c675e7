//! OpenClaw's conversations, from its SQLite store or from the transcript files of older versions.

mod content;
mod envelope;
mod store;
#[cfg(test)]
mod tests;
mod transcript;

pub use store::Store;
pub use transcript::read;
