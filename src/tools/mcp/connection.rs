//! One run of a server: its start, its list of tools, and calls.

use std::time::Duration;

use reqwest::redirect::{Action, Attempt, Policy};
use rmcp::{
    RoleClient, ServiceError,
    model::{CallToolRequestParams, ClientConfig, Implementation, ProtocolVersion},
    service::{
        ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle,
    },
    transport::{
        StreamableHttpClientTransport, async_rw::AsyncRwTransport,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::{Map, Value};
use tokio::time::timeout;

use super::{
    failure::{self, ToolFailure},
    listing::Listing,
    process::Process,
    result,
};
use crate::config::{McpServer, Secret};

/// At its first start, `npx` or `uvx` downloads the server.
const LONGEST_START: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_MESSAGE_BYTES: usize = 4 << 20;
const MOST_PAGES_OF_TOOLS: usize = 20;

type Service = RunningService<RoleClient, ClientConfig>;

/// Dropping it stops the server.
pub struct Connection {
    service: Service,
    _process: Option<Process>,
    pub listing: Listing,
}

/// Starts a server only to see its tools.
pub async fn survey(name: &str, settings: &McpServer) -> Result<Listing, String> {
    Ok(Connection::open(name, settings).await?.listing)
}

impl Connection {
    pub async fn open(name: &str, settings: &McpServer) -> Result<Self, String> {
        let opening = async {
            let (service, _process) = greet(settings).await?;
            let tools = service.list_all_tools_with_max_pages(MOST_PAGES_OF_TOOLS).await;
            let tools = tools.map_err(|error| failure::of_request(&error))?.items;
            Ok(Self { service, _process, listing: Listing::new(name, settings, tools) })
        };
        let late = |_| Err(format!("the server did not start within {LONGEST_START:?}"));
        timeout(LONGEST_START, opening).await.unwrap_or_else(late)
    }

    pub fn has_ended(&self) -> bool {
        self.service.is_transport_closed()
    }

    pub async fn call(
        &self,
        tool: String,
        arguments: Map<String, Value>,
        settings: &McpServer,
    ) -> Result<String, ToolFailure> {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        // The service's own method would repeat the call for a server that asks for more input.
        let answer = timeout(settings.timeout, self.service.peer().call_tool(request)).await;
        let late = |_| {
            ToolFailure::Broken(format!("the server did not answer within {:?}", settings.timeout))
        };
        let (text, is_error) = match answer.map_err(late)? {
            Ok(answer) => {
                let is_error = answer.is_error == Some(true);
                (result::text(answer), is_error)
            }
            Err(ServiceError::McpError(error)) => (error.message.into_owned(), true),
            Err(error) => return Err(ToolFailure::Broken(failure::of_request(&error))),
        };
        let text = result::fit_to_pass_on(text, settings);
        if is_error { Err(ToolFailure::Reported(text)) } else { Ok(text) }
    }
}

/// The older greeting goes first, since older servers may die of the newer one.
async fn greet(settings: &McpServer) -> Result<(Service, Option<Process>), String> {
    let first = match greet_by(ClientLifecycleMode::Initialize, settings).await? {
        Ok(greeted) => return Ok(greeted),
        Err(error) => error,
    };
    if matches!(first, ClientInitializeError::JsonRpcError(_)) {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let newer = ClientLifecycleMode::Discover { preferred_versions };
        if let Ok(greeted) = greet_by(newer, settings).await? {
            return Ok(greeted);
        }
    }
    Err(failure::of_start(&first))
}

/// The outer error says that there is nobody to greet.
async fn greet_by(
    mode: ClientLifecycleMode,
    settings: &McpServer,
) -> Result<Result<(Service, Option<Process>), ClientInitializeError>, String> {
    let us = Implementation::new("betimes", env!("CARGO_PKG_VERSION"));
    let us = ClientConfig::new(Default::default(), us);
    match (&settings.command, &settings.url) {
        (Some(command), _) => {
            let (process, output, input) = Process::start(command, settings)
                .map_err(|error| format!("the command cannot be started: {error}"))?;
            let pipes =
                AsyncRwTransport::new(output, input).with_max_line_length(MOST_MESSAGE_BYTES);
            Ok(serve_client_with_lifecycle(us, pipes, mode).await.map(|it| (it, Some(process))))
        }
        (None, Some(url)) => Ok(serve_client_with_lifecycle(us, http(url, settings)?, mode)
            .await
            .map(|it| (it, None))),
        (None, None) => Err("it has neither a command nor a url".to_owned()),
    }
}

fn http(
    url: &Secret,
    settings: &McpServer,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let client = reqwest::Client::builder()
        .tls_backend_preconfigured(crate::tls::config())
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(Policy::custom(within_the_server))
        // A call must not be lost on a connection that the server has just closed.
        .pool_max_idle_per_host(0)
        .build()
        .map_err(|error| error.without_url().to_string())?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.expose())
        .max_json_response_size(MOST_MESSAGE_BYTES)
        .max_sse_event_size(MOST_MESSAGE_BYTES);
    config.auth_header = settings.token.as_ref().map(|it| it.expose().to_owned());
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

/// Many servers redirect between `/mcp` and `/mcp/`. The token and the calls go to no other host.
fn within_the_server(attempt: Attempt) -> Action {
    let keeps_the_body = [307, 308].contains(&attempt.status().as_u16());
    match attempt.previous() {
        [first] if keeps_the_body && first.origin() == attempt.url().origin() => attempt.follow(),
        _ => attempt.stop(),
    }
}
