//! `[web.tokens.NAME]`: a token that opens some scopes and nothing else.

use std::{num::NonZeroU32, path::PathBuf};

use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{Grant, ScopeRule};
use crate::config::{BadValue, Secret, values::entries};

const SHORTEST_TOKEN: usize = 16;
const REQUESTS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(6000).unwrap();

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct TokenSettings {
    /// After loading, also what `token_file` held.
    pub token: Option<Secret>,
    pub token_file: Option<PathBuf>,
    #[serde(deserialize_with = "rules")]
    pub scopes: Vec<ScopeRule>,
    pub read_only: bool,
    /// Whose memory it opens. `None` is the default character.
    pub persona: Option<String>,
    #[default(REQUESTS_PER_MINUTE)]
    pub requests_per_minute: NonZeroU32,
}

impl TokenSettings {
    pub fn grant(&self) -> Grant {
        Grant { scopes: self.scopes.clone(), read_only: self.read_only }
    }

    /// The key that a fault in the token itself is to be reported under.
    pub(super) fn key(&self) -> &'static str {
        if self.token_file.is_some() { "token_file" } else { "token" }
    }

    pub(super) fn validate(&self) -> Result<(), BadValue> {
        let token = self.token.as_ref().map_or("", Secret::expose);
        let problem = format!(
            "it needs a token of {SHORTEST_TOKEN} characters or more; `openssl rand -hex 20` makes one"
        );
        BadValue::unless(token.len() >= SHORTEST_TOKEN, self.key(), &problem)?;
        let fits_a_header = token.bytes().all(|it| it.is_ascii_graphic());
        let problem = "a token is ASCII letters, digits and marks, with no spaces";
        BadValue::unless(fits_a_header, self.key(), problem)?;
        let problem = "list what it opens, as in [\"notes\"], or [\"*\"] for all that is no chat";
        BadValue::unless(!self.scopes.is_empty(), "scopes", problem)
    }
}

fn rules<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<ScopeRule>, D::Error> {
    entries(input)?.iter().map(|it| it.parse().map_err(de::Error::custom)).collect()
}
