//! How many requests each token may make.

use std::{collections::HashMap, num::NonZeroU32, sync::Arc};

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter, clock::Clock};
use parking_lot::Mutex;

use super::{fault::Fault, holder::Holder};
use crate::config::WebSettings;

/// By the table that sets the limit, and the limit, which a reload may change.
type Limiters = HashMap<(String, NonZeroU32), DefaultDirectRateLimiter>;

#[derive(Clone, Default)]
pub struct RateLimit(Arc<Mutex<Limiters>>);

impl RateLimit {
    /// Counts a request, or else gives the answer to it. A minute's share may come all at once.
    pub fn refusal(&self, holder: &Holder, web: &WebSettings) -> Option<Response> {
        let (table, most) = match holder {
            Holder::Operator => ("web".to_owned(), web.requests_per_minute),
            Holder::Agent { name, settings } => {
                (format!("web.tokens.{name}"), settings.requests_per_minute)
            }
        };
        let mut limiters = self.0.lock();
        let limiter = limiters
            .entry((table.clone(), most))
            .or_insert_with(|| RateLimiter::direct(Quota::per_minute(most)));
        let seconds = limiter.check().err()?.wait_time_from(limiter.clock().now()).as_secs() + 1;
        let reason = format!("too many requests; {table}.requests_per_minute is {most}");
        let fault = Fault::new(StatusCode::TOO_MANY_REQUESTS, reason);
        Some(([(header::RETRY_AFTER, seconds.to_string())], fault).into_response())
    }
}
