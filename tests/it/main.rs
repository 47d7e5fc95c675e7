//! The real binary, talking through the real client libraries to stand-ins on the loopback.

// The setting in clippy.toml covers `#[test]` functions, but not the helpers beside them.
#![allow(clippy::unwrap_used)]

mod acts;
mod api;
mod automatic_backups;
mod backup;
mod characters;
mod chat;
mod commands;
mod configuration;
mod conversation;
mod crashes;
mod damage;
mod dashboard;
mod discord;
mod edits;
mod erasure;
mod fairness;
mod friends;
mod graph;
mod harness;
mod host_faults;
mod import;
mod init;
mod kills;
#[cfg(feature = "local")]
mod local;
mod lookups;
mod markup;
mod media;
mod model_faults;
mod openers;
mod overhearing;
mod platform_faults;
mod providers;
mod rewrite;
mod safety;
mod scene;
mod service;
mod simulate;
mod stand_ins;
mod telegram;
mod terminal;
mod tools;
