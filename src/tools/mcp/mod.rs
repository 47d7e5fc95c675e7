//! The client of MCP servers, over stdio and HTTP.

mod connection;
mod failure;
mod listing;
mod process;
mod result;
mod server;

pub use connection::survey;
pub use failure::ToolFailure;
pub use listing::Listing;
pub use server::Server;
