//! The models that the settings name. A failure's cause is logged here, for the operator; the person
//! hears only that there was one.

use std::sync::Arc;

use tracing::warn;

#[cfg(feature = "local")]
use super::local;
use super::{
    cut_off,
    openai::OpenAi,
    traits::{Chat, Embedder, OnDraft, Photo, Reranker, TextKind, Transcriber},
};
use crate::{
    chat::{Completion, Ending, Host, ModelFailure, ModelResult, Prompt},
    config::{ConfigError, Settings},
    memory::Embedding,
};

#[derive(Clone, Default)]
pub struct Models {
    pub provider: Option<Arc<dyn Chat>>,
    pub built_in: Option<Arc<dyn Chat>>,
    pub transcriber: Option<Arc<dyn Transcriber>>,
    pub embedder: Option<Arc<dyn Embedder>>,
    pub reranker: Option<Arc<dyn Reranker>>,
    #[cfg(feature = "local")]
    workers: Vec<Arc<local::Worker>>,
}

impl Models {
    /// It starts no process, and fetches nothing.
    pub fn new(settings: &Settings) -> Result<Self, ConfigError> {
        let served = &settings.model;
        let server = served.is_configured().then(|| OpenAi::new(served)).transpose()?;
        let embedder = served.for_embeddings().map(|it| OpenAi::new(&it)).transpose()?;
        let models = Self {
            provider: server.clone().map(|it| it as _),
            transcriber: server.filter(|_| served.transcription.is_some()).map(|it| it as _),
            embedder: embedder.map(|it| it as _),
            ..Self::default()
        };
        #[cfg(feature = "local")]
        let models = models.with_built_in(settings)?;
        Ok(models)
    }

    #[cfg(feature = "local")]
    fn with_built_in(mut self, settings: &Settings) -> Result<Self, ConfigError> {
        for choice in local::choices(&settings.local) {
            let (role, worker) = (choice.role, local::Worker::for_model(choice, settings)?);
            match role {
                local::Role::Chat => {
                    self.built_in = Some(local::Writer::new(worker.clone(), settings))
                }
                local::Role::Embeddings => self.embedder = Some(worker.clone()),
                local::Role::Reranker => self.reranker = Some(worker.clone()),
                local::Role::Transcription => self.transcriber = Some(worker.clone()),
            }
            self.workers.push(worker);
        }
        Ok(self)
    }

    /// Has the built-in models fetched if they are not on disk, without waiting for that.
    pub fn begin_fetching(&self) {
        #[cfg(feature = "local")]
        self.workers.iter().for_each(local::Worker::begin_fetching);
    }

    /// If the provider is out of order, the built-in model answers.
    pub async fn ask(
        &self,
        host: Host,
        prompt: &Prompt,
        photos: Vec<Photo>,
        on_draft: OnDraft<'_>,
    ) -> ModelResult {
        let (first, fallback) = match host {
            Host::Provider => (still_set(&self.provider, "[model]")?, self.built_in.as_ref()),
            Host::BuiltIn => (still_set(&self.built_in, "local.chat")?, None),
        };
        let (log, spare) =
            (|failure: &_| warn!("model: {failure}"), fallback.map(|it| (it, photos.clone())));
        let mut answer = match (first.ask(prompt, photos, on_draft).await.inspect_err(log), spare) {
            (Err(failure), Some((fallback, photos))) if failure.is_outage() => {
                match fallback.ask(prompt, photos, on_draft).await.inspect_err(log) {
                    Ok(answer) => Completion { stood_in_for: Some(failure), ..answer },
                    Err(_) => return Err(failure),
                }
            }
            (answer, _) => answer?,
        };
        if answer.ending == Ending::TokenLimit && prompt.task.is_message() {
            answer.text = cut_off::to_whole_sentences(&answer.text);
        }
        Ok(answer)
    }

    pub async fn transcribe(&self, sound: Vec<u8>) -> ModelResult {
        let words = still_set(&self.transcriber, "model.transcription")?.transcribe(sound).await;
        words.inspect_err(|failure| warn!("model: {failure}"))
    }

    pub async fn embed(&self, texts: &[String], kind: TextKind) -> ModelResult<Vec<Embedding>> {
        let embeddings = still_set(&self.embedder, "model.embeddings")?.embed(texts, kind).await;
        embeddings.inspect_err(|failure| warn!("embeddings: {failure}"))
    }

    /// `None` if there is no reranker, or it fails.
    pub async fn rerank(&self, query: &str, texts: &[String]) -> Option<Vec<f32>> {
        let scores = self.reranker.as_ref()?.score(query, texts).await;
        scores.inspect_err(|failure| warn!("reranker: {failure}")).ok()
    }
}

fn still_set<'a, M>(model: &'a Option<M>, key: &str) -> ModelResult<&'a M> {
    let removed = || ModelFailure::Refused(format!("{key} was removed while the call waited"));
    model.as_ref().ok_or_else(removed).inspect_err(|failure| warn!("model: {failure}"))
}
