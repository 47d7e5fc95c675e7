//! The memory as an MCP server: at `/mcp`, and on the stdio of `betimes mcp`.

pub mod http;
mod server;
pub mod stdio;
mod tools;
