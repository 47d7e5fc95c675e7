//! What every answer carries.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{
    chosen::Chosen,
    fault::Fault,
    holder::Holder,
    pages,
    visit::{LANGUAGE_COOKIE, Visit, header_text},
};
use crate::runtime::Handles;

/// No page has a script, and none loads anything.
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// Adds the headers, remembers a chosen language, and shows a browser its faults as pages.
pub async fn finish(State(bots): State<Handles>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let is_browser =
        header_text(&parts.headers, "accept").is_some_and(|it| it.contains("text/html"));
    let visited = is_browser.then(|| parts.clone());
    let mut response = next.run(Request::from_parts(parts, body)).await;
    if let Some(parts) = visited {
        // A page's frame lists the characters, so all others get only the form for the token.
        let is_operator = matches!(response.extensions().get(), Some(Holder::Operator));
        let chosen = Chosen::by(&bots, &parts.uri).ok().filter(|_| is_operator);
        let visit = Visit::of(&bots, chosen.map_or(bots.usual().clone(), |it| it.0), &parts);
        if let Some(fault) = response.extensions().get::<Fault>()
            && (is_operator || fault.status == StatusCode::UNAUTHORIZED)
        {
            response = (fault.status, pages::fault(&visit, fault)).into_response();
        }
        let choice = format!(
            "{LANGUAGE_COOKIE}={}; Path=/; SameSite=Lax; Max-Age=31536000",
            visit.language.code()
        );
        if let Some(choice) = HeaderValue::try_from(choice).ok().filter(|_| visit.chose_language) {
            response.headers_mut().append(header::SET_COOKIE, choice);
        }
    }
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
