//! The protocol's side of a call, the same over either transport.

use std::sync::Arc;

use futures::future::BoxFuture;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use serde_json::Value;

use super::tools;
use crate::{
    config::{AgentWords, Config, Grant},
    web::operations::Operation,
};

/// The error is for the model to read.
pub type Outcome = Result<Value, String>;

#[derive(Clone)]
pub struct MemoryServer {
    pub config: Arc<Config>,
    /// Here it only shapes the list of tools. The operations enforce it.
    pub grant: Option<Grant>,
    pub carry_out: Arc<dyn Fn(Operation, Value) -> BoxFuture<'static, Outcome> + Send + Sync>,
}

impl ServerHandler for MemoryServer {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("betimes", env!("CARGO_PKG_VERSION")));
        info.instructions = AgentWords::load(&self.config.settings).ok().map(|it| it.instructions);
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let words = AgentWords::load(&self.config.settings)
            .map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools::list(&words, self.grant.as_ref())))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown =
            |_| ErrorData::invalid_params(format!("there is no tool {}", call.name), None);
        let operation = call.name.parse().map_err(unknown)?;
        let given = call.arguments.unwrap_or_default();
        let outcome = match tools::complete(operation, self.grant.as_ref(), given) {
            Ok(arguments) => (self.carry_out)(operation, arguments).await,
            Err(reason) => Err(reason),
        };
        let failed = |reason| CallToolResult::error(vec![ContentBlock::text(reason)]);
        Ok(outcome.map_or_else(failed, CallToolResult::structured).into())
    }
}
