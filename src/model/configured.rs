//! The models that the settings name. A failure's cause is logged here, for the operator; the person
//! hears only that there was one.

use std::sync::Arc;

use tracing::warn;

use super::{
    cut_off,
    openai::OpenAi,
    traits::{Chat, Embedder, Photo, Transcriber},
};
use crate::{
    chat::{Ending, ModelFailure, ModelResult, Prompt},
    config::{ConfigError, ModelSettings},
    memory::Embedding,
};

#[derive(Clone, Default)]
pub struct Models {
    pub chat: Option<Arc<dyn Chat>>,
    pub transcriber: Option<Arc<dyn Transcriber>>,
    pub embedder: Option<Arc<dyn Embedder>>,
}

impl Models {
    pub fn new(settings: &ModelSettings) -> Result<Self, ConfigError> {
        let server = settings.is_configured().then(|| OpenAi::new(settings)).transpose()?;
        let embedder = settings.for_embeddings().map(|it| OpenAi::new(&it)).transpose()?;
        Ok(Self {
            chat: server.clone().map(|it| it as _),
            transcriber: server.filter(|_| settings.transcription.is_some()).map(|it| it as _),
            embedder: embedder.map(|it| it as _),
        })
    }

    pub async fn ask(&self, prompt: &Prompt, photos: Vec<Photo>) -> ModelResult {
        let answer = still_set(&self.chat, "[model]")?.ask(prompt, photos).await;
        let mut answer = answer.inspect_err(|failure| warn!("model: {failure}"))?;
        if answer.ending == Ending::TokenLimit && prompt.task.is_message() {
            answer.text = cut_off::to_whole_sentences(&answer.text);
        }
        Ok(answer)
    }

    pub async fn transcribe(&self, sound: Vec<u8>) -> ModelResult {
        let words = still_set(&self.transcriber, "model.transcription")?.transcribe(sound).await;
        words.inspect_err(|failure| warn!("model: {failure}"))
    }

    pub async fn embed(&self, texts: &[String]) -> ModelResult<Vec<Embedding>> {
        let embeddings = still_set(&self.embedder, "model.embeddings")?.embed(texts).await;
        embeddings.inspect_err(|failure| warn!("embeddings: {failure}"))
    }
}

fn still_set<'a, M>(model: &'a Option<M>, key: &str) -> ModelResult<&'a M> {
    let removed = || ModelFailure::Refused(format!("{key} was removed while the call waited"));
    model.as_ref().ok_or_else(removed).inspect_err(|failure| warn!("model: {failure}"))
}
