//! The command line: one file for each subcommand.

mod chat;
mod check;
mod check_fallbacks;
mod check_tools;
mod completions;
mod export;
mod findings;
mod folders;
mod graph;
mod import;
mod init;
mod interview;
mod keepers;
mod mcp;
#[cfg(feature = "local")]
mod models;
mod providers;
mod read;
mod restore;
mod run;
mod scenario;
mod simulate;
mod threads;
mod timeline;

use folders::Whose;
use std::{io, path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    config::{ConfigError, Source},
    platform::Fatal,
    runtime::OfPersona,
    store::{self, OpenError, Sign},
    tools,
};

/// `EX_CONFIG`: the operator must fix something, so systemd does not restart on it.
const NEEDS_OPERATOR: u8 = 78;

/// A companion bot for Discord and Telegram that knows when to write first.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The configuration [default: ./config.toml, then your configuration folder]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the bot on every platform that has a token
    Run,
    /// Talk to the companion in this terminal; needs no configuration
    Chat(chat::Options),
    /// Set up a bot: asks for its token and model, tries them, and writes config.toml
    Init(init::Options),
    /// Check the configuration, the tokens, the model and the tools
    Check(check::Options),
    /// Print the text that the companion gets from a link or a file
    Read(read::Options),
    /// Take the text out of a page or a PDF for the process that started this one
    #[command(name = tools::SUBCOMMAND, hide = true)]
    Extract { format: tools::Format },
    /// Fetch, list or remove the built-in models
    #[cfg(feature = "local")]
    #[command(subcommand)]
    Models(models::Action),
    /// Run one built-in model for the process that started this one
    #[cfg(feature = "local")]
    #[command(name = crate::model::local::SUBCOMMAND, hide = true)]
    Infer,
    /// Play a scenario in simulated time, on a throwaway store
    Simulate(simulate::Options),
    /// Back-fill memory and habits from chat exports, also while the bot runs
    Import(import::Options),
    /// Serve the memory to an MCP client on stdin and stdout, whether or not the bot runs
    Mcp(mcp::Options),
    /// Write a sealed backup of the store, also while the bot runs
    Export(export::Options),
    /// Compare or repair the mirror in Neo4j, also while the bot runs
    #[command(subcommand)]
    Graph(graph::Action),
    /// Restore a backup into an empty data folder, or in place of a damaged store
    Restore(restore::Options),
    /// Print a completion script for a shell
    Completions(completions::Options),
}

pub fn main() -> ExitCode {
    let Arguments { config, command } = Arguments::parse();
    start_log();
    store::hush_panics_over_damage();
    let source = Source::find(config.clone());
    let whose = if let Command::Chat(_) = command { Whose::Chat } else { Whose::Bot };
    let outcome = match command {
        Command::Run => run::run(source.clone()),
        Command::Chat(options) => chat::run(&source, &options),
        Command::Init(options) => init::run(config, &options),
        Command::Check(options) => check::run(&source, &options),
        #[cfg(feature = "local")]
        Command::Models(action) => models::run(&source, &action),
        #[cfg(feature = "local")]
        Command::Infer => betimes_inference::serve(),
        Command::Read(options) => read::run(&source, &options),
        Command::Extract { format } => tools::extract_for_parent(format).map_err(Into::into),
        Command::Simulate(options) => simulate::run(&source, &options),
        Command::Import(options) => import::run(&source, options),
        Command::Mcp(options) => mcp::run(&source, options),
        Command::Export(options) => export::run(&source, &options),
        Command::Graph(action) => graph::run(&source, &action),
        Command::Restore(options) => restore::run(&source, &options),
        Command::Completions(options) => completions::run(&options),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("betimes: {error:#}");
    if error.chain().any(|cause| Sign::behind(cause).is_some()) {
        let who = error.downcast_ref().map(|OfPersona(id)| id.clone()).unwrap_or_default();
        eprintln!("{}", restore::advice(&source, whose, &who));
        return ExitCode::from(NEEDS_OPERATOR);
    }
    let needs_operator = error.is::<ConfigError>()
        || error.is::<Fatal>()
        || error.downcast_ref::<OpenError>().is_some_and(OpenError::needs_operator);
    if needs_operator { ExitCode::from(NEEDS_OPERATOR) } else { ExitCode::FAILURE }
}

/// Prints all but the last, which is the command's own failure.
fn fail_with_all(mut faults: Vec<anyhow::Error>) -> anyhow::Result<()> {
    let last = faults.pop();
    faults.iter().for_each(|fault| eprintln!("betimes: {fault:#}"));
    last.map_or(Ok(()), Err)
}

/// The libraries' own logs stay off: they quote tokens and whole messages.
fn start_log() {
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(io::stderr);
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("betimes", Level::INFO))
        .init();
}

/// Built without the models, it refuses settings that name one.
#[cfg(not(feature = "local"))]
mod models {
    pub fn fetch_missing(_: &crate::config::LocalSettings) -> anyhow::Result<bool> {
        Ok(false)
    }
}
