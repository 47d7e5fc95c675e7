//! The token, the cookie that stands for it, and the guard against cross-site requests.

use axum::{
    Form,
    extract::{Request, State, rejection::FormRejection},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::{
    fault::Fault,
    visit::{cookie, header_text},
};
use crate::config::Secret;

/// Kept as hashes, which compare in constant time.
#[derive(Clone)]
pub struct Token {
    hash: blake3::Hash,
    /// The cookie's value, from which the token cannot be had.
    pass: blake3::Hash,
    /// Cookies ignore ports, so two bots on one host need two names.
    cookie_name: String,
}

impl Token {
    pub fn new(secret: &Secret) -> Self {
        let derive =
            |purpose| blake3::Hash::from(blake3::derive_key(purpose, secret.expose().as_bytes()));
        Self {
            hash: blake3::hash(secret.expose().as_bytes()),
            pass: derive("betimes cookie 1"),
            cookie_name: format!("betimes_{}", &derive("betimes cookie name 1").to_hex()[..4]),
        }
    }

    fn is(&self, offered: &str) -> bool {
        self.hash == blake3::hash(offered.trim().as_bytes())
    }

    fn is_borne(&self, headers: &HeaderMap) -> bool {
        let offered = header_text(headers, "authorization").and_then(|it| it.split_once(' '));
        offered
            .is_some_and(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && self.is(token))
    }

    fn is_in_cookie(&self, headers: &HeaderMap) -> bool {
        cookie(headers, &self.cookie_name).and_then(|it| it.parse().ok()) == Some(self.pass)
    }
}

pub async fn require_token(State(token): State<Token>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    if token.is_borne(headers) {
        return next.run(request).await;
    }
    if !token.is_in_cookie(headers) {
        return unauthorised(
            "send the token as `Authorization: Bearer …`; `betimes check` prints it",
        );
    }
    // A browser sends the cookie by itself, also when another site makes it ask.
    if !request.method().is_safe() && !is_from_own_page(headers) {
        return Fault::new(StatusCode::FORBIDDEN, "the request came from another site")
            .into_response();
    }
    next.run(request).await
}

/// Browsers name the site over HTTPS and on loopback, and the origin in every POST.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    match header_text(headers, "sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => {
            let origin = header_text(headers, "origin").and_then(|it| it.split_once("://"));
            origin.is_some_and(|(_, host)| Some(host) == header_text(headers, "host"))
        }
    }
}

fn unauthorised(reason: &str) -> Response {
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    (challenge, Fault::new(StatusCode::UNAUTHORIZED, reason)).into_response()
}

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
}

/// By the link or by the form. The redirect takes the token out of the address bar.
pub async fn sign_in(
    State(token): State<Token>,
    offered: Result<Form<SignIn>, FormRejection>,
) -> Response {
    if !offered.is_ok_and(|offered| token.is(&offered.token)) {
        return unauthorised("that is not the token; `betimes check` prints it");
    }
    let cookie = format!("{}={}; Path=/; HttpOnly; SameSite=Lax", token.cookie_name, token.pass);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}
