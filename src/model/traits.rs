//! What a model can do, wherever it runs.

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{
    chat::{ModelResult, Prompt},
    memory::Embeddings,
};

#[async_trait]
pub trait Chat: Send + Sync {
    /// The answer is without its reasoning, and never empty. The photos go into the person's last turn.
    async fn ask(&self, prompt: &Prompt, photos: Vec<Photo>, on_draft: OnDraft<'_>) -> ModelResult;
}

/// A model that can show its answer as it forms tells this all that it has so far.
pub type OnDraft<'a> = &'a (dyn Fn(&str) + Sync);

#[async_trait]
pub trait Transcriber: Send + Sync {
    /// The words that were spoken, and never none.
    async fn transcribe(&self, sound: Vec<u8>) -> ModelResult;
}

#[async_trait]
pub trait Embedder: Send + Sync {
    /// One for each text, in their order.
    async fn embed(&self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextKind {
    /// Someone waits for it.
    Query,
    Episode,
}

#[async_trait]
pub trait Reranker: Send + Sync {
    /// For each text, how well it answers the query, as the logarithm of the odds.
    async fn score(&self, query: &str, texts: &[String]) -> ModelResult<Vec<f32>>;
}

#[derive(Clone)]
pub struct Photo {
    pub(super) data_url: String,
}

impl Photo {
    /// `None` for what a provider would refuse, and the whole request with it. The format is read
    /// from the bytes, as theirs is.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let format =
            infer::get(bytes).filter(|it| matches!(it.extension(), "jpg" | "png" | "webp"))?;
        let mut data_url = format!("data:{};base64,", format.mime_type());
        BASE64_STANDARD.encode_string(bytes, &mut data_url);
        Some(Self { data_url })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_picture_becomes_a_data_url() {
        let url = |bytes: &[u8]| Photo::new(bytes).map(|photo| photo.data_url);
        assert_eq!(url(b"\xff\xd8\xff").as_deref(), Some("data:image/jpeg;base64,/9j/"));
        assert_eq!(url(b"<html>").or(url(b"GIF89a")).or(url(b"")), None);
    }
}
