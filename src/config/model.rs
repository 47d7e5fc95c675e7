//! The `[model]` section: a provider is a URL and a key.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{Address, BadValue, FallbackSettings, Provider, Secret, values::millis};
use crate::chat::{Amount, Price};

/// Room for the system text and one message.
pub(super) const LEAST_PROMPT_TOKENS: u32 = 512;
const CONTEXT_TOKENS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub base_url: Option<Address>,
    /// After loading, also what `api_key_file` held.
    pub api_key: Option<Secret>,
    pub api_key_file: Option<PathBuf>,
    pub proxy: Option<Address>,
    pub name: Option<String>,
    pub helper: Option<String>,
    /// A server of the helper's own. `api_key` is never sent there.
    pub helper_url: Option<Address>,
    pub helper_key: Option<Secret>,
    pub helper_key_file: Option<PathBuf>,
    pub vision: bool,
    pub transcription: Option<String>,
    pub speech: Option<String>,
    pub voice: Option<String>,
    /// A server of its own for speech. `api_key` is never sent there.
    pub speech_url: Option<Address>,
    pub speech_key: Option<Secret>,
    pub speech_key_file: Option<PathBuf>,
    pub embeddings: Option<String>,
    /// A server of their own for embeddings. `api_key` is never sent there.
    pub embeddings_url: Option<Address>,
    pub embeddings_key: Option<Secret>,
    pub embeddings_key_file: Option<PathBuf>,
    #[serde(rename = "timeout_ms", deserialize_with = "millis")]
    #[default(Duration::from_secs(120))]
    pub timeout: Duration,
    #[default(positive(8))]
    pub concurrency: NonZeroU32,
    /// After loading, also the default if it has grown to hold a card.
    pub context_tokens: Option<u32>,
    #[default(positive(1024))]
    pub max_reply_tokens: NonZeroU32,
    pub extra_body: serde_json::Map<String, serde_json::Value>,
    #[default(2000)]
    pub daily_calls: u32,
    #[default(300)]
    pub daily_calls_per_person: u32,
    #[default(500)]
    pub daily_calls_per_group: u32,
    pub price: Option<Price>,
    /// Default: `price`.
    pub helper_price: Option<Price>,
    /// For a million tokens.
    pub embeddings_price: Option<Amount>,
    pub daily_spend: Option<Amount>,
    pub fallbacks: Vec<FallbackSettings>,
}

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}

impl ModelSettings {
    pub fn is_configured(&self) -> bool {
        self.base_url.is_some() || self.api_key.is_some()
    }

    pub fn url(&self) -> &str {
        self.base_url.as_ref().map_or(Provider::OPENAI.url, Address::as_str)
    }

    pub fn is_openai(&self) -> bool {
        self.url() == Provider::OPENAI.url
    }

    pub fn name(&self) -> &str {
        self.name
            .as_deref()
            .unwrap_or_else(|| Provider::at(self.url()).unwrap_or(Provider::OPENAI).model)
    }

    /// The settings for a client of the embedding server, if embeddings are on.
    pub fn for_embeddings(&self) -> Option<Self> {
        let mut settings = self.embeddings.is_some().then(|| self.clone())?;
        if self.embeddings_url.is_some() {
            settings.base_url.clone_from(&self.embeddings_url);
            settings.api_key.clone_from(&self.embeddings_key);
        }
        Some(settings)
    }

    /// Of a chat model on this server.
    pub fn price_of(&self, name: &str) -> Option<Price> {
        self.helper_price.filter(|_| self.helper.as_deref() == Some(name)).or(self.price)
    }

    pub fn price_of_embeddings(&self) -> Option<Price> {
        self.embeddings_price.map(|input| Price { input, ..Price::default() })
    }

    pub fn context_tokens(&self) -> u32 {
        self.context_tokens.unwrap_or(CONTEXT_TOKENS)
    }

    /// What the context holds once the reply has its room.
    pub fn prompt_tokens(&self) -> u32 {
        self.context_tokens().saturating_sub(self.max_reply_tokens.get())
    }

    pub(super) fn validate(&self) -> Result<(), BadValue> {
        self.validate_servers()?;
        let models = [
            ("name", &self.name),
            ("helper", &self.helper),
            ("transcription", &self.transcription),
        ];
        for (key, name) in models {
            let is_served = name.is_none() || self.is_configured();
            BadValue::unless(is_served, key, "a model needs base_url, api_key or both")?;
        }
        let is_served = self.for_embeddings().is_none_or(|settings| settings.is_configured());
        BadValue::unless(is_served, "embeddings", "it needs base_url, api_key or embeddings_url")?;
        let is_named = self.embeddings_url.is_none() || self.embeddings.is_some();
        BadValue::unless(is_named, "embeddings_url", "name the model too, as embeddings")?;
        let is_used = self.embeddings_key.is_none() || self.embeddings_url.is_some();
        BadValue::unless(is_used, "embeddings_key", "it is only for embeddings_url")?;
        self.validate_speech()?;
        self.validate_prices()?;
        BadValue::unless(!self.timeout.is_zero(), "timeout_ms", "it must be above 0")?;
        let problem = format!("it must exceed max_reply_tokens by {LEAST_PROMPT_TOKENS} or more");
        BadValue::unless(self.prompt_tokens() >= LEAST_PROMPT_TOKENS, "context_tokens", &problem)?;
        validate_extra_body(&self.extra_body)
    }

    fn validate_prices(&self) -> Result<(), BadValue> {
        let fallbacks = self.fallbacks.iter().any(|it| it.price.is_some());
        for (key, is_set) in [
            ("daily_spend", self.daily_spend.is_some()),
            ("helper_price", self.helper_price.is_some()),
            ("embeddings_price", self.embeddings_price.is_some()),
            ("fallbacks", fallbacks),
        ] {
            let cure = "money is counted only with model.price, as in price = { input = 0.1, output = 0.4 }";
            BadValue::unless(!is_set || self.price.is_some(), key, cure)?;
        }
        let has_helper = self.helper.is_some() || self.helper_url.is_some();
        let cure = "it is only for model.helper or model.helper_url";
        BadValue::unless(self.helper_price.is_none() || has_helper, "helper_price", cure)
    }
}

pub(super) fn validate_extra_body(
    fields: &serde_json::Map<String, serde_json::Value>,
) -> Result<(), BadValue> {
    match ["messages", "stream"].into_iter().find(|key| fields.contains_key(*key)) {
        Some(key) => Err(BadValue::new("extra_body", format!("`{key}` cannot be set"))),
        None => Ok(()),
    }
}
