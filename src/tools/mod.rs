//! What the companion can look at outside a chat: links, files and the tools of MCP servers.

mod links;
mod mcp;
mod text;
mod unread;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use futures::future::join_all;
use serde_json::{Map, Value};

use crate::{
    chat::{Tool, ToolId},
    config::ToolSettings,
};
pub use mcp::{Listing, ToolFailure, survey};
pub use text::{Format, MOST_CHARACTERS, SUBCOMMAND, extract_for_parent, read_file};
pub use unread::Unread;

/// Dropping the last clone stops the servers.
#[derive(Clone, Default)]
pub struct Tools(Arc<Inner>);

#[derive(Default)]
struct Inner {
    reads_links: bool,
    allowed_hosts: Arc<BTreeSet<String>>,
    servers: BTreeMap<String, mcp::Server>,
}

impl Tools {
    /// Starts nothing.
    pub fn new(settings: &ToolSettings) -> Self {
        let servers = settings.mcp.iter();
        Self(Arc::new(Inner {
            reads_links: settings.links,
            allowed_hosts: Arc::new(settings.allow_hosts.clone()),
            servers: servers.map(|(name, it)| (name.clone(), mcp::Server::new(name, it))).collect(),
        }))
    }

    /// A page's title and main text.
    pub async fn read_link(&self, url: &str) -> Result<String, Unread> {
        if !self.0.reads_links {
            return Err(Unread::Off);
        }
        links::read(url, &self.0.allowed_hosts).await
    }

    /// The allowed tools of these servers, by server and then by name. One that is down gives none.
    pub async fn list(&self, servers: &[String]) -> Vec<Tool> {
        let named = self.0.servers.iter().filter(|(name, _)| servers.contains(name));
        join_all(named.map(|(_, server)| server.tools())).await.concat()
    }

    /// A call that has been sent runs to its end or its time-out, also if the future is dropped.
    pub async fn call(
        &self,
        tool: &ToolId,
        arguments: Map<String, Value>,
    ) -> Result<String, ToolFailure> {
        match self.0.servers.get(&tool.server) {
            Some(server) => server.call(&tool.name, arguments).await,
            None => Err(ToolFailure::not_allowed()),
        }
    }
}
