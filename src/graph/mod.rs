//! Neo4j, over Bolt. Everything here blocks, so it runs on a thread of its own or in a command.

mod connection;
mod fault;
mod held;
mod reading;

pub use connection::Neo4j;
pub use fault::Fault;
pub use held::{Difference, Held};
