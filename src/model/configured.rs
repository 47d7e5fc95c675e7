//! The models that the settings name. A failure's cause is logged here, for the operator; the person
//! hears only that there was one.

use std::sync::Arc;

use tracing::warn;

#[cfg(feature = "local")]
use super::local;
use super::{
    cut_off,
    fallback::{Announced, Chain},
    openai::OpenAi,
    traits::{Chat, Embedder, OnDraft, Photo, Reranker, TextKind, Transcriber},
};
use crate::{
    chat::{Duty, Ending, Host, ModelFailure, ModelResult, Prompt, Route},
    config::{ConfigError, ModelServer, ServerOrigin, Settings},
    memory::Embeddings,
};

#[derive(Clone, Default)]
pub struct Models {
    pub provider: Option<Arc<dyn Chat>>,
    pub built_in: Option<Arc<dyn Chat>>,
    pub transcriber: Option<Arc<dyn Transcriber>>,
    pub speaker: Option<Arc<super::Speaker>>,
    pub embedder: Option<Arc<dyn Embedder>>,
    pub reranker: Option<Arc<dyn Reranker>>,
    /// For each duty that more than one server can do.
    chains: Vec<(Duty, Arc<Chain>)>,
    #[cfg(feature = "local")]
    workers: Vec<Arc<local::Worker>>,
}

impl Models {
    /// It starts no process, and fetches nothing.
    pub fn new(settings: &Settings) -> Result<Self, ConfigError> {
        Self::beside(settings, &Announced::default())
    }

    /// For one of several characters, whose owners are to hear of each change of server once.
    pub fn beside(settings: &Settings, announced: &Announced) -> Result<Self, ConfigError> {
        let served = &settings.model;
        let server =
            served.is_configured().then(|| OpenAi::new(&served.for_main_server())).transpose()?;
        let embedder = served.for_embeddings().map(|it| OpenAi::new(&it)).transpose()?;
        let models = Self {
            provider: server.clone().map(|it| it as _),
            transcriber: server.filter(|_| served.transcription.is_some()).map(|it| it as _),
            embedder: embedder.map(|it| it as _),
            speaker: super::Speaker::new(served)?,
            ..Self::default()
        };
        #[cfg(feature = "local")]
        let models = models.with_built_in(settings)?;
        models.with_chains(settings, announced)
    }

    fn with_chains(
        mut self,
        settings: &Settings,
        announced: &Announced,
    ) -> Result<Self, ConfigError> {
        let has_choice = settings.has_fallback() || settings.model.helper_url.is_some();
        let Some(main) = self.provider.clone().filter(|_| has_choice) else { return Ok(self) };
        let mut clients = vec![(ServerOrigin::Main, main)];
        for duty in [Duty::Writing, Duty::Helping, Duty::Judging] {
            let mut served = Vec::new();
            for server in settings.model.servers(duty) {
                let made = clients.iter().find(|it| it.0 == server.origin).map(|it| it.1.clone());
                let client = made.map_or_else(|| Self::client_of(&server), Ok)?;
                clients.push((server.origin, client.clone()));
                served.push((server, client));
            }
            if served.len() > 1 || self.built_in.is_some() {
                let chain = Chain::new(duty, settings, served, self.built_in.clone(), announced);
                self.chains.push((duty, Arc::new(chain)));
            }
        }
        Ok(self)
    }

    /// It asks that server and no other.
    pub fn client_of(server: &ModelServer) -> Result<Arc<dyn Chat>, ConfigError> {
        OpenAi::new(&server.settings).map(|it| it as _)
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

    /// If the provider is out of order, its fallbacks answer.
    pub async fn ask(
        &self,
        route: Route,
        prompt: &Prompt,
        photos: Vec<Photo>,
        on_draft: OnDraft<'_>,
    ) -> ModelResult {
        let chain = self.chains.iter().find(|(duty, _)| Some(*duty) == Duty::of(&prompt.task));
        let mut answer = match (route.host, chain) {
            (Host::Provider, Some((_, chain))) => chain.ask(route, prompt, &photos, on_draft).await,
            (host, _) => {
                let only = match host {
                    Host::Provider => still_set(&self.provider, "[model]")?,
                    Host::BuiltIn => still_set(&self.built_in, "local.chat")?,
                };
                let answer = only.ask(prompt, photos, on_draft).await;
                answer.inspect_err(|failure| warn!("model: {failure}"))
            }
        }?;
        if answer.ending == Ending::TokenLimit && prompt.task.is_message() {
            answer.text = cut_off::to_whole_sentences(&answer.text);
        }
        Ok(answer)
    }

    pub async fn transcribe(&self, sound: Vec<u8>) -> ModelResult {
        let words = still_set(&self.transcriber, "model.transcription")?.transcribe(sound).await;
        words.inspect_err(|failure| warn!("model: {failure}"))
    }

    pub async fn embed(&self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings> {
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
