//! The real binary as a memory server on the loopback, for the benchmarks of search.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Result, ensure};
use axum::{Json, Router, http::StatusCode, routing::post, serve::ListenerExt};
use serde_json::Value;
use tokio::{net::TcpListener, time::sleep};

pub const TOKEN: &str = "for-the-benchmark-only";

pub struct Served {
    pub process: Child,
    pub url: String,
    client: reqwest::Client,
}

impl Served {
    /// With its store in `folder`, which may hold one already.
    pub async fn start(folder: &Path, embeddings: Option<&Embeddings>) -> Result<Self> {
        Self::start_with(folder, embeddings.map_or("", |it| &it.settings)).await
    }

    /// `model` goes on from the end of the `[model]` table.
    pub async fn start_with(folder: &Path, model: &str) -> Result<Self> {
        let client = client()?;
        let config = format!(
            "data_dir = 'data'\nkey_file = 'key'\n\
             [persona]\ntimezone = 'UTC'\n\
             [web]\nlisten = '127.0.0.1:0'\ntoken = '{TOKEN}'\n\
             [model]\ndaily_calls = 1000000\n{model}"
        );
        fs::write(folder.join("config.toml"), config)?;
        let process = Command::new(env!("CARGO_BIN_EXE_betimes"))
            .args(["run", "--config", "config.toml"])
            .current_dir(folder)
            .env_clear()
            .stderr(File::create(folder.join("log"))?)
            .spawn()?;
        let mut served = Self { process, url: String::new(), client };
        loop {
            let log = fs::read_to_string(folder.join("log"))?;
            let rest = log.split_once("listening on ").and_then(|(_, rest)| rest.split_once('\n'));
            if let Some((url, _)) = rest {
                served.url = url.to_owned();
                return Ok(served);
            }
            ensure!(served.process.try_wait()?.is_none(), "betimes run failed:\n{log}");
            sleep(Duration::from_millis(10)).await;
        }
    }

    pub async fn post(&self, route: &str, body: Value) -> Result<Value> {
        send(self.client.post(format!("{}/v1/{route}", self.url)).bearer_auth(TOKEN), body).await
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ended = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// An `/embeddings` route that counts its texts, which shows when the background work is done.
pub struct Embeddings {
    settings: String,
    texts: Arc<AtomicUsize>,
}

impl Embeddings {
    pub async fn serve<F: Future<Output = Result<Value>> + Send>(
        model: &str,
        answer: impl Fn(Value) -> F + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        let texts = Arc::<AtomicUsize>::default();
        let counted = texts.clone();
        let embed = move |Json(request): Json<Value>| async move {
            let count = request["input"].as_array().map_or(0, Vec::len);
            let answer = answer(request).await.inspect_err(|error| eprintln!("{error:#}"));
            answer.map_err(|_| StatusCode::BAD_GATEWAY).map(|answer| {
                counted.fetch_add(count, Relaxed);
                Json(answer)
            })
        };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let routes = Router::new().route("/embeddings", post(embed));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { settings: format!("embeddings = {model:?}\nembeddings_url = '{url}'"), texts })
    }

    /// Waits until it has embedded this many in all, and the last have had time to be stored.
    pub async fn wait_for(&self, texts: usize) -> Result<()> {
        let (mut done, mut idle_seconds) = (0, 0);
        while done < texts {
            let before = std::mem::replace(&mut done, self.texts.load(Relaxed));
            idle_seconds = if done == before { idle_seconds + 1 } else { 0 };
            ensure!(idle_seconds < 180, "embedding stopped at {done} of {texts} texts");
            sleep(Duration::from_secs(1)).await;
        }
        Ok(())
    }
}

pub fn client() -> Result<reqwest::Client> {
    #[expect(deprecated, reason = "it is the one that the binary is built with")]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    Ok(reqwest::Client::builder().no_proxy().build()?)
}

pub async fn send(request: reqwest::RequestBuilder, body: Value) -> Result<Value> {
    let request = request.header("content-type", "application/json").body(body.to_string());
    let response = request.send().await?;
    let (status, text) = (response.status(), response.text().await?);
    ensure!(status.is_success(), "{status}: {text}");
    Ok(serde_json::from_str(&text)?)
}
