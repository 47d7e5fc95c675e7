//! Links, files and MCP servers, without the chat around them.

mod addresses;
mod files;
mod pages;
mod servers;
mod settings;

use crate::harness::Bot;

/// The text, or why there is none.
fn read(bot: &Bot, what: &str) -> Result<String, String> {
    let run = bot.run(&["read", what]);
    match run.code {
        Some(0) => Ok(run.stdout.trim().to_owned()),
        Some(1) => Err(run.stderr.trim().trim_start_matches("betimes: ").to_owned()),
        _ => panic!("{run:?}"),
    }
}
