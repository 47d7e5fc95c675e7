//! The threads on which a command waits for the network.

use std::io;

use tokio::runtime::{Builder, Runtime};

/// Two are plenty: they only wait on sockets, and the actor has a thread of its own.
pub fn start() -> io::Result<Runtime> {
    Builder::new_multi_thread().worker_threads(2).enable_all().build()
}
