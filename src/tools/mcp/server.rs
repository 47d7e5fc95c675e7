//! One server over time: started at its first use, replaced when it breaks, rested while it is down.

use std::{sync::Arc, time::Duration};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{info, warn};

use super::{connection::Connection, failure::ToolFailure};
use crate::{chat::Tool, config::McpServer};

/// How long replies wait for the first start. It goes on without them.
const PATIENCE: Duration = Duration::from_secs(10);
/// The rest doubles with each start that fails.
const SHORTEST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(300);
const STOPPED: &str = "the server was stopped";

/// Its work runs in tasks, so that a caller who leaves breaks nothing. Dropping it ends them.
pub struct Server {
    inner: Arc<Inner>,
    stop: DropGuard,
}

struct Inner {
    name: String,
    settings: McpServer,
    state: Mutex<State>,
}

type Start = Shared<BoxFuture<'static, Result<Arc<Connection>, String>>>;

#[derive(Default)]
struct State {
    run: Run,
    /// As of the last start, and `None` if that failed.
    tools: Option<Vec<Tool>>,
    patience_ends: Option<Instant>,
    rest: Duration,
}

#[derive(Default)]
enum Run {
    #[default]
    Stopped,
    Starting(Start),
    Up(Arc<Connection>),
    Resting {
        until: Instant,
    },
}

impl Server {
    pub fn new(name: &str, settings: &McpServer) -> Self {
        let inner =
            Inner { name: name.to_owned(), settings: settings.clone(), state: Mutex::default() };
        Self { inner: Arc::new(inner), stop: CancellationToken::new().drop_guard() }
    }

    pub async fn tools(&self) -> Vec<Tool> {
        let (start, patience_ends) = {
            let mut state = self.inner.state.lock();
            match (&state.tools, &state.run) {
                (Some(tools), _) => return tools.clone(),
                (None, Run::Resting { until }) if Instant::now() < *until => return Vec::new(),
                _ => (
                    self.connection(&mut state),
                    *state.patience_ends.get_or_insert(Instant::now() + PATIENCE),
                ),
            }
        };
        let connection = timeout_at(patience_ends, start).await.ok().and_then(Result::ok);
        connection.map(|it| it.listing.offered.clone()).unwrap_or_default()
    }

    pub async fn call(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
    ) -> Result<String, ToolFailure> {
        let settings = &self.inner.settings;
        if settings.allow.as_ref().is_some_and(|names| !names.contains(tool)) {
            return Err(ToolFailure::not_allowed());
        }
        let start = self.connection(&mut self.inner.state.lock());
        let started = timeout(settings.timeout.max(PATIENCE), start).await;
        let connection = started
            .unwrap_or_else(|_| Err("the server is still starting".to_owned()))
            .map_err(ToolFailure::Broken)?;
        if connection.listing.offered.iter().all(|it| it.id.name != tool) {
            return Err(ToolFailure::not_allowed());
        }
        let (inner, tool) = (self.inner.clone(), tool.to_owned());
        let call = self.spawn(async move {
            let outcome = connection.call(tool, arguments, &inner.settings).await;
            if let Err(ToolFailure::Broken(why)) = &outcome {
                inner.retire(&connection, why);
            }
            outcome
        });
        call.await.unwrap_or_else(|| Err(ToolFailure::Broken(STOPPED.to_owned())))
    }

    /// The one that is up, or else a start, which all who need it share.
    fn connection(&self, state: &mut State) -> Start {
        match &state.run {
            Run::Up(it) if !it.has_ended() => futures::future::ok(it.clone()).boxed().shared(),
            Run::Starting(start) => start.clone(),
            _ => {
                // What is left of the last run goes first, since it may hold a port or a lock.
                state.run = Run::Stopped;
                let start = self.spawn(self.inner.clone().start());
                let start =
                    start.map(|it| it.unwrap_or_else(|| Err(STOPPED.to_owned()))).boxed().shared();
                state.run = Run::Starting(start.clone());
                start
            }
        }
    }

    fn spawn<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
        &self,
        work: F,
    ) -> impl Future<Output = Option<T>> + use<T, F> {
        let task = tokio::spawn(self.stop.token().clone().run_until_cancelled_owned(work));
        task.map(|it| it.ok().flatten())
    }
}

impl Inner {
    async fn start(self: Arc<Self>) -> Result<Arc<Connection>, String> {
        let outcome = Connection::open(&self.name, &self.settings).await.map(Arc::new);
        let mut state = self.state.lock();
        state.patience_ends = Some(Instant::now());
        state.tools = outcome.as_ref().ok().map(|it| it.listing.offered.clone());
        match &outcome {
            Ok(connection) => {
                info!(
                    "tools.mcp.{} is up, and offers {} tools",
                    self.name,
                    connection.listing.offered.len()
                );
                (state.run, state.rest) = (Run::Up(connection.clone()), Duration::ZERO);
            }
            Err(why) => {
                if state.rest.is_zero() {
                    warn!("tools.mcp.{} is down: {why}", self.name);
                }
                state.rest = (state.rest * 2).clamp(SHORTEST_REST, LONGEST_REST);
                state.run = Run::Resting { until: Instant::now() + state.rest };
            }
        }
        outcome
    }

    /// Other people's calls that are under way keep it alive until they end.
    fn retire(&self, broken: &Arc<Connection>, why: &str) {
        let mut state = self.state.lock();
        if matches!(&state.run, Run::Up(current) if Arc::ptr_eq(current, broken)) {
            warn!("tools.mcp.{} is stopped until its next call: {why}", self.name);
            state.run = Run::Stopped;
        }
    }
}
