//! The client for any OpenAI-compatible server. One call is at most one answer paid for, which
//! the caps rely on.

mod clean;
mod cut_off;
mod embeddings;
mod failure;
mod media;
mod rejection;
mod transport;
mod wire;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use async_openai::Client;
use serde_json::Value;

use crate::{
    chat::{ModelFailure, Prompt, Task},
    config::{ConfigError, ModelSettings},
};
pub use embeddings::Embedder;
use failure::Fault;
pub use media::Photo;
use transport::Endpoint;

#[derive(Clone)]
pub struct Model {
    client: Arc<Client<Endpoint>>,
    settings: Arc<ModelSettings>,
    quirks: Arc<Mutex<HashSet<(String, Quirk)>>>,
}

/// What a model has shown of itself since the settings were loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Quirk {
    NoSystemRole,
    /// Its template opens the reasoning, so an answer that is cut off shows no tag at all.
    ReasonsUnmarked,
}

impl Model {
    /// `None` if no model is configured.
    pub fn new(settings: &ModelSettings) -> Result<Option<Self>, ConfigError> {
        if !settings.is_configured() {
            return Ok(None);
        }
        let client = Arc::new(transport::client(settings)?);
        Ok(Some(Self { client, settings: Arc::new(settings.clone()), quirks: Arc::default() }))
    }

    /// Returns the answer without its reasoning, and never an empty one.
    pub async fn ask(&self, prompt: &Prompt) -> Result<String, ModelFailure> {
        self.show_and_ask(prompt, Vec::new()).await
    }

    /// The photos go into the person's last turn.
    pub async fn show_and_ask(
        &self,
        prompt: &Prompt,
        photos: Vec<Photo>,
    ) -> Result<String, ModelFailure> {
        let name = wire::model_for(&self.settings, &prompt.task);
        let mut request = wire::request(&self.settings, prompt);
        wire::attach(&mut request, photos);
        let timeout = match prompt.task {
            Task::Opinion { timeout, .. } => timeout,
            _ => self.settings.timeout,
        };
        let body = self.explained(name, self.complete(name, request, timeout).await).await?;
        let cleaned = clean::answer(&wire::content(&body));
        if cleaned.began_in_reasoning {
            self.quirks().insert((name.to_owned(), Quirk::ReasonsUnmarked));
        } else if !wire::hit_the_limit(&body) && !cleaned.ended_reasoning {
            self.quirks().remove(&(name.to_owned(), Quirk::ReasonsUnmarked));
        }
        let answer = cleaned.spoken.ok_or(ModelFailure::Empty)?;
        let is_message = matches!(prompt.task, Task::Message | Task::MessageWithPhotos { .. });
        if !is_message || !wire::hit_the_limit(&body) {
            return Ok(answer);
        }
        let may_be_reasoning =
            self.has(name, Quirk::ReasonsUnmarked) || cut_off::reads_as_reasoning(&answer);
        match may_be_reasoning && !cleaned.ended_reasoning {
            true => Err(ModelFailure::Empty),
            false => Ok(cut_off::to_whole_sentences(&answer)),
        }
    }

    async fn complete(
        &self,
        name: &str,
        mut request: Value,
        timeout: Duration,
    ) -> Result<Value, Fault> {
        let chat = self.client.chat();
        if !self.has(name, Quirk::NoSystemRole) {
            match failure::within(timeout, chat.create_byot(wire::in_order(&request))).await {
                Err(fault) if fault.is_about_roles() => {}
                answer => return answer,
            }
        }
        wire::fold_system(&mut request);
        let body = failure::within(timeout, chat.create_byot(wire::in_order(&request))).await?;
        self.quirks().insert((name.to_owned(), Quirk::NoSystemRole));
        Ok(body)
    }

    /// Returns the words that were spoken, and never none.
    pub async fn transcribe(&self, sound: Vec<u8>) -> Result<String, ModelFailure> {
        let refused = |cause: &str| ModelFailure::Refused(cause.to_owned());
        let name = self.settings.transcription.as_deref();
        let name =
            name.ok_or_else(|| refused("model.transcription was removed while the call waited"))?;
        let (audio, request) = (self.client.audio(), media::transcription(name, sound));
        let call =
            failure::within(self.settings.timeout, audio.transcription().create_byot(request))
                .await;
        let body = self.explained(name, call).await?;
        let words = body["text"].as_str().and_then(|text| clean::answer(text).spoken);
        words.ok_or_else(|| refused("it heard no words"))
    }

    fn has(&self, name: &str, quirk: Quirk) -> bool {
        self.quirks().contains(&(name.to_owned(), quirk))
    }

    fn quirks(&self) -> MutexGuard<'_, HashSet<(String, Quirk)>> {
        self.quirks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
