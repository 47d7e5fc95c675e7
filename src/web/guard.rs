//! The tokens, the cookie that stands for the main one, and the guard against cross-site requests.

use axum::{
    Extension, Form,
    extract::{
        Query, Request, State,
        rejection::{FormRejection, QueryRejection},
    },
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::{
    fault::Fault,
    holder::Holder,
    rate_limit::RateLimit,
    sessions::Sessions,
    visit::{Wanted, cookie, header_text, own_address},
};
use crate::{
    config::{ConfigError, Secret, WebSettings},
    runtime::Handle,
};

/// Kept as a hash, which compares in constant time.
#[derive(Clone)]
pub struct Token {
    hash: blake3::Hash,
    sessions: Sessions,
    /// Cookies ignore ports, so two bots on one host need two names.
    cookie_name: String,
}

impl Token {
    pub fn new(secret: &Secret) -> Self {
        let name = blake3::derive_key("betimes cookie name 1", secret.expose().as_bytes());
        Self {
            hash: blake3::hash(secret.expose().as_bytes()),
            sessions: Sessions::new(),
            cookie_name: format!("betimes_{}", hex::encode(&name[..2])),
        }
    }

    fn is(&self, offered: &str) -> bool {
        self.hash == blake3::hash(offered.trim().as_bytes())
    }

    pub fn is_the_operators_alone(&self, web: &WebSettings) -> Result<(), ConfigError> {
        match Holder::agent_with(web, self.hash) {
            Some(Holder::Agent { name, .. }) => Err(ConfigError::new(
                format!("web.tokens.{name}"),
                "that is the main token, which opens everything; give it one of its own",
            )),
            _ => Ok(()),
        }
    }

    fn is_in_cookie(&self, headers: &HeaderMap) -> bool {
        cookie(headers, &self.cookie_name).is_some_and(|pass| self.sessions.has(pass))
    }
}

#[derive(Clone)]
pub struct Guard {
    token: Token,
    /// The limited tokens are read from its settings at each request, so that a reload revokes one.
    bot: Handle,
    rate_limit: RateLimit,
}

impl Guard {
    pub fn new(token: Token, bot: Handle) -> Self {
        Self { token, bot, rate_limit: RateLimit::default() }
    }

    fn holder(&self, web: &WebSettings, request: &Request) -> Result<Option<Holder>, Fault> {
        let forbidden = |reason: String| Fault::new(StatusCode::FORBIDDEN, reason);
        let (headers, borne) = (request.headers(), bearer(request.headers()));
        if !borne.is_some_and(|it| self.token.is(it)) {
            let agent = borne.and_then(|it| Holder::agent_with(web, blake3::hash(it.as_bytes())));
            if agent.is_some() || !self.token.is_in_cookie(headers) {
                return Ok(agent);
            }
            // A browser sends the cookie by itself, also when another site makes it ask.
            if !request.method().is_safe() && !is_from_own_page(headers) {
                return Err(forbidden("the request came from another site".to_owned()));
            }
        }
        self.token.is_the_operators_alone(web).map_err(|it| forbidden(it.to_string()))?;
        Ok(Some(Holder::Operator))
    }

    fn refusal(&self, web: &WebSettings, holder: &Holder, path: &str) -> Option<Response> {
        if path.starts_with("/v1/") || path == "/mcp" {
            return self.rate_limit.refusal(holder, web);
        }
        let fault = Fault::new(StatusCode::FORBIDDEN, "this token opens only /v1 and /mcp");
        matches!(holder, Holder::Agent { .. }).then(|| fault.into_response())
    }
}

/// Leaves the [`Holder`] on the request, and on its answer.
pub async fn require_token(
    State(guard): State<Guard>,
    mut request: Request,
    next: Next,
) -> Response {
    let config = guard.bot.config();
    let holder = match guard.holder(&config.settings.web, &request) {
        Ok(Some(holder)) => holder,
        Ok(None) => {
            return unauthorised(
                "send the token as `Authorization: Bearer …`; `betimes check` prints it",
            );
        }
        Err(fault) => return fault.into_response(),
    };
    if let Some(refusal) = guard.refusal(&config.settings.web, &holder, request.uri().path()) {
        return refusal;
    }
    request.extensions_mut().insert(holder.clone());
    (Extension(holder), next.run(request).await).into_response()
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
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
    next: Result<Query<Wanted>, QueryRejection>,
    offered: Result<Form<SignIn>, FormRejection>,
) -> Response {
    if !offered.is_ok_and(|offered| token.is(&offered.token)) {
        return unauthorised("that is not the token; `betimes check` prints it");
    }
    let (name, pass) = (&token.cookie_name, token.sessions.begin());
    let cookie = format!("{name}={pass}; Path=/; HttpOnly; SameSite=Lax");
    let next = next.ok().and_then(|it| own_address(it.0.next?));
    ([(header::SET_COOKIE, cookie)], Redirect::to(next.as_deref().unwrap_or("/"))).into_response()
}

pub async fn sign_out(State(token): State<Token>, headers: HeaderMap) -> impl IntoResponse {
    if let Some(pass) = cookie(&headers, &token.cookie_name) {
        token.sessions.end(pass);
    }
    let cookie = format!("{}=; Path=/; HttpOnly; SameSite=Lax; Max-Age=0", token.cookie_name);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/"))
}
