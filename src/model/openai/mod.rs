//! The client for any OpenAI-compatible server.

mod embeddings;
mod failure;
mod rejection;
pub mod speech;
mod tool_calls;
mod transcription;
mod transport;
mod wire;

use std::{collections::HashSet, sync::Arc, time::Duration};

use async_openai::Client;
use async_trait::async_trait;
use serde_json::Value;
use tracing::warn;

use super::{
    clean, cut_off,
    traits::{Chat, OnDraft, Photo},
};
use crate::{
    chat::{Bill, Completion, Ending, ModelFailure, ModelResult, Prompt, Task, ToolCall},
    config::{ConfigError, ModelSettings},
};
use failure::Fault;
pub use failure::on_offer;
use parking_lot::Mutex;
use transport::Endpoint;

pub struct OpenAi {
    client: Client<Endpoint>,
    settings: ModelSettings,
    quirks: Mutex<HashSet<(String, Quirk)>>,
}

/// What a model has shown of itself since the settings were loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Quirk {
    NoSystemRole,
    NoTools,
    /// Its server does not parse its calls, and so cannot show them to it again beside their results.
    CallsInText,
    /// Its template opens the reasoning, so an answer that is cut off shows no tag at all.
    ReasonsUnmarked,
}

#[async_trait]
impl Chat for OpenAi {
    async fn ask(&self, prompt: &Prompt, photos: Vec<Photo>, _: OnDraft<'_>) -> ModelResult {
        let name = wire::model_for(&self.settings, &prompt.task);
        let body = match self.with_tools(name, prompt, &photos).await? {
            Some((body, calls)) if calls.is_empty() => body,
            Some((body, calls)) => {
                return Ok(Completion {
                    calls,
                    bill: self.bill(name, &body),
                    ..Completion::of("")
                });
            }
            None => self.without_tools(name, prompt, photos).await?,
        };
        let (cleaned, ending) = (clean::answer(&wire::content(&body)), wire::ending(&body));
        if cleaned.began_in_reasoning {
            self.quirks.lock().insert((name.to_owned(), Quirk::ReasonsUnmarked));
        } else if ending == Ending::Finished && !cleaned.ended_reasoning && prompt.task.is_message()
        {
            // An answer that is held to a schema has no reasoning, whatever the model.
            self.quirks.lock().remove(&(name.to_owned(), Quirk::ReasonsUnmarked));
        }
        let bill = self.bill(name, &body);
        let text = cleaned.spoken.ok_or(ModelFailure::Empty(bill))?;
        if ending == Ending::TokenLimit
            && prompt.task.is_message()
            && !cleaned.ended_reasoning
            && (self.has(name, Quirk::ReasonsUnmarked) || cut_off::reads_as_reasoning(&text))
        {
            return Err(ModelFailure::Empty(bill));
        }
        Ok(Completion { ending, bill, ..Completion::of(text) })
    }
}

impl OpenAi {
    pub fn new(settings: &ModelSettings) -> Result<Arc<Self>, ConfigError> {
        let client = transport::client(settings)?;
        Ok(Arc::new(Self { client, settings: settings.clone(), quirks: Mutex::default() }))
    }

    async fn without_tools(
        &self,
        name: &str,
        prompt: &Prompt,
        photos: Vec<Photo>,
    ) -> ModelResult<Value> {
        let mut request = wire::request(&self.settings, prompt);
        wire::attach(&mut request, photos);
        let timeout = match prompt.task {
            Task::Opinion { timeout, .. } => timeout,
            _ => self.settings.timeout,
        };
        self.explained(name, self.complete(name, request, timeout).await).await
    }

    /// `None` if there are none to offer, or the request is refused with them, which costs nothing.
    async fn with_tools(
        &self,
        name: &str,
        prompt: &Prompt,
        photos: &[Photo],
    ) -> ModelResult<Option<(Value, Vec<ToolCall>)>> {
        let takes_them = !self.has(name, Quirk::NoTools)
            && (prompt.tools.results.is_empty() || !self.has(name, Quirk::CallsInText));
        let Some(offer) =
            prompt.tools.offer.as_ref().filter(|it| takes_them && !it.tools.is_empty())
        else {
            return Ok(None);
        };
        let mut request = wire::request(&self.settings, prompt);
        tool_calls::offer(&mut request, prompt, offer);
        wire::attach(&mut request, photos.to_vec());
        match self.complete(name, request, self.settings.timeout).await {
            Err(Fault::Rejected(rejection)) if tool_calls::may_be_why(&rejection) => {
                warn!(
                    "model: {name} refused a request with tools (status {}), and is asked without",
                    rejection.status
                );
                // A refusal later in a reply is of those calls, and not of tools as such.
                if prompt.tools.results.is_empty() && tool_calls::are_unsupported(&rejection) {
                    self.quirks.lock().insert((name.to_owned(), Quirk::NoTools));
                }
                Ok(None)
            }
            answer => {
                let body = self.explained(name, answer).await?;
                let calls = tool_calls::read(&body, &offer.tools)
                    .ok_or_else(|| ModelFailure::Empty(self.bill(name, &body)))?;
                if !calls.is_empty() && tool_calls::parsed(&body).is_none() {
                    self.quirks.lock().insert((name.to_owned(), Quirk::CallsInText));
                }
                Ok(Some((body, calls)))
            }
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
        self.quirks.lock().insert((name.to_owned(), Quirk::NoSystemRole));
        Ok(body)
    }

    fn bill(&self, name: &str, body: &Value) -> Option<Bill> {
        Some(wire::tokens(body)?.at(self.settings.price_of(name)))
    }

    fn has(&self, name: &str, quirk: Quirk) -> bool {
        self.quirks.lock().contains(&(name.to_owned(), quirk))
    }
}
