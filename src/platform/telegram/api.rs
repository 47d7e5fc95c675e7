//! Calls to the Bot API, and their time limits.
//!
//! The payloads are teloxide's. Its own requests drop the status, which tells an outage from a
//! message that may have arrived, and sleep for 10 s after a 5xx.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use telegram_reqwest::{Client, RequestBuilder, Url, multipart::Form};
use teloxide::{net::TELEGRAM_API_URL, payloads::GetMe, requests::Payload};
use tokio::time::Instant;

use super::failure::Failure;
use crate::{
    config::{PlatformSettings, Secret},
    platform::{Fatal, http},
};

const ANSWER_WITHIN: Duration = Duration::from_secs(12);
/// Longer, since a send that is given up on may be doubled.
const SEND_WITHIN: Duration = Duration::from_secs(30);
const UPLOAD_WITHIN: Duration = Duration::from_secs(60);

pub struct Api {
    pub client: Client,
    base: Url,
    token: Secret,
}

#[derive(Deserialize)]
struct Success<T> {
    result: T,
}

impl Api {
    pub fn new(settings: &PlatformSettings) -> Result<Self, Fatal> {
        let token = settings.token.clone().filter(|token| is_well_formed(token.expose()));
        let token = token.ok_or_else(|| {
            let cure = "copy it whole from @BotFather, as in \"123456:AbC-dEf\"";
            Fatal(format!("telegram.token is not a bot token; {cure}"))
        })?;
        let client = http::client("telegram", settings.proxy.as_ref())?;
        let base = match &settings.api_url {
            Some(address) => http::api_url("telegram", address)?,
            None => TELEGRAM_API_URL.parse().expect("the address is a constant"),
        };
        Ok(Self { client, base, token })
    }

    /// Reads the result as a `T` of our own, which asks less of it than teloxide's type does.
    pub async fn call<T, P>(&self, payload: P) -> Result<T, Failure>
    where
        T: DeserializeOwned,
        P: Payload + Serialize,
    {
        let limit = ANSWER_WITHIN + payload.timeout_hint().unwrap_or_default();
        self.answer(self.post(P::NAME).json(&payload), limit).await
    }

    /// As [`Api::call`], with more patience.
    pub async fn send<P: Payload + Serialize>(&self, payload: P) -> Result<Value, Failure> {
        self.answer(self.post(P::NAME).json(&payload), SEND_WITHIN).await
    }

    pub async fn upload(&self, method: &str, form: Form) -> Result<Value, Failure> {
        self.answer(self.post(method).multipart(form), UPLOAD_WITHIN).await
    }

    pub async fn is_up(&self) -> bool {
        self.send(GetMe::new()).await.is_ok()
    }

    /// It holds the token.
    pub fn file_url(&self, path: &str) -> Url {
        self.url(["file", &self.bot()].into_iter().chain(path.split('/')))
    }

    fn post(&self, method: &str) -> RequestBuilder {
        self.client.post(self.url([&self.bot(), method]))
    }

    fn bot(&self) -> String {
        format!("bot{}", self.token.expose())
    }

    fn url<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    async fn answer<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        limit: Duration,
    ) -> Result<T, Failure> {
        let began = Instant::now();
        let exchange = async {
            let response = request.send().await?;
            Ok((response.status().as_u16(), response.bytes().await?))
        };
        let (status, body) = http::within(limit, exchange).await.map_err(Failure::Other)?;
        match serde_json::from_slice(&body) {
            Ok(Success { result }) if status == 200 => Ok(result),
            _ => Err(Failure::of(status, &body, began.elapsed(), &self.token)),
        }
    }
}

fn is_well_formed(token: &str) -> bool {
    let is_in_secret = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    token.split_once(':').is_some_and(|(id, secret)| {
        id.parse::<u64>().is_ok() && !secret.is_empty() && secret.bytes().all(is_in_secret)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn api(token: &str) -> Result<Api, Fatal> {
        let api_url = "http://127.0.0.1:1".to_owned().try_into().ok();
        Api::new(&PlatformSettings {
            token: Some(token.to_owned().into()),
            api_url,
            ..<_>::default()
        })
    }

    #[test]
    fn a_malformed_token_names_the_setting() {
        for token in ["", "123456", "bot1:abc", "1:", "1:a b", "1:a/../b", "1:聊"] {
            assert!(api(token).err().unwrap().0.starts_with("telegram.token"), "{token}");
        }
    }
}
