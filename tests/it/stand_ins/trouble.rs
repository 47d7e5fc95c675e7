//! What can go wrong with any HTTP request, before it reaches the service itself.

use std::{
    collections::BTreeSet,
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    body::{Body, Bytes},
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    /// With a proxy's page for its body.
    Status(u16),
    /// As `Status`, after this long.
    SlowStatus(u16, Duration),
    Hang,
    DroppedSocket,
    /// Status 200, and bytes that are no text.
    Garbage,
    /// Status 200, and JSON of another shape.
    WrongShape,
    /// To the same path at this other loopback port.
    Redirect(u16),
}

impl Trouble {
    pub const ALL: [Self; 7] = [
        Self::Hang,
        Self::Status(429),
        Self::Status(500),
        Self::Status(503),
        Self::DroppedSocket,
        Self::Garbage,
        Self::WrongShape,
    ];
}

#[derive(Clone, Default)]
pub struct Troubles {
    planned: Arc<Mutex<Vec<(&'static str, Trouble)>>>,
    seen: Arc<Mutex<Seen>>,
}

/// What has come with any request, troubled or not.
#[derive(Default)]
struct Seen {
    keys: BTreeSet<String>,
    paths: BTreeSet<String>,
}

impl Troubles {
    /// Each befalls one request whose path and method, in lower case, end with `route`.
    pub fn plan(&self, route: &'static str, troubles: impl IntoIterator<Item = Trouble>) {
        self.planned.lock().unwrap().extend(troubles.into_iter().map(|trouble| (route, trouble)));
    }

    /// How many are still to come.
    pub fn left(&self) -> usize {
        self.planned.lock().unwrap().len()
    }

    pub fn end(&self) {
        self.planned.lock().unwrap().clear();
    }

    pub fn are_over(&self) -> bool {
        self.planned.lock().unwrap().is_empty()
    }

    /// Each `Authorization` that has come, once.
    pub fn keys(&self) -> Vec<String> {
        self.seen.lock().unwrap().keys.iter().cloned().collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.seen.lock().unwrap().paths.iter().cloned().collect()
    }

    fn note(&self, request: &Request) {
        let (mut seen, key) = (self.seen.lock().unwrap(), request.headers().get(AUTHORIZATION));
        seen.keys.extend(key.and_then(|it| it.to_str().ok()).map(str::to_owned));
        seen.paths.insert(request.uri().path().to_owned());
    }

    fn take(&self, request: &Request) -> Option<Trouble> {
        let asked = format!("{} {}", request.uri().path(), request.method()).to_lowercase();
        let mut planned = self.planned.lock().unwrap();
        let index = planned.iter().position(|(route, _)| asked.ends_with(route))?;
        Some(planned.remove(index).1)
    }
}

pub(super) async fn befall(
    State(troubles): State<Troubles>,
    request: Request,
    next: Next,
) -> Response {
    troubles.note(&request);
    match troubles.take(&request) {
        None => next.run(request).await,
        Some(Trouble::Status(code)) => {
            (StatusCode::from_u16(code).unwrap(), "<html>nginx</html>").into_response()
        }
        Some(Trouble::SlowStatus(code, delay)) => {
            tokio::time::sleep(delay).await;
            StatusCode::from_u16(code).unwrap().into_response()
        }
        Some(Trouble::Redirect(port)) => {
            Redirect::temporary(&format!("http://127.0.0.1:{port}{}", request.uri().path()))
                .into_response()
        }
        Some(Trouble::Hang) => std::future::pending().await,
        // A body that fails makes the server cut the connection.
        Some(Trouble::DroppedSocket) => {
            let broken = futures::stream::iter([Err::<Bytes, _>(io::Error::other("dropped"))]);
            Body::from_stream(broken).into_response()
        }
        Some(Trouble::Garbage) => b"\xff\xfe\x00{\x80".into_response(),
        Some(Trouble::WrongShape) => r#"{"ok": "maybe", "choices": 7, "id": []}"#.into_response(),
    }
}
