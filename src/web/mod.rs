//! The HTTP side: the dashboard, the API, the MCP server, and who may use them.

mod api;
mod charts;
mod chosen;
mod fault;
mod guard;
mod holder;
mod mcp;
mod metrics;
mod openapi;
mod operations;
mod pages;
mod rate_limit;
mod response;
mod sessions;
mod visit;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    middleware,
    routing::{get, post},
};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{
    config::{ConfigError, Secret, WebSettings},
    runtime::{Handles, Outside, Simulation, SimulationHandle},
    store::{Folder, OpenError},
};
use fault::Fault;
use guard::{Guard, Token};
pub use mcp::stdio::{answer as answer_mcp, serve as serve_mcp};

/// A bound port, not yet served.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: Secret,
}

impl Server {
    pub fn bind(address: SocketAddr, token: Secret) -> Result<Self, ConfigError> {
        let bind = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            io::Result::Ok(Self { address: listener.local_addr()?, listener, token })
        };
        bind().map_err(|error| {
            let cure = "choose another address, or \"\" to serve nothing";
            ConfigError::new("web.listen", format!("cannot listen on {address} ({error}); {cure}"))
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn sign_in_link(&self) -> String {
        sign_in_link(self.address, &self.token)
    }

    /// Serves a simulation. Changes wait until its owner has the handle catch up.
    pub fn show(
        self,
        simulation: &Simulation<impl Outside>,
        threads: &Runtime,
    ) -> anyhow::Result<SimulationHandle> {
        let (handle, bots) = SimulationHandle::open(simulation)?;
        let _inside = threads.enter();
        self.spawn(bots)?;
        Ok(handle)
    }

    /// Serves on the current runtime, for as long as that lasts.
    pub fn spawn(self, bots: Handles) -> io::Result<()> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let token = Token::new(&self.token);
        let guard = Guard::new(token.clone(), bots.usual().clone());
        let routes = Router::new()
            .nest("/v1", api::routes())
            .route("/mcp", post(mcp::http::serve))
            .merge(pages::routes())
            .route("/metrics", get(metrics::show))
            .route("/logout", post(guard::sign_out).with_state(token.clone()))
            .fallback(async || Fault::not_found("route"))
            .layer(middleware::from_fn_with_state(guard, guard::require_token))
            .route("/login", get(guard::sign_in).post(guard::sign_in).with_state(token))
            .route("/healthcheck", get(healthcheck))
            .method_not_allowed_fallback(async || {
                Fault::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
            })
            .layer(middleware::from_fn_with_state(bots.clone(), response::finish))
            .layer(DefaultBodyLimit::max(operations::MAX_REQUEST_BYTES));
        tokio::spawn(axum::serve(listener, routes.with_state(bots)).into_future());
        Ok(())
    }
}

/// The default comes from the store's key, which must therefore exist.
pub fn token(settings: &WebSettings, folder: &Folder) -> Result<Secret, OpenError> {
    settings.token.clone().map_or_else(|| folder.derived_token().map(Secret::from), Ok)
}

/// A load cannot tell that a limited token is the derived one, since it does not read the key.
pub fn check_tokens(settings: &WebSettings, main: &Secret) -> Result<(), ConfigError> {
    Token::new(main).is_the_operators_alone(settings)
}

pub fn sign_in_link(mut address: SocketAddr, token: &Secret) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    visit::link(&format!("http://{address}/login"), &[("token", token.expose())])
}

async fn healthcheck(State(bots): State<Handles>) -> Result<Json<Value>, Fault> {
    match bots.trouble().await {
        None => Ok(Json(json!({"status": "healthy"}))),
        Some(cause) => Err(Fault::new(StatusCode::SERVICE_UNAVAILABLE, cause)),
    }
}
