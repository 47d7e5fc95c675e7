//! Which calls a rate limit holds back, and for how long.

use serde_json::{Value, from_value, json};
use serenity::all::{ApplicationId, ChannelId};

use super::*;

fn post_to(channel: u64) -> Request<'static> {
    Request::new(Route::ChannelMessages { channel_id: ChannelId::new(channel) }, LightMethod::Post)
}

fn headers(pairs: &[(&str, &str)]) -> HeaderMap {
    pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
}

fn exceed(limits: &Limits, pairs: &[(&str, &str)], body: Value) -> Option<Duration> {
    limits.on(&post_to(1)).exceeded(&headers(pairs), &from_value(body).unwrap()).error.retry_after()
}

async fn may_go(limits: &Limits, request: Request<'_>) -> bool {
    limits.on(&request).take_turn().await.is_ok()
}

#[tokio::test]
async fn a_spent_allowance_holds_back_its_own_route_only() {
    let limits = Limits::new(None);
    let left =
        |calls| headers(&[("x-ratelimit-remaining", calls), ("x-ratelimit-reset-after", "900")]);
    limits.on(&post_to(1)).note(&left("0"));
    limits.on(&post_to(2)).note(&left("1"));
    let wait = limits.on(&post_to(1)).take_turn().await.unwrap_err().error.retry_after().unwrap();
    assert!((600..=900).contains(&wait.as_secs()));
    assert!(may_go(&limits, post_to(2)).await);
    assert!(may_go(&limits, Request::new(*post_to(1).route_ref(), LightMethod::Get)).await);
}

#[tokio::test]
async fn a_global_limit_holds_back_all_but_interactions() {
    let limits = Limits::new(None);
    exceed(&limits, &[], json!({"retry_after": 900.0, "global": true}));
    let answer =
        Route::WebhookFollowupMessages { application_id: ApplicationId::new(9), token: "t" };
    assert!(!may_go(&limits, post_to(2)).await);
    assert!(may_go(&limits, Request::new(answer, LightMethod::Post)).await);
}

#[test]
fn the_wait_is_the_body_s_or_else_the_header_s_and_nonsense_is_none() {
    let wait = |header, body| exceed(&Limits::new(None), &[("retry-after", header)], body);
    assert_eq!(wait("65", json!({"retry_after": 64.5})), Some(Duration::from_millis(64_500)));
    assert_eq!(wait("65", json!({})), Some(Duration::from_secs(65)));
    assert_eq!(wait("1e15", json!({})), Some(LONGEST_BELIEVED));
    for nonsense in ["0", "-1", "NaN", "inf", "soon"] {
        assert_eq!(wait(nonsense, json!({})), None, "{nonsense}");
    }
}
