//! Every decision. The mind does no I/O: it gets the time, an event and the store, and
//! returns actions. The same inputs give the same outputs.
//!
//! `kernel` is the base, `shared` builds on it, and the `features` on both. `acts` carries out
//! what people ask for, and `router` says which feature hears which event.

mod acts;
pub mod admin;
mod commands;
mod event;
mod features;
mod kernel;
mod recovery;
mod router;
mod shared;
mod step;
mod timeline;
mod upgrade;
pub mod views;

pub use commands::menu;
pub use event::Event;
pub use features::{awareness, extraction, mirror};
pub use kernel::{
    Action, CallId, ExportFile, GlobalState, LateWording, Priority, Recall, Relayed, Request, Scan,
    SendId, SendRequest, Survey, happening as journal, roll::access,
};
pub use shared::bookmarks::bookmarks;
pub use step::Mind;
pub use timeline::Timeline;
