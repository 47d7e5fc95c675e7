//! One repository of the Hugging Face hub, fetched into the hub's usual layout.
//!
//! The hub's crate gives the client, the addresses and the layout. The transfer is ours: the crate's
//! has no time-out, checks no hash, and fails on a mirror that leaves the hash off a partial answer.

use std::{
    env,
    fs::{self, File, OpenOptions},
    io::{self, Write},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hf_hub::{
    Cache, CacheRepo, Repo, RepoType,
    api::{
        RepoInfo,
        tokio::{Api, ApiBuilder, ApiRepo},
    },
};
use reqwest::{Client, RequestBuilder, Response, StatusCode, header, redirect::Policy};
use ring::digest;
use tokio::time::{sleep, timeout};

use super::{ledger::Ledger, progress::Progress, room::gigabytes};

/// For tries in a row that bring nothing.
const MOST_TRIES: u32 = 3;
const MOST_REDIRECTS: usize = 5;

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|it| !it.is_empty())
}

fn home() -> Option<PathBuf> {
    let caches = || {
        variable("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cache")))
    };
    variable("HF_HOME").map(PathBuf::from).or_else(|| Some(caches()?.join("huggingface")))
}

/// Where the hub's other clients keep their models too.
pub fn usual_cache() -> Option<PathBuf> {
    variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")))
}

#[derive(Debug, thiserror::Error)]
#[error("the hub has no such repository or revision, or wants an HF_TOKEN for it ({0})")]
pub struct NotThere(StatusCode);

pub struct Repository {
    name: String,
    api: Api,
    remote: ApiRepo,
    cache: CacheRepo,
    token: Option<String>,
    /// How long the hub may be silent.
    patience: Duration,
    commit: String,
    pub files: Vec<String>,
}

pub struct Remote {
    pub name: String,
    /// SHA-256 for a large file, and git's for a small one.
    pub hash: String,
    pub size: u64,
}

