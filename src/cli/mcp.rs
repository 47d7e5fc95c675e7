//! `betimes mcp`: the memory as an MCP server on stdin and stdout.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::Result;

use super::{folders::Whose, threads};
use crate::{
    config::{ConfigError, Grant, ScopeRule, Source},
    runtime::MemoryClient,
    web,
};

#[derive(clap::Args)]
pub struct Options {
    /// A group_id that the client may use; give it once for each. A name may end in *, which
    /// never opens a chat: for that, give its id, such as telegram:123
    #[arg(long = "scope", value_name = "GROUP_ID", default_value = "*")]
    scopes: Vec<ScopeRule>,
    /// Let the client add and delete nothing
    #[arg(long)]
    read_only: bool,
    /// The character whose memory it serves [default: the one under [persona]]
    #[arg(long, value_name = "NAME")]
    persona: Option<String>,
}

pub fn run(source: &Source, Options { scopes, read_only, persona }: Options) -> Result<()> {
    let mut configs = source.load_all()?;
    let main = Whose::Bot.folder(&configs[0].settings);
    let meant = persona.map(|meant| configs[0].character(&meant).map(|it| it.id.clone()));
    let meant = meant.transpose().map_err(|unknown| ConfigError::new("--persona", unknown))?;
    let place = configs.iter().position(|it| Some(&it.cast.me) == meant.as_ref());
    let config = Arc::new(configs.swap_remove(place.unwrap_or(0)));
    if io::stdin().is_terminal() {
        eprintln!("This is for an MCP client to start, and it now waits for one. Ctrl-D leaves.");
    }
    let threads = threads::start()?;
    let served = threads.block_on(async {
        web::serve_mcp(MemoryClient::new(main, config)?, Grant { scopes, read_only }).await
    });
    // A read of stdin cannot be cancelled, so it is not waited for.
    threads.shutdown_background();
    served
}
