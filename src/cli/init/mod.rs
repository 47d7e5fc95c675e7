//! `betimes init`: from nothing to a bot that answers its owner.

mod files;
mod platforms;

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};

use self::files::Files;
use super::{
    interview::{Draft, Interview},
    providers, run,
};
use crate::{
    chat::{Language, Tz, code},
    config::{Access, Secret, Source, host_zone},
};

#[derive(clap::Args)]
pub struct Options {
    /// Set it up for the systemd unit, in /etc/betimes and /var/lib/betimes
    #[arg(long)]
    service: bool,
}

pub fn run(path: Option<PathBuf>, options: &Options) -> Result<()> {
    let (files, mut out) = (Files::vacant(path, options.service)?, io::stdout());
    let (mut draft, flag) = (files.draft(), files.option());
    if !io::stdin().is_terminal() {
        files.write(&draft)?;
        let wrote = files.config.display();
        writeln!(
            out,
            "Wrote {wrote}. Put your token and any API key in it, then run `betimes check{flag}`."
        )?;
        return Ok(writeln!(out, "On a terminal, `betimes init` asks for them.")?);
    }
    let mut interview = Interview::begin()?;
    let links = ask_all(&mut interview, &mut draft, &files).context("nothing was written")?;
    let code = code::draw(&mut rand::rng(), Access::OWNER_CODE_LENGTH);
    draft.set_secret("access", "owner_code", "owner-code", Secret::from(code.clone()));
    files.write(&draft)?;

    writeln!(out, "\nWrote {}, and the secrets beside it.", files.config.display())?;
    links.iter().try_for_each(|link| writeln!(out, "{link}"))?;
    writeln!(
        out,
        "Once it runs, DM it this code to become its owner. It works once.\n\n    {code}\n"
    )?;
    if options.service {
        return Ok(writeln!(out, "Start it with: systemctl enable --now betimes")?);
    }
    if !interview.choose("Start it now?", ["yes", "no"]).is_ok_and(|it| it == "yes") {
        return Ok(writeln!(out, "`betimes run{flag}` starts it.")?);
    }
    writeln!(out, "Ctrl-C stops it, and `betimes run{flag}` starts it again.")?;
    drop(interview);
    run::run(Source { file: Some(files.config) })
}

/// Returns the lines that say how to reach the bot.
fn ask_all(interview: &mut Interview, draft: &mut Draft, files: &Files) -> Result<Vec<String>> {
    let language =
        interview.ask("Language (en, zh, es, fr, de, pt)", "en", str::parse::<Language>)?;
    draft.set("persona", "language", language.code());
    let zone = interview.ask("The companion's time zone", host_zone().name(), str::parse::<Tz>)?;
    draft.set("persona", "timezone", zone.name());
    let links = platforms::ask(interview, draft, files)?;
    ask_for_model(interview, draft).map(|()| links)
}

fn ask_for_model(interview: &mut Interview, draft: &mut Draft) -> Result<()> {
    let has_built_in = cfg!(feature = "local");
    let (offer, usual) = if has_built_in { ("built-in, ", "built-in") } else { ("", "none") };
    writeln!(io::stdout(), "\nIt needs a language model to converse.")?;
    if has_built_in {
        writeln!(
            io::stdout(),
            "The built-in ones are free, but take 7 GB to download and 5 GB of memory."
        )?;
    }
    let question = format!("Model ({offer}{}, a URL, or none)", providers::names());
    let source = |it: &str| match &*it.to_lowercase() {
        "none" => Ok(ModelSource::None),
        "built-in" | "builtin" | "local" if has_built_in => Ok(ModelSource::BuiltIn),
        _ => providers::Server::named(it).map(ModelSource::Server),
    };
    loop {
        match interview.ask(&question, usual, source)? {
            ModelSource::Server(server) if !server.set_up(interview, draft)? => continue,
            ModelSource::Server(_) | ModelSource::None => {}
            ModelSource::BuiltIn => {
                for key in ["chat", "embeddings", "reranker", "transcription"] {
                    draft.set("local", key, "default");
                }
            }
        }
        return Ok(());
    }
}

enum ModelSource {
    None,
    BuiltIn,
    Server(providers::Server),
}
