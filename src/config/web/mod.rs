//! The `[web]` section.

mod grant;
mod tokens;
mod words;

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
};

use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{BadValue, Secret, values::as_written};
pub use grant::{Grant, ScopeRule};
pub use tokens::TokenSettings;
pub use words::AgentWords;

/// More than the store can take, so that only a runaway client meets it.
const REQUESTS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(600_000).unwrap();

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct WebSettings {
    /// `None` turns it off.
    #[serde(deserialize_with = "address")]
    #[default(Some((Ipv4Addr::LOCALHOST, 7420).into()))]
    pub listen: Option<SocketAddr>,
    /// After loading, also what `token_file` held. Without one, it is derived from the store's key.
    pub token: Option<Secret>,
    pub token_file: Option<PathBuf>,
    /// For the main token.
    #[default(REQUESTS_PER_MINUTE)]
    pub requests_per_minute: NonZeroU32,
    pub tokens: BTreeMap<String, TokenSettings>,
}

impl WebSettings {
    /// `find` looks for a character by its key or name, which a card may give.
    pub fn validate(&self, find: impl Fn(&str) -> Result<(), String>) -> Result<(), BadValue> {
        for (name, own) in &self.tokens {
            let table = format!("web.tokens.{name}");
            let is_plain = |it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
            let is_plain = !name.is_empty() && name.bytes().all(is_plain);
            BadValue::unless(is_plain, &table, "a token's name is made of a-z, 0-9, - and _")?;
            own.validate().map_err(|bad| bad.within(&table))?;
            let earlier = self.tokens.range(..name.clone()).find(|it| it.1.token == own.token);
            let twin = earlier.map(|(other, _)| format!("[web.tokens.{other}]"));
            if let Some(twin) = twin.or((own.token == self.token).then(|| "[web]".to_owned())) {
                let problem = format!("{twin} has the same token; give each its own");
                return Err(BadValue::new(own.key(), problem).within(&table));
            }
            let persona = own.persona.as_deref().map_or(Ok(()), &find);
            persona.map_err(|unknown| BadValue::new("persona", unknown).within(&table))?;
        }
        Ok(())
    }

    /// Keeps what only a restart can change as it is in `running`, and says whether it differed.
    pub fn keep_fixed_keys(&mut self, running: &Self) -> bool {
        let (tokens, requests_per_minute) = (self.tokens.clone(), self.requests_per_minute);
        let kept = Self { tokens, requests_per_minute, ..running.clone() };
        std::mem::replace(self, kept) != *self
    }
}

fn address<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    let text = as_written(input)?;
    let address = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
    if address.is_empty() {
        return Ok(None);
    }
    address.parse().map(Some).map_err(|_| {
        de::Error::custom(format!(
            "`{text}` is not an address and a port; write \"127.0.0.1:7420\", or \"\" for none"
        ))
    })
}
