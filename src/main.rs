//! Betimes: a companion bot for Discord and Telegram that knows when to write first.
//!
//! `docs/architecture.md` says what each part owns, and what it must not know.

mod chat;
mod cli;
mod config;
mod import;
mod memory;
mod mind;
mod model;
mod platform;
mod runtime;
#[cfg(test)]
mod scenarios;
mod store;
mod tls;
mod web;

/// With glibc's, a fifth of the actor's time goes on allocating.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
