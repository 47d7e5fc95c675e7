//! The tools of MCP servers, and a model's calls of them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{server}.{name}")]
pub struct ToolId {
    /// The name of its table under `[tools.mcp]`.
    pub server: String,
    pub name: String,
}

/// A tool as its server describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub id: ToolId,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub schema: Map<String, Value>,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Reads,
    /// Also any tool that its server does not mark as read-only.
    Changes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: ToolId,
    pub arguments: Map<String, Value>,
    pub effect: Effect,
}
