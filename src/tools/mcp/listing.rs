//! Sorts a server's tools into those that the settings allow and the rest.

use crate::{
    chat::{Effect, Tool, ToolId},
    config::McpServer,
};

/// Every description is sent with every reply.
const LONGEST_DESCRIPTION: usize = 2000;

/// Each list is in the order of the names.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub offered: Vec<Tool>,
    pub withheld: Vec<Tool>,
    /// Names in the settings that the server does not have.
    pub missing: Vec<String>,
}

impl Listing {
    pub(super) fn new(server: &str, settings: &McpServer, mut all: Vec<rmcp::model::Tool>) -> Self {
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|a, b| a.name == b.name);
        let named = settings.allow.as_ref().unwrap_or(&settings.read_only).iter();
        let missing =
            named.filter(|&name| all.iter().all(|it| it.name != *name)).cloned().collect();
        let is_allowed = |tool: &Tool| match &settings.allow {
            Some(names) => names.contains(&tool.id.name),
            None => tool.effect == Effect::Reads,
        };
        let (offered, withheld) =
            all.into_iter().map(|it| tool(server, settings, it)).partition(is_allowed);
        Self { offered, withheld, missing }
    }
}

fn tool(server: &str, settings: &McpServer, theirs: rmcp::model::Tool) -> Tool {
    let only_reads = theirs.annotations.and_then(|it| it.read_only_hint) == Some(true)
        || settings.read_only.contains(&*theirs.name);
    Tool {
        id: ToolId { server: server.to_owned(), name: theirs.name.into_owned() },
        description: theirs
            .description
            .unwrap_or_default()
            .chars()
            .take(LONGEST_DESCRIPTION)
            .collect(),
        schema: (*theirs.input_schema).clone(),
        effect: if only_reads { Effect::Reads } else { Effect::Changes },
    }
}
