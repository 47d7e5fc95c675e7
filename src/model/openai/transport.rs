//! HTTP under async-openai: no hidden retries, a bounded answer, and errors that keep their status.

use std::time::Duration;

use async_openai::{Client, error::OpenAIError, middleware::HttpRequestFactory};
use chrono::{DateTime, Utc};
use http::{
    HeaderMap, HeaderValue,
    header::{AUTHORIZATION, RETRY_AFTER},
};
use reqwest::{Response, redirect};
use secrecy::SecretString;

use super::rejection::Rejection;
use crate::config::{ConfigError, ModelSettings};

const MAX_ANSWER_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_REDIRECTS: usize = 5;

/// Unlike the library's own configuration, this reads no environment and can do without a key.
pub struct Endpoint {
    base_url: String,
    key: SecretString,
    headers: HeaderMap,
}

impl async_openai::config::Config for Endpoint {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base_url)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        &self.base_url
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}

pub fn client(settings: &ModelSettings) -> Result<Client<Endpoint>, ConfigError> {
    let key = settings.api_key.as_ref().map_or("", |key| key.expose());
    let mut headers = HeaderMap::new();
    if !key.is_empty() {
        let mut bearer = HeaderValue::try_from(format!("Bearer {key}"))
            .map_err(|_| ConfigError::new("model.api_key", "a key is one line of plain text"))?;
        bearer.set_sensitive(true);
        headers.insert(AUTHORIZATION, bearer);
    }
    let endpoint = Endpoint { base_url: settings.url().to_owned(), key: key.into(), headers };
    let http = http_client(settings).map_err(|error| {
        ConfigError::new("[model]", format!("{:#}", anyhow::Error::new(error.without_url())))
    })?;
    let client = Client::build(http.clone(), endpoint);
    Ok(client.with_http_service(tower::service_fn(move |request| exchange(http.clone(), request))))
}

fn http_client(settings: &ModelSettings) -> reqwest::Result<reqwest::Client> {
    let builder = reqwest::Client::builder()
        .tls_backend_preconfigured(crate::tls::config())
        .redirect(redirect::Policy::custom(within_the_server))
        .connect_timeout(CONNECT_TIMEOUT);
    match &settings.proxy {
        Some(proxy) => builder.proxy(reqwest::Proxy::all(proxy.as_str())?).build(),
        None => builder.build(),
    }
}

/// Neither a key nor a conversation goes to a server that the settings do not name.
fn within_the_server(hop: redirect::Attempt) -> redirect::Action {
    let to = hop.url();
    let is_same = hop.previous().first().is_some_and(|named| {
        let is_made_secure = to.scheme() == "https" && (named.port(), to.port()) == (None, None);
        named.origin() == to.origin() || named.host() == to.host() && is_made_secure
    });
    match is_same {
        true if hop.previous().len() <= MOST_REDIRECTS => hop.follow(),
        true => hop.error("it redirects without end"),
        false => {
            let elsewhere = to.origin().ascii_serialization();
            hop.error(format!("it redirects to another server, {elsewhere}"))
        }
    }
}

async fn exchange(
    http: reqwest::Client,
    request: HttpRequestFactory,
) -> Result<Response, OpenAIError> {
    let mut response = http.execute(request.build().await?).await?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_ANSWER_BYTES {
            return Err(OpenAIError::Boxed("the answer is larger than 4 MiB".into()));
        }
    }
    if response.status().is_success() {
        return Ok(http::Response::new(body).into());
    }
    Err(OpenAIError::Boxed(Box::new(Rejection {
        status: response.status().as_u16(),
        retry_after: response.headers().get(RETRY_AFTER).and_then(retry_after),
        body: serde_json::from_slice(&body)
            .unwrap_or_else(|_| String::from_utf8_lossy(&body).into()),
    })))
}

/// In seconds, or as a date.
fn retry_after(header: &HeaderValue) -> Option<Duration> {
    let text = header.to_str().ok()?;
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    let until = || DateTime::parse_from_rfc2822(text).ok().map(|at| at.to_utc() - Utc::now());
    seconds.or_else(|| Some(until()?.to_std().unwrap_or_default()))
}
