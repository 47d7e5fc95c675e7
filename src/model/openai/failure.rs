//! From a request that went wrong to a failure that the mind can act on, and the operator can read.

use std::{cmp::Reverse, time::Duration};

use async_openai::error::OpenAIError;
use serde_json::Value;

use super::{
    OpenAi,
    rejection::{Meaning, Rejection},
    wire,
};
use crate::{
    chat::{ModelFailure, ModelResult},
    config::ModelSettings,
};

const CAUSE_BYTES: usize = 300;
const LIST_WITHIN: Duration = Duration::from_secs(10);
/// A gateway has hundreds, and these must fit in a message.
const MOST_NAMED: usize = 20;
const LONGEST_NAME: usize = 80;

pub enum Fault {
    Rejected(Rejection),
    Other(ModelFailure),
}

impl Fault {
    pub fn is_about_roles(&self) -> bool {
        matches!(self, Self::Rejected(it) if it.meaning() == Meaning::NoSystemRole)
    }
}

impl From<OpenAIError> for Fault {
    fn from(error: OpenAIError) -> Self {
        let unavailable =
            |cause| Self::Other(ModelFailure::Unavailable { cause, retry_after: None });
        match error {
            OpenAIError::Boxed(error) => match error.downcast::<Rejection>() {
                Ok(rejection) => Self::Rejected(*rejection),
                Err(other) => Self::Other(ModelFailure::Refused(other.to_string())),
            },
            OpenAIError::Reqwest(error) => {
                let cause = anyhow::Error::new(error.without_url());
                unavailable(format!("{}; check model.base_url", cause.root_cause()))
            }
            // The library's own message would quote the whole body.
            _ => unavailable("its answer is not JSON; check model.base_url".to_owned()),
        }
    }
}

pub async fn within(
    timeout: Duration,
    call: impl Future<Output = Result<Value, OpenAIError>>,
) -> Result<Value, Fault> {
    let answer = tokio::time::timeout(timeout, call).await;
    let body = answer.map_err(|_| Fault::Other(ModelFailure::TimedOut))??;
    wire::rejection_in(&body).map_or(Ok(body), |rejection| Err(Fault::Rejected(rejection)))
}

impl OpenAi {
    /// `name` is the model that was asked for.
    pub(super) async fn explained(
        &self,
        name: &str,
        answer: Result<Value, Fault>,
    ) -> ModelResult<Value> {
        let rejection = match answer {
            Ok(body) => return Ok(body),
            Err(Fault::Other(failure)) => return Err(failure),
            Err(Fault::Rejected(rejection)) => rejection,
        };
        let Rejection { status, retry_after, .. } = rejection;
        let mut message = rejection.message().to_owned();
        if let Some(key) = &self.settings.api_key {
            message = key.scrub(&message);
        }
        let cause =
            format!("status {status}: {}", &message[..message.floor_char_boundary(CAUSE_BYTES)]);
        Err(match rejection.meaning() {
            Meaning::Passing => ModelFailure::Unavailable { cause, retry_after },
            Meaning::DeadKey => ModelFailure::KeyRejected(cause),
            Meaning::TooLarge => ModelFailure::TooLarge(cause),
            Meaning::Objection => ModelFailure::Objected(cause),
            Meaning::NoSystemRole | Meaning::Other => ModelFailure::Refused(cause),
            Meaning::NoSuchModel => self.missing(name, cause).await,
        })
    }

    async fn missing(&self, name: &str, cause: String) -> ModelFailure {
        let listed = within(LIST_WITHIN, self.client.models().list_byot()).await;
        let mut on_offer = names_in(&listed.unwrap_or_default());
        // A retired model may linger in the list, and is no help there.
        on_offer.retain(|other| other != name);
        let likeness =
            |other: &str| name.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        on_offer.sort_by_cached_key(|other| (Reverse(likeness(other)), other.clone()));
        on_offer.truncate(MOST_NAMED);
        ModelFailure::NoSuchModel { name: name.to_owned(), cause, on_offer }
    }
}

/// The models that a server lists.
pub async fn on_offer(settings: &ModelSettings) -> ModelResult<Vec<String>> {
    let server = OpenAi::new(settings).map_err(|it| ModelFailure::Refused(it.to_string()))?;
    let listed = within(LIST_WITHIN, server.client.models().list_byot()).await;
    server.explained("", listed).await.map(|it| names_in(&it))
}

fn names_in(listed: &Value) -> Vec<String> {
    let models = listed["data"].as_array().or(listed.as_array()).into_iter().flatten();
    let names = models.filter_map(|model| model["id"].as_str());
    names.filter(|it| it.len() <= LONGEST_NAME).map(str::to_owned).collect()
}
