//! A loopback port that serves a stand-in while the test's own thread blocks.

use std::{
    net::SocketAddr,
    sync::{LazyLock, Mutex},
};

use axum::{
    Router,
    body::Bytes,
    extract::{FromRequest, Multipart, Request},
    middleware::from_fn_with_state,
    serve::ListenerExt,
};
use serde_json::Value;
use tokio::{
    net::TcpSocket,
    runtime::{Builder, Runtime},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::trouble::{self, Troubles};

/// Discord's limit for a file. Telegram's is higher.
const LARGEST_UPLOAD: usize = 10 << 20;

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap());

pub struct Server {
    pub address: SocketAddr,
    /// Bound but not listening: connections are refused, and no other test can take the port.
    reserved: Mutex<Option<TcpSocket>>,
    stop: DropGuard,
    pub troubles: Troubles,
}

impl Server {
    pub fn reserve() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let address = socket.local_addr().unwrap();
        Self {
            address,
            reserved: Mutex::new(Some(socket)),
            stop: CancellationToken::new().drop_guard(),
            troubles: Troubles::default(),
        }
    }

    pub fn serve(&self, router: Router) {
        let _inside = RUNTIME.enter();
        let listener = self.reserved.lock().unwrap().take().unwrap().listen(128).unwrap();
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let router = router.layer(from_fn_with_state(self.troubles.clone(), trouble::befall));
        let serving = axum::serve(
            listener,
            router.layer(axum::extract::DefaultBodyLimit::max(LARGEST_UPLOAD)),
        )
        .into_future();
        RUNTIME.spawn(self.stop.token().clone().run_until_cancelled_owned(serving));
    }
}

/// A request's fields, sent as JSON or as a form, and the file that came with them.
#[derive(Default)]
pub struct Body {
    pub json: Value,
    pub file: Option<(String, String)>,
    /// The same file's field, its type and its bytes.
    pub upload: Option<(String, String, Bytes)>,
}

impl<S: Sync> FromRequest<S> for Body {
    type Rejection = axum::http::StatusCode;

    async fn from_request(request: Request, _: &S) -> Result<Self, Self::Rejection> {
        read(request).await.ok_or(axum::http::StatusCode::BAD_REQUEST)
    }
}

async fn read(request: Request) -> Option<Body> {
    let kind = request.headers().get("content-type");
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart")) {
        let bytes = Bytes::from_request(request, &()).await.ok()?;
        let json = serde_json::from_slice(&bytes).unwrap_or_default();
        return Some(Body { json, ..Body::default() });
    }
    let mut form = Multipart::from_request(request, &()).await.ok()?;
    let mut body = Body::default();
    while let Some(field) = form.next_field().await.ok()? {
        let (name, file_name) = (field.name()?.to_owned(), field.file_name().map(str::to_owned));
        let kind = field.content_type().unwrap_or_default().to_owned();
        let bytes = field.bytes().await.ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        match file_name {
            Some(file_name) => {
                (body.file, body.upload) = (Some((file_name, text)), Some((name, kind, bytes)))
            }
            None if name == "payload_json" => body.json = serde_json::from_str(&text).ok()?,
            None => body.json[name] = serde_json::from_str(&text).unwrap_or(text.into()),
        }
    }
    Some(body)
}

/// The items of an array that may be absent.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string that may be absent.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `base` with the fields of `extra` laid over it.
pub fn merged(mut base: Value, extra: Value) -> Value {
    base.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    base
}
