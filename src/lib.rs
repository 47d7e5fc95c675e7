//! Betimes: a companion bot for Discord and Telegram that knows when to write first.
//!
//! `docs/architecture.md` says what each part owns, and what it must not know. The library serves
//! the binary, its tests and its benchmarks, and promises no stable interface.

#[macro_use(apply)]
extern crate macro_rules_attribute;

mod brief;
pub mod chat;
pub mod cli;
pub mod config;
mod graph;
mod import;
pub mod language;
mod life;
pub mod memory;
pub mod mind;
pub mod model;
mod platform;
pub mod runtime;
pub mod store;
mod tls;
pub mod tools;
mod web;
