//! What every feature stands on: the context of a step, the queues for sends, calls and timers,
//! and the budget. It knows no feature, so what one puts in a queue is a [`Payload`].

mod action;
mod broadcast;
pub mod budget;
pub mod calls;
pub mod caps;
pub mod clock;
mod context;
mod day;
mod global;
pub mod group_migration;
pub mod happening;
pub mod household;
pub mod links;
pub mod money;
mod notice;
pub mod outbox;
mod own_store;
mod payload;
pub mod prelude;
pub mod provider;
pub mod roll;
pub mod trouble;
pub mod usage;
mod voice;

pub use action::{
    Action, CallId, ExportFile, LateWording, Priority, Recall, Relayed, Request, Scan, SendId,
    SendRequest, Spoken, Survey,
};
pub use broadcast::{Broadcast, Changes};
pub use context::{AdminRequest, Ctx, MindState};
pub use day::{Day, DayTimer};
pub use global::GlobalState;
pub use notice::{Disclosure, Notice};
pub use own_store::Owned;
pub use payload::Payload;
pub use voice::Voice;
