//! Runs the mind: against the real clock and platforms, or in simulated time. It holds no rule
//! of behaviour.

mod actor;
mod blame;
mod cast_models;
mod clock;
pub mod control;
mod delivery;
mod fair_queue;
mod gate;
mod handle;
mod handles;
mod household;
mod import_client;
mod interpreter;
mod long_jobs;
mod memory_client;
pub mod mirror;
mod model_call;
mod model_queue;
mod outages;
mod outbox;
mod recording;
mod reload;
mod running;
pub mod sandbox;
mod search_service;
mod service;
mod simulation;
mod simulation_handle;
mod stream;
mod tasks;
#[cfg(test)]
mod tests;

pub use blame::{OfPersona, blame};
pub use cast_models::{CastModels, Services};
pub use handle::{Handle, Unavailable};
pub use handles::Handles;
pub use import_client::{ImportClient, Request as ImportRequest};
pub use interpreter::Observer;
pub use memory_client::MemoryClient;
pub(crate) use model_call::call_model;
pub use outages::Outage;
pub use sandbox::Sandbox;
pub use service::serve;
pub use simulation::{Outside, Simulation};
pub use simulation_handle::SimulationHandle;
