//! The server of `betimes mcp`, and the answer to its calls wherever the store is open.

use std::sync::Arc;

use anyhow::{Context, Result};
use futures::{FutureExt, future::BoxFuture};
use rmcp::{ServiceExt, service::ServerInitializeError};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::server::{MemoryServer, Outcome};
use crate::{
    config::Grant,
    runtime::{Handle, MemoryClient},
    web::operations::{Caller, Operation},
};

/// Only the store's owner can send one, so it may say for itself what it is allowed.
#[derive(Serialize, Deserialize)]
struct Call {
    grant: Grant,
    operation: Operation,
    arguments: Value,
}

/// Until the client closes its end.
pub async fn serve(client: MemoryClient, grant: Grant) -> Result<()> {
    let client = Arc::new(client);
    let server = MemoryServer {
        config: client.config(),
        grant: Some(grant.clone()),
        carry_out: Arc::new(move |operation, arguments| {
            ask(client.clone(), Call { grant: grant.clone(), operation, arguments }).boxed()
        }),
    };
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => running.waiting().await.map(drop).context("the MCP server broke off"),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        // rmcp's own message would quote what the client wrote.
        Err(_) => anyhow::bail!("the client did not open with MCP's handshake"),
    }
}

async fn ask(client: Arc<MemoryClient>, call: Call) -> Outcome {
    let answer = client.ask(json!(call), answer).await.map_err(|fault| format!("{fault:#}"))?;
    serde_json::from_value(answer).unwrap_or_else(|_| Err(OTHER_RELEASE.to_owned()))
}

const OTHER_RELEASE: &str = "the running bot is of another release; restart it and this server";

pub fn answer(bot: Handle, call: Value) -> BoxFuture<'static, Value> {
    let outcome = async {
        let Call { grant, operation, arguments } =
            serde_json::from_value(call).map_err(|_| OTHER_RELEASE)?;
        let caller = Caller { bot, grant: Some(grant) };
        operation.carry_out(caller, arguments).await.map_err(|fault| fault.reason)
    };
    outcome.map(|outcome: Outcome| json!(outcome)).boxed()
}
