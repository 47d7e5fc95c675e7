//! The providers that `betimes init` offers, each with a model that suits short chat.

use serde_json::{Map, Value};

pub struct Provider {
    pub name: &'static str,
    pub url: &'static str,
    pub model: &'static str,
    /// Left to itself the model reasons first, which is slow and can use up `max_reply_tokens`.
    no_reasoning: &'static str,
}

impl Provider {
    pub const OPENAI: Self = Self {
        name: "openai",
        url: "https://api.openai.com/v1",
        model: "gpt-6-luna",
        no_reasoning: r#"{"reasoning_effort": "none"}"#,
    };

    pub const ALL: [Self; 4] = [
        Self {
            name: "ollama",
            url: "http://127.0.0.1:11434/v1",
            model: "llama3.2",
            no_reasoning: "{}",
        },
        Self::OPENAI,
        Self {
            name: "openrouter",
            url: "https://openrouter.ai/api/v1",
            model: "openai/gpt-6-luna",
            no_reasoning: r#"{"reasoning": {"effort": "none"}}"#,
        },
        Self {
            name: "deepseek",
            url: "https://api.deepseek.com/v1",
            model: "deepseek-flash",
            no_reasoning: r#"{"thinking": {"type": "disabled"}}"#,
        },
    ];

    /// DeepSeek gives its address both with `/v1` and without.
    pub fn at(url: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|it| it.url.trim_end_matches("/v1") == url.trim_end_matches("/v1"))
    }

    /// What a request for its own `model` holds besides the usual.
    pub fn request_fields(&self) -> Map<String, Value> {
        serde_json::from_str(self.no_reasoning).unwrap_or_default()
    }
}
