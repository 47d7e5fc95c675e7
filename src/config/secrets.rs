//! The values that must stay out of logs.

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

/// A token or key. Its `Debug` hides it.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Secret(SecretString);

impl Secret {
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// Makes a library's or a server's words fit for the log.
    pub fn scrub(&self, text: &str) -> String {
        text.replace(self.expose(), "<secret>")
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.trim_start_matches('\u{feff}').trim().into())
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

/// The address of a server or a proxy. It may hold a password, so it is never shown whole.
#[derive(Clone, derive_more::Debug, PartialEq, Deserialize)]
#[debug("{}", self.host())]
#[serde(try_from = "String")]
pub struct Address(reqwest::Url);

impl Address {
    /// Without a closing slash.
    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = reqwest::Url::parse(text.trim()).ok();
        url.filter(|url| ["http", "https", "socks5", "socks5h"].contains(&url.scheme()))
            .map(Self)
            .ok_or("not an address; write it whole, as in \"http://127.0.0.1:8080\"")
    }
}
