//! Turns what a tool answered into text.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};

use crate::{config::McpServer, tools::text::cut};

pub fn text(result: CallToolResult) -> String {
    let parts = Vec::from_iter(result.content.into_iter().filter_map(|block| match block {
        ContentBlock::Text(block) => Some(block.text),
        ContentBlock::Resource(block) => match block.resource {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        },
        ContentBlock::ResourceLink(link) => Some(format!("{} {}", link.name, link.uri)),
        _ => None,
    }));
    match result.structured_content {
        Some(value) if parts.is_empty() => value.to_string(),
        _ => parts.join("\n"),
    }
}

/// A server's error often quotes the request that it made, key and all. The values of `env` stay:
/// most are a path or a city, which a result may well name.
pub fn fit_to_pass_on(text: String, settings: &McpServer) -> String {
    let from_files = settings.env_files.keys().filter_map(|name| settings.env.get(name));
    cut(&from_files.chain(&settings.token).fold(text, |text, key| key.scrub(&text)))
}
