//! An MCP server on the official SDK, over HTTP and stdio, which records its calls.
//!
//! It runs in the test's own process. For stdio the bot starts `bash`, which passes its input and
//! output on to a loopback port, so a process is really started, and really dies.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    future::pending,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    middleware::{Next, from_fn},
    response::IntoResponse,
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
        PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpService, session::local::LocalSessionManager,
    },
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional, duplex},
    net::{TcpListener, TcpStream},
    sync::watch,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::server::{Server, text};

/// It first reports its environment. `sleep` is a child that outlives its input, as a launcher's may.
const BRIDGE: &str = r#"exec 3<>/dev/tcp/127.0.0.1/$0 4<&0
{ env; echo; } >&3
echo "a stand-in's stderr" >&2
{ cat <&4; sleep 60; } >&3 &
exec cat <&3"#;

/// Its tools:
///
/// | Name | Takes | Does |
/// |---|---|---|
/// | `forecast` | `city` | Says "Sunny in {city}, 21 degrees." It reports an error for Atlantis. |
/// | `add_event` | `title` | Says "Added {title}." It alone is not read-only. |
/// | `echo` | `text`, `times` | Says the text. |
/// | `hang` | | Answers only after [`Mcp::release`]. |
/// | `die` | | Ends the stdio server in mid-call. |
pub struct Mcp {
    http: Server,
    port_for_stdio: u16,
    handler: Handler,
    sessions: Arc<LocalSessionManager>,
    _stop: DropGuard,
}

#[derive(Default)]
struct Record {
    calls: Vec<(String, Value)>,
    /// One for each start over stdio.
    environments: Vec<BTreeMap<String, String>>,
    running: usize,
    is_down: bool,
    is_modern: bool,
    end_of_last_run: CancellationToken,
}

#[derive(Clone, Default)]
struct Handler {
    record: Arc<Mutex<Record>>,
    released: watch::Sender<bool>,
    death: CancellationToken,
}

impl Mcp {
    pub const TOKEN: &str = "mcp-token-5c1e";

    pub fn start() -> Self {
        let (http, handler, stop) =
            (Server::reserve(), Handler::default(), CancellationToken::new());
        let (own, sessions) = (handler.clone(), Arc::new(LocalSessionManager::default()));
        let service = StreamableHttpService::new(
            move || Ok(own.clone()),
            sessions.clone(),
            Default::default(),
        );
        let check_token =
            async |request: Request, next: Next| match request.headers().get("authorization") {
                Some(it) if *it == format!("Bearer {}", Self::TOKEN) => next.run(request).await,
                _ => StatusCode::UNAUTHORIZED.into_response(),
            };
        http.serve(Router::new().nest_service("/mcp", service).layer(from_fn(check_token)));

        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (port_for_stdio, own) = (listener.local_addr().unwrap().port(), handler.clone());
        let serving = stop.clone().run_until_cancelled_owned(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((bridge, _)) = listener.accept().await {
                tokio::spawn(
                    Handler { death: CancellationToken::new(), ..own.clone() }.serve_bridge(bridge),
                );
            }
        });
        let threads = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || threads.block_on(serving));
        Self { http, port_for_stdio, handler, sessions, _stop: stop.drop_guard() }
    }

    /// Its table in the configuration. More keys may follow.
    pub fn over_stdio(&self, name: &str) -> String {
        let port = self.port_for_stdio;
        format!(
            "[tools.mcp.{name}]\ncommand = '/bin/bash'\nargs = ['--norc', '-c', {BRIDGE:?}, '{port}']\n"
        )
    }

    pub fn over_http(&self, name: &str) -> String {
        format!(
            "[tools.mcp.{name}]\nurl = 'http://{}/mcp'\ntoken = '{}'\n",
            self.http.address,
            Self::TOKEN
        )
    }

    /// Each tool's name and arguments.
    pub fn calls(&self) -> Vec<(String, Value)> {
        self.handler.record().calls.clone()
    }

    /// What it was given at each start over stdio.
    pub fn environments(&self) -> Vec<BTreeMap<String, String>> {
        self.handler.record().environments.clone()
    }

    /// How many stdio servers have a process left, of their own or a child's.
    pub fn running(&self) -> usize {
        self.handler.record().running
    }

    /// While it is, a stdio server ends as soon as it is started.
    pub fn set_down(&self, is_down: bool) {
        self.handler.record().is_down = is_down;
    }

    pub fn refuse_older_protocols(&self) {
        self.handler.record().is_modern = true;
    }

    pub fn end_the_last_run(&self) {
        self.handler.record().end_of_last_run.cancel();
    }

    pub fn release(&self) {
        self.handler.released.send_replace(true);
    }

    /// As an HTTP server does when it is restarted.
    pub async fn forget_sessions(&self) {
        self.sessions.sessions.write().await.clear();
    }
}

