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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{tool} ({})", self.argument_lines().join(", "))]
pub struct ToolCall {
    pub tool: ToolId,
    pub arguments: Map<String, Value>,
    pub effect: Effect,
    /// What a provider has attached to the call, and wants back with its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Value>,
}

impl ToolCall {
    pub fn repeats(&self, other: &Self) -> bool {
        self.tool == other.tool && self.arguments == other.arguments
    }

    /// As `name: value`, with text in quotation marks, so that no value can pass for two.
    pub fn argument_lines(&self) -> Vec<String> {
        let line = |(name, value): (&String, &Value)| format!("{}: {value}", name.escape_debug());
        self.arguments.iter().map(line).collect()
    }
}

/// What a reply's prompt holds of tools.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolUse {
    pub offer: Option<ToolOffer>,
    /// The calls so far, in their order. They follow the last turn.
    pub results: Vec<ToolResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolOffer {
    pub servers: Vec<String>,
    /// The mind leaves it empty, since only the servers know.
    pub tools: Vec<Tool>,
    /// Ends the system text of a model that is given tools.
    pub guidance: String,
    /// Begins its last turn. Told only in the system text, a small model says that it has done what
    /// it has not.
    pub nudge: String,
    /// For a model that is given none after all.
    pub if_out_of_reach: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolResult {
    pub call: ToolCall,
    /// It names the call, and so can also stand in a turn, for a model that takes no tools.
    pub text: String,
}
