//! `betimes read`: shows what the companion gets from a link or a file.

use std::{
    fs,
    io::{self, Write},
};

use anyhow::{Context, Result};

use crate::{
    config::Source,
    tools::{self, Tools},
};

#[derive(clap::Args)]
pub struct Options {
    /// A link, a text file or a PDF
    #[arg(value_name = "LINK_OR_FILE")]
    what: String,
}

pub fn run(source: &Source, Options { what }: &Options) -> Result<()> {
    let threads = super::threads::start()?;
    let text = if what.contains("://") {
        threads.block_on(Tools::new(&source.load()?.settings.tools).read_link(what))
    } else {
        threads.block_on(tools::read_file(fs::read(what).with_context(|| what.clone())?))
    };
    Ok(writeln!(io::stdout(), "{}", text?)?)
}
