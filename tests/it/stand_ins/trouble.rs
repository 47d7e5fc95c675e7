//! What can go wrong with any HTTP request, before it reaches the service itself.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    body::{Body, Bytes},
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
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
pub struct Troubles(Arc<Mutex<Vec<(&'static str, Trouble)>>>);

impl Troubles {
    /// Each befalls one request whose path and method, in lower case, end with `route`.
    pub fn plan(&self, route: &'static str, troubles: impl IntoIterator<Item = Trouble>) {
        self.0.lock().unwrap().extend(troubles.into_iter().map(|trouble| (route, trouble)));
    }

    /// How many are still to come.
    pub fn left(&self) -> usize {
        self.0.lock().unwrap().len()
    }

    pub fn end(&self) {
        self.0.lock().unwrap().clear();
    }

    pub fn are_over(&self) -> bool {
        self.0.lock().unwrap().is_empty()
    }

    fn take(&self, request: &Request) -> Option<Trouble> {
        let asked = format!("{} {}", request.uri().path(), request.method()).to_lowercase();
        let mut planned = self.0.lock().unwrap();
        let index = planned.iter().position(|(route, _)| asked.ends_with(route))?;
        Some(planned.remove(index).1)
    }
}

pub(super) async fn befall(
    State(troubles): State<Troubles>,
    request: Request,
    next: Next,
) -> Response {
    match troubles.take(&request) {
        None => next.run(request).await,
        Some(Trouble::Status(code)) => {
            (StatusCode::from_u16(code).unwrap(), "<html>nginx</html>").into_response()
        }
        Some(Trouble::SlowStatus(code, delay)) => {
            tokio::time::sleep(delay).await;
            StatusCode::from_u16(code).unwrap().into_response()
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