impl Repository {
    pub async fn open(dir: &Path, name: &str, revision: Option<&str>) -> Result<Self> {
        let is_offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|it| ["1", "on", "yes", "true"].contains(&&*it.to_lowercase()));
        ensure!(!is_offline, "it is not on disk, and HF_HUB_OFFLINE is set");
        let token = variable("HF_TOKEN").or_else(|| Cache::new(home()?.join("hub")).token());
        let cache = Cache::new(dir.to_owned());
        let mut api = ApiBuilder::from_cache(cache.clone()).with_token(token.clone());
        if let Some(endpoint) = variable("HF_ENDPOINT") {
            api = api.with_endpoint(endpoint.trim_end_matches('/').to_owned());
        }
        let (api, seconds) =
            (api.build()?, variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse().ok()));
        let patience = Duration::from_secs(seconds.unwrap_or(30));
        let at = |revision: &str| {
            Repo::with_revision(name.to_owned(), RepoType::Model, revision.to_owned())
        };
        let listing =
            send(api.repo(at(revision.unwrap_or("main"))).info_request(), patience).await?;
        let RepoInfo { sha, siblings } = timeout(patience, listing.json())
            .await?
            .context("the hub's answer is not as expected")?;
        ensure!(is_hash(&sha), "the hub's answer names no revision");
        let files = siblings
            .into_iter()
            .map(|it| it.rfilename)
            .filter(|it| it.split('/').all(|part| !matches!(part, "" | "..")));
        Ok(Self {
            name: name.to_owned(),
            remote: api.repo(at(&sha)),
            cache: cache.repo(at(&sha)),
            api,
            token,
            patience,
            files: files.collect(),
            commit: sha,
        })
    }

    pub fn snapshot(&self) -> PathBuf {
        self.cache.pointer_path(&self.commit)
    }

    pub async fn describe(&self, name: &str) -> Result<Remote> {
        // The hash is on the hub's own answer, and not on that of the server that it points to.
        let client = Client::builder().redirect(Policy::none()).build()?;
        let mut url: reqwest::Url = self.remote.url(name).parse()?;
        for _ in 0..MOST_REDIRECTS {
            let request =
                self.token.iter().fold(client.head(url.clone()), RequestBuilder::bearer_auth);
            let answer = send(request, self.patience).await?;
            let header = |name: &str| answer.headers().get(name)?.to_str().ok();
            if let Some(next) =
                header("location").filter(|it| it.starts_with('/') && !it.starts_with("//"))
            {
                url = url.join(next)?;
                continue;
            }
            let hash = header("x-linked-etag")
                .or(header("etag"))
                .map(|it| it.trim_start_matches("W/").trim_matches('"'));
            let size =
                header("x-linked-size").or(header("content-length")).and_then(|it| it.parse().ok());
            let (hash, size) = hash
                .filter(|it| is_hash(it))
                .zip(size)
                .with_context(|| format!("the hub gives no hash and size for {name}"))?;
            return Ok(Remote { name: name.to_owned(), hash: hash.to_owned(), size });
        }
        bail!("the hub redirects without end")
    }

    fn partial(&self, file: &Remote) -> PathBuf {
        self.cache.blob_path(&file.hash).with_extension("incomplete")
    }

    pub fn bytes_to_fetch(&self, file: &Remote) -> u64 {
        let there = fs::metadata(self.cache.blob_path(&file.hash))
            .or_else(|_| fs::metadata(self.partial(file)));
        file.size.saturating_sub(there.map_or(0, |it| it.len()))
    }

    /// What is there already is checked, and fetched again if it is damaged.
    pub async fn fetch(
        &self,
        file: &Remote,
        ledger: &Ledger<'_>,
        progress: Progress,
    ) -> Result<()> {
        let ([blob, link], partial) = (self.paths(file), self.partial(file));
        if !blob.exists() {
            [&partial, &blob, &link].into_iter().try_for_each(|it| ledger.note(it))?;
        }
        fs::create_dir_all(blob.parent().context("no folder")?)?;
        if !file.is_at(&blob)? {
            let _absent = fs::remove_file(&blob);
            for is_last_try in [false, true] {
                self.download(file, &partial, progress).await?;
                if file.is_at(&partial)? {
                    break;
                }
                fs::remove_file(&partial)?;
                ensure!(!is_last_try, "{} arrived damaged twice", file.name);
            }
            fs::rename(partial, &blob)?;
        }
        fs::create_dir_all(link.parent().context("no folder")?)?;
        let _absent = fs::remove_file(&link);
        Ok(symlink(
            format!("{}blobs/{}", "../".repeat(2 + file.name.matches('/').count()), file.hash),
            link,
        )?)
    }

    /// Its bytes, and its name in the snapshot.
    pub fn paths(&self, file: &Remote) -> [PathBuf; 2] {
        [self.cache.blob_path(&file.hash), self.snapshot().join(&file.name)]
    }

    async fn download(&self, file: &Remote, path: &Path, progress: Progress) -> Result<()> {
        const WORTH_SHOWING: u64 = 5_000_000;
        let meter = (file.size > WORTH_SHOWING).then(|| {
            progress.begin(format!(
                "Downloading {}: {} ({})",
                self.name,
                file.name,
                gigabytes(file.size)
            ))
        });
        let (mut partial, mut tries) =
            (OpenOptions::new().append(true).create(true).open(path)?, 0);
        let show =
            |bytes: u64| meter.iter().for_each(|it| it.show(bytes as f64 / file.size as f64));
        let mut furthest = partial.metadata()?.len();
        while partial.metadata()?.len() < file.size {
            let Err(cause) = self.download_rest(file, &mut partial, show).await else { continue };
            let reached = partial.metadata()?.len();
            (tries, furthest) =
                (if reached > furthest { 0 } else { tries + 1 }, furthest.max(reached));
            if tries == MOST_TRIES || cause.is::<io::Error>() {
                return Err(
                    cause.context(format!("{} broke off, and will resume from there", file.name))
                );
            }
            sleep(Duration::from_secs(tries.into())).await;
        }
        Ok(partial.sync_all()?)
    }

    async fn download_rest(
        &self,
        file: &Remote,
        partial: &mut File,
        show: impl Fn(u64),
    ) -> Result<()> {
        let mut length = partial.metadata()?.len();
        let request = self
            .api
            .client()
            .get(self.remote.url(&file.name))
            .header(header::RANGE, format!("bytes={length}-"));
        let mut answer = send(request, self.patience).await?;
        if answer.status() != StatusCode::PARTIAL_CONTENT {
            length = partial.set_len(0).map(|()| 0)?;
        }
        while length < file.size {
            let bytes = timeout(self.patience, answer.chunk())
                .await
                .context("the hub fell silent")?
                .map_err(reqwest::Error::without_url)?;
            let bytes = bytes.context("the hub sent less than it had said")?;
            partial.write_all(&bytes)?;
            length += bytes.len() as u64;
            show(length);
        }
        Ok(())
    }
}

impl Remote {
    fn is_at(&self, path: &Path) -> Result<bool> {
        if !fs::metadata(path).is_ok_and(|it| it.len() == self.size) {
            return Ok(false);
        }
        let is_gits = self.hash.len() == 40;
        let mut hash = digest::Context::new(if is_gits {
            &digest::SHA1_FOR_LEGACY_USE_ONLY
        } else {
            &digest::SHA256
        });
        if is_gits {
            hash.update(format!("blob {}\0", self.size).as_bytes());
        }
        let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 20]);
        while let read @ 1.. = io::Read::read(&mut file, &mut buffer)? {
            hash.update(&buffer[..read]);
        }
        Ok(hex::encode(hash.finish()) == self.hash)
    }
}

/// These name files, so nothing else may pass for one.
fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|it| it.is_ascii_hexdigit())
}

async fn send(request: RequestBuilder, patience: Duration) -> Result<Response> {
    const UNREACHED: &str = "the Hugging Face hub cannot be reached; check the network";
    let answer = timeout(patience, request.send()).await.context(UNREACHED)?;
    let answer = answer.map_err(|cause| {
        anyhow!("{UNREACHED}: {}", anyhow::Error::from(cause.without_url()).root_cause())
    })?;
    match answer.status() {
        status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) => {
            Err(NotThere(status).into())
        }
        status if status.is_client_error() || status.is_server_error() => {
            bail!("the hub answered {status}")
        }
        _ => Ok(answer),
    }
}
