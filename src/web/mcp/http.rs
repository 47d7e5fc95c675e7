//! `/mcp`. It keeps no session, so each request stands on its own token, and a restart loses nothing.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    response::{IntoResponse, Response},
};
use futures::{FutureExt, TryFutureExt};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use super::server::MemoryServer;
use crate::{
    runtime::Handles,
    web::{chosen, fault::Fault, operations::MAX_REQUEST_BYTES},
};

pub async fn serve(State(bots): State<Handles>, request: Request) -> Result<Response, Fault> {
    let (head, body) = request.into_parts();
    let caller = chosen::caller(&bots, &head, Default::default())?;
    let server = MemoryServer {
        config: caller.bot.config(),
        grant: caller.grant.clone(),
        carry_out: Arc::new(move |operation, arguments| {
            operation.carry_out(caller.clone(), arguments).map_err(|it| it.reason).boxed()
        }),
    };
    // The list of hosts guards against DNS rebinding, which yields no token. It would only shut
    // out a proxy, and other machines.
    let settings = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, settings);
    Ok(service.handle(Request::from_parts(head, body)).await.into_response())
}
