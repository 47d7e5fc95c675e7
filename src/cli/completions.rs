//! `betimes completions`: a script that teaches a shell the command line.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Options {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(options: &Options) -> Result<()> {
    // The generator would panic on a closed pipe.
    let (mut script, command) = (Vec::new(), &mut super::Arguments::command());
    clap_complete::generate(options.shell, command, "betimes", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