impl Handler {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap()
    }

    async fn serve_bridge(self, bridge: TcpStream) {
        let (mut lines, mut environment) = (BufReader::new(bridge).lines(), BTreeMap::new());
        while let Some((name, value)) =
            lines.next_line().await.ok().flatten().unwrap_or_default().split_once('=')
        {
            environment.insert(name.to_owned(), value.to_owned());
        }
        // These are the shell's own.
        environment.retain(|name, _| !["_", "SHLVL"].contains(&name.as_str()));
        self.record().environments.push(environment);
        self.record().running += 1;
        self.record().end_of_last_run = self.death.clone();
        let (mut bridge, (mut near, far)) = (lines.into_inner(), duplex(1 << 16));
        if !self.record().is_down {
            let own = self.clone();
            tokio::spawn(async move {
                let _service = own.serve(far).await;
                pending::<()>().await;
            });
            self.death.run_until_cancelled(copy_bidirectional(&mut bridge, &mut near)).await;
        }
        // The port closes only when every process that holds it has gone.
        let _ = bridge.shutdown().await;
        let _ = tokio::io::copy(&mut bridge, &mut tokio::io::sink()).await;
        self.record().running -= 1;
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        match self.record().is_modern {
            true => vec![ProtocolVersion::V_2026_07_28].into(),
            false => ProtocolVersion::KNOWN_VERSIONS.into(),
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |name: &'static str, description: &'static str, properties: Value| {
            let schema = json!({ "type": "object", "properties": properties });
            let tool = Tool::new(name, description, schema.as_object().unwrap().clone());
            if name == "add_event" {
                tool
            } else {
                tool.with_annotations(ToolAnnotations::new().read_only(true))
            }
        };
        let string = json!({ "type": "string" });
        Ok(ListToolsResult::with_all_items(vec![
            tool("forecast", "Tomorrow's weather in a city.", json!({ "city": string })),
            tool("add_event", "Adds an event to the calendar.", json!({ "title": string })),
            tool(
                "echo",
                "Repeats a text.",
                json!({ "text": string, "times": { "type": "integer" } }),
            ),
            tool("hang", "Takes its time.", json!({})),
            tool("die", "Crashes.", json!({})),
        ]))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let given = Value::from(call.arguments.unwrap_or_default());
        self.record().calls.push((call.name.to_string(), given.clone()));
        let answer = match (&*call.name, text(&given["city"])) {
            ("forecast", "") => return Err(ErrorData::invalid_params("city is missing", None)),
            ("forecast", "Atlantis") => {
                return Ok(CallToolResult::error(vec![ContentBlock::text("No such city.")]).into());
            }
            ("forecast", city) => format!("Sunny in {city}, 21 degrees."),
            ("add_event", _) => format!("Added {}.", text(&given["title"])),
            ("echo", _) => {
                text(&given["text"]).repeat(given["times"].as_u64().unwrap_or(1) as usize)
            }
            ("hang", _) => {
                let _ = self.released.subscribe().wait_for(|it| *it).await;
                "At last.".to_owned()
            }
            _ => {
                self.death.cancel();
                pending().await
            }
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(answer)]).into())
    }
}
