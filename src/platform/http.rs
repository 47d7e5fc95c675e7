//! The HTTP client under both platforms' libraries, and what its failures mean.

use std::{error::Error, iter, time::Duration};

use telegram_reqwest::{Client, Proxy, Response, Url, redirect::Policy};

use super::{Fatal, SendError};
use crate::{config::Address, tls};

/// Shorter than any call's time limit, so that a host that is down is told from one that hangs.
const CONNECT_WITHIN: Duration = Duration::from_secs(5);

/// `section` is the platform's table in the configuration.
pub fn client(section: &str, proxy: Option<&Address>) -> Result<Client, Fatal> {
    // A redirect would lead off the platform, with Telegram's token in the Referer.
    let mut builder = Client::builder()
        .use_preconfigured_tls(tls::config())
        .connect_timeout(CONNECT_WITHIN)
        .redirect(Policy::none());
    if let Some(proxy) = proxy {
        builder = builder.proxy(Proxy::all(proxy.as_str()).map_err(|_| {
            Fatal(format!("{section}.proxy is no proxy; write it as \"socks5://127.0.0.1:1080\""))
        })?);
    }
    builder
        .build()
        .map_err(|error| Fatal(format!("cannot set up HTTP for {section}: {}", root_cause(&error))))
}

pub fn api_url(section: &str, address: &Address) -> Result<Url, Fatal> {
    let url = Url::parse(address.as_str()).ok().filter(|url| url.scheme().starts_with("http"));
    url.ok_or_else(|| Fatal(format!("{section}.api_url must begin with http:// or https://")))
}

/// One step of an exchange, within a time limit.
pub async fn within<T>(
    limit: Duration,
    step: impl Future<Output = telegram_reqwest::Result<T>>,
) -> Result<T, SendError> {
    match tokio::time::timeout(limit, step).await {
        Ok(Ok(done)) => Ok(done),
        Ok(Err(error)) if error.is_connect() => Err(SendError::not_sent(root_cause(&error))),
        Ok(Err(error)) => Err(SendError::Unknown(root_cause(&error))),
        Err(_) => Err(SendError::Unknown(format!("no answer within {} s", limit.as_secs()))),
    }
}

/// `None` if it has more than `most` bytes.
pub async fn body(
    mut response: Response,
    most: usize,
) -> telegram_reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > most {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// The error's own words hold the URL, and with it a token; those of its sources do not.
pub fn root_cause(error: &telegram_reqwest::Error) -> String {
    let deepest = iter::successors(error.source(), |&source| source.source()).last();
    deepest.map_or_else(|| "the connection failed".to_owned(), ToString::to_string)
}

impl SendError {
    pub(super) fn not_sent(cause: impl Into<String>) -> Self {
        Self::NotSent { cause: cause.into(), retry_after: None }
    }

    /// The wait that the platform has asked for.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        if let Self::NotSent { retry_after, .. } = self { *retry_after } else { None }
    }

    /// The cause alone, for calls that send no message.
    pub fn cause(&self) -> &str {
        match self {
            Self::NotSent { cause, .. }
            | Self::Unknown(cause)
            | Self::Unreachable(cause)
            | Self::Refused(cause) => cause,
        }
    }
}
