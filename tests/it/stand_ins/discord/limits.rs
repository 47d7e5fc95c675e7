//! A rate limit on sending that a test brings about, told as Discord tells it.

use std::time::{Duration, Instant};

use axum::{
    Json,
    extract::{Request, State},
    http::{Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::rest::App;

#[derive(Default)]
pub struct RateLimit {
    /// The next message is refused, and so is any for this long.
    pub refuses_for: Option<Duration>,
    /// The next message is taken, and is said to be the last for this long.
    pub runs_out_for: Option<Duration>,
    /// How many messages have been refused.
    pub refusals: usize,
    until: Option<Instant>,
}

impl RateLimit {
    pub fn lift(&mut self) {
        self.until = None;
    }

    /// Whether a message is taken, and how long it is until the next may be.
    fn admit(&mut self) -> (bool, Duration) {
        let now = Instant::now();
        self.until = self.refuses_for.take().map(|wait| now + wait).or(self.until);
        let is_taken = self.until.is_none_or(|until| until <= now);
        self.refusals += usize::from(!is_taken);
        self.until = self.runs_out_for.take().map(|wait| now + wait).or(self.until);
        (is_taken, self.until.map_or(Duration::ZERO, |until| until.saturating_duration_since(now)))
    }
}

pub(super) async fn enforce(State(shared): App, request: Request, next: Next) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let (is_taken, wait) = shared.world().rate_limit.admit();
    let seconds = wait.as_secs_f64();
    let answer = if is_taken {
        next.run(request).await
    } else {
        let body = json!({"message": "You are being rate limited.", "retry_after": seconds, "global": false});
        let headers = [("retry-after", seconds.ceil().to_string())];
        (StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response()
    };
    if wait.is_zero() {
        return answer;
    }
    let headers = [
        ("x-ratelimit-bucket", "messages".to_owned()),
        ("x-ratelimit-remaining", "0".to_owned()),
        ("x-ratelimit-reset-after", seconds.to_string()),
    ];
    (headers, answer).into_response()
}
