//! `/v1`: the operations as routes. `docs/openapi.json` describes each.

use axum::{
    Json, Router,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Query, Request, State},
    http::header,
    routing::{MethodFilter, MethodRouter, get, on},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    chosen::{self, Named},
    fault::Fault,
    openapi,
    operations::{Caller, episodes, groups, insights, open_loops, search},
};
use crate::runtime::Handles;

/// Where a route's arguments are.
#[derive(Clone, Copy)]
enum In {
    /// JSON, whatever the content type says, so that a bare `curl -d` works.
    Body,
    Query,
    Path,
}

pub fn routes() -> Router<Handles> {
    const GET: MethodFilter = MethodFilter::GET;
    const POST: MethodFilter = MethodFilter::POST;
    const DELETE: MethodFilter = MethodFilter::DELETE;
    let description = async || ([(header::CONTENT_TYPE, "application/json")], openapi::TEXT);
    Router::new()
        .route("/episodes", serve(POST, In::Body, episodes::add))
        .route("/episodes/{id}", serve(GET, In::Path, episodes::show))
        .route("/episodes/{id}", serve(DELETE, In::Path, episodes::erase))
        .route("/search", serve(POST, In::Body, search::search))
        .route("/facts", serve(GET, In::Query, search::facts))
        .route("/loops", serve(GET, In::Query, open_loops::list))
        .route("/insights", serve(GET, In::Query, insights::find))
        .route("/low_spells", serve(POST, In::Body, insights::mark_low_spell))
        .route("/groups", serve(GET, In::Query, groups::list))
        .route("/groups/{*group_id}", serve(DELETE, In::Path, groups::erase))
        .route("/openapi.json", get(description))
}

fn serve<T, F>(
    method: MethodFilter,
    place: In,
    operation: fn(Caller, T) -> F,
) -> MethodRouter<Handles>
where
    T: DeserializeOwned + Send + 'static,
    F: Future<Output = Result<Value, Fault>> + Send + 'static,
{
    on(method, async move |State(bots): State<Handles>, request: Request| {
        let (caller, arguments) = read(&bots, place, request).await?;
        operation(caller, arguments).await.map(Json)
    })
}

async fn read<T: DeserializeOwned + Send>(
    bots: &Handles,
    place: In,
    request: Request,
) -> Result<(Caller, T), Fault> {
    let (mut head, body) = request.into_parts();
    let (arguments, named) = match place {
        In::Query => (Query::try_from_uri(&head.uri)?.0, Named::default()),
        In::Path => (Path::from_request_parts(&mut head, bots).await?.0, Named::default()),
        In::Body => {
            let bytes = Bytes::from_request(Request::from_parts(head.clone(), body), bots).await?;
            (parse(&bytes)?, parse(&bytes)?)
        }
    };
    Ok((chosen::caller(bots, &head, named)?, arguments))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let body = Json::from_bytes(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    body.map(|Json(body)| body).map_err(|it| Fault::bad_request(it.body_text()))
}
