//! The `/audio/speech` route.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use async_openai::{
    Client,
    error::OpenAIError,
    types::audio::{CreateSpeechRequest, SpeechModel, SpeechResponseFormat, Voice},
};
use tokio::{sync::Semaphore, time::timeout};

use super::{
    rejection::{Meaning, Rejection},
    transport::{self, Endpoint},
};
use crate::{
    chat::{Recording, SoundFormat, excerpt},
    config::{ConfigError, ModelSettings, Secret},
    model::sound,
};

/// The words are ready, and only wait to be spoken.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// Any more are sent as text, so that nobody waits for someone else's speech.
const MOST_AT_ONCE: usize = 16;
const CAUSE_CHARACTERS: usize = 300;

pub struct Speaker {
    client: Client<Endpoint>,
    model: String,
    voice: String,
    key: Option<Secret>,
    patience: Duration,
    /// What to ask for, once the server has shown it.
    format: OnceLock<SoundFormat>,
    places: Semaphore,
}

/// Its words are fit for the log.
#[derive(Debug, thiserror::Error)]
pub enum SpeechFailure {
    #[error("{0}; check model.speech_url or model.base_url, and its key")]
    Unavailable(String),
    #[error("{0}; check model.speech and model.voice")]
    Refused(String),
    #[error("no answer within {} s", .0.as_secs_f32())]
    TimedOut(Duration),
    #[error("its answer is {0}; a voice message needs Opus in Ogg, or MP3")]
    Unfit(String),
    #[error("{MOST_AT_ONCE} replies are being spoken already")]
    Busy,
}

impl SpeechFailure {
    /// No model worked on the call.
    pub fn was_free(&self) -> bool {
        matches!(self, Self::Unavailable(_) | Self::Refused(_) | Self::Busy)
    }
}

impl Speaker {
    /// `None` if speech is off.
    pub fn new(settings: &ModelSettings) -> Result<Option<Arc<Self>>, ConfigError> {
        let Some(settings) = settings.for_speech() else { return Ok(None) };
        Ok(Some(Arc::new(Self {
            client: transport::client(&settings)?,
            voice: settings.voice().to_owned(),
            model: settings.speech.unwrap_or_default(),
            key: settings.api_key,
            patience: settings.timeout.min(LONGEST_WAIT),
            format: OnceLock::new(),
            places: Semaphore::new(MOST_AT_ONCE),
        })))
    }

    pub async fn speak(&self, words: &str) -> Result<Recording, SpeechFailure> {
        let _place = self.places.try_acquire().map_err(|_| SpeechFailure::Busy)?;
        let answer = timeout(self.patience, self.in_a_fit_format(words)).await;
        answer.map_err(|_| SpeechFailure::TimedOut(self.patience))?
    }

    /// Some servers refuse Opus, and some send another format for it. Nearly all have MP3.
    async fn in_a_fit_format(&self, words: &str) -> Result<Recording, SpeechFailure> {
        use SoundFormat::*;
        use SpeechFailure::*;
        if let Some(&known) = self.format.get() {
            return self.request(words, known).await;
        }
        let (format, answer) = match self.request(words, Opus).await {
            Err(Refused(_)) => (Mp3, self.request(words, Mp3).await),
            // That has been paid for, so it is not asked for a second time, whatever comes of MP3.
            Err(Unfit(_)) => {
                self.format.get_or_init(|| Mp3);
                (Mp3, self.request(words, Mp3).await)
            }
            answer => (Opus, answer),
        };
        answer.inspect(|_| _ = self.format.set(format))
    }

    async fn request(&self, words: &str, format: SoundFormat) -> Result<Recording, SpeechFailure> {
        let request = CreateSpeechRequest {
            input: words.to_owned(),
            model: SpeechModel::Other(self.model.clone()),
            voice: Voice::Other(self.voice.clone()),
            response_format: Some(match format {
                SoundFormat::Opus => SpeechResponseFormat::Opus,
                SoundFormat::Mp3 => SpeechResponseFormat::Mp3,
            }),
            ..Default::default()
        };
        match self.client.audio().speech().create(request).await {
            Ok(answer) => sound::recording(&answer.bytes).map_err(SpeechFailure::Unfit),
            Err(error) => Err(self.explained(error, words)),
        }
    }

    fn explained(&self, error: OpenAIError, words: &str) -> SpeechFailure {
        let rejection = match error {
            OpenAIError::Boxed(error) => match error.downcast::<Rejection>() {
                Ok(rejection) => rejection,
                Err(_) => return SpeechFailure::Unfit("larger than 4 MiB".to_owned()),
            },
            OpenAIError::Reqwest(error) => {
                let cause = anyhow::Error::new(error.without_url());
                return SpeechFailure::Unavailable(cause.root_cause().to_string());
            }
            _ => return SpeechFailure::Unavailable("the request could not be made".to_owned()),
        };
        // A server may quote what it was sent.
        let message = rejection.message().replace(words, "<the reply>");
        let message = self.key.as_ref().map_or(message.clone(), |key| key.scrub(&message));
        let cause = format!("status {}: {}", rejection.status, excerpt(&message, CAUSE_CHARACTERS));
        match (rejection.status, rejection.meaning()) {
            (_, Meaning::DeadKey) => SpeechFailure::Unavailable(cause),
            // A server that lacks an encoder for the format answers so.
            (500 | 501, _) => SpeechFailure::Refused(cause),
            (_, Meaning::Passing) => SpeechFailure::Unavailable(cause),
            _ => SpeechFailure::Refused(cause),
        }
    }
}
