//! A stand-in for the Hugging Face hub. As the real one does, it gives a file's hash on a redirect.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::get,
};
use ring::digest::{SHA256, digest};
use serde_json::json;

use super::toy::Files;
use crate::stand_ins::server::Server;

pub const REPOSITORY: &str = "toys/parrot";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub struct Hub {
    server: Server,
    state: Arc<Mutex<Holdings>>,
}

#[derive(Default)]
pub struct Holdings {
    pub files: Files,
    /// What befalls the weights on their way, each time in turn.
    pub faults: Vec<Fault>,
    /// The size that it gives for the weights, if not their own.
    pub claimed_size: Option<u64>,
    /// The byte at which each transfer of the weights began.
    pub starts: Vec<usize>,
    pub requests: usize,
    url: String,
}

#[derive(Clone, Copy)]
pub enum Fault {
    BreaksOffAfter(usize),
    Damaged,
}

type Shared = State<Arc<Mutex<Holdings>>>;

impl Hub {
    /// Refuses connections until [`Hub::come_up`].
    pub fn down(files: Files) -> Self {
        let server = Server::reserve();
        let url = format!("http://{}", server.address);
        Self { server, state: Arc::new(Mutex::new(Holdings { files, url, ..Holdings::default() })) }
    }

    pub fn come_up(&self) {
        let routes = Router::new()
            .route(&format!("/api/models/{REPOSITORY}/revision/{{revision}}"), get(listing))
            .route(&format!("/{REPOSITORY}/resolve/{COMMIT}/{{name}}"), get(pointer))
            .route("/storage/{name}", get(bytes));
        self.server.serve(routes.with_state(self.state.clone()));
    }

    pub fn url(&self) -> String {
        self.holdings().url.clone()
    }

    pub fn holdings(&self) -> MutexGuard<'_, Holdings> {
        self.state.lock().unwrap()
    }
}

async fn listing(State(hub): Shared) -> Response {
    let mut hub = hub.lock().unwrap();
    hub.requests += 1;
    let siblings = Vec::from_iter(hub.files.keys().map(|name| json!({"rfilename": name})));
    Json(json!({"sha": COMMIT, "siblings": siblings})).into_response()
}

async fn pointer(State(hub): Shared, Path(name): Path<String>) -> Response {
    let mut hub = hub.lock().unwrap();
    hub.requests += 1;
    let Some(file) = hub.files.get(&name) else { return StatusCode::NOT_FOUND.into_response() };
    let size = hub.claimed_size.filter(|_| !name.ends_with(".json")).unwrap_or(file.len() as u64);
    let headers = [
        ("location", format!("{}/storage/{name}", hub.url)),
        ("x-linked-etag", format!("{:?}", hex::encode(digest(&SHA256, file)))),
        ("x-linked-size", size.to_string()),
    ];
    (StatusCode::FOUND, headers).into_response()
}

async fn bytes(State(hub): Shared, Path(name): Path<String>, headers: HeaderMap) -> Response {
    let mut hub = hub.lock().unwrap();
    let range = headers["range"].to_str().unwrap();
    let start = range.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
    let mut rest = hub.files[&name][start..].to_vec();
    if !name.ends_with(".json") {
        hub.starts.push(start);
        match (!hub.faults.is_empty()).then(|| hub.faults.remove(0)) {
            Some(Fault::BreaksOffAfter(length)) => rest.truncate(length),
            Some(Fault::Damaged) => rest[5000] ^= 1,
            None => {}
        }
    }
    (StatusCode::PARTIAL_CONTENT, rest).into_response()
}
