//! A request that fails, as `{"error": "…"}`.

use axum::{
    Extension, Json,
    extract::rejection::{BytesRejection, FormRejection, PathRejection, QueryRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::json;

use crate::runtime::Unavailable;

#[derive(Clone, Debug)]
pub struct Fault {
    pub status: StatusCode,
    pub reason: String,
    /// Its key among the dashboard's labels, if it has words of its own there.
    pub label: Option<&'static str>,
}

impl Fault {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), label: None }
    }

    pub fn bad_request(reason: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }

    pub fn refusal(label: &'static str, reason: &str) -> Self {
        Self { label: Some(label), ..Self::bad_request(reason) }
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        // The extension lets an outer layer show it to a browser as a page.
        let body = Json(json!({"error": self.reason}));
        (self.status, Extension(self), body).into_response()
    }
}

impl From<Unavailable> for Fault {
    fn from(cause: Unavailable) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause.to_string())
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Fault {
            fn from(rejection: $rejection) -> Self {
                Self::new(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(BytesRejection, FormRejection, PathRejection, QueryRejection);
