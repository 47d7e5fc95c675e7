//! Runs the mind: against the real clock and platforms, or in simulated time. It holds no rule
//! of behaviour.

mod actor;
mod asking;
mod clock;
pub mod control;
mod courier;
mod desk;
mod handle;
mod librarian;
mod outbox;
mod reception;
mod reload;
mod service;
mod simulation;
mod stream;
mod watchdog;
mod workers;

pub use asking::ask_and_log;
pub use desk::Desk;
pub use handle::{Handle, Unavailable};
pub use librarian::embed_and_log;
pub use reception::Reception;
pub use service::serve;
pub use simulation::{Outside, Simulation};
