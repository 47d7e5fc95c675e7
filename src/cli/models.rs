//! `betimes models`: the built-in models on disk.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use betimes_inference::{Choice, Library, Progress, Stored, gigabytes};

use crate::{
    config::{ConfigError, LocalSettings, Source},
    model::local,
};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Fetch what [local] names, and mend what is damaged
    Pull,
    /// Show what is on disk
    List,
    /// Delete what Betimes has downloaded or made
    Remove {
        /// As `list` shows them, or a use such as `chat` [default: all]
        models: Vec<String>,
    },
}

pub fn run(source: &Source, action: &Action) -> Result<()> {
    let settings = source.load()?.settings.local;
    match action {
        Action::Pull => pull(source, &settings),
        Action::List => list(&settings),
        Action::Remove { models } => remove(&library(&settings)?, models),
    }
}

pub fn library(settings: &LocalSettings) -> Result<Library> {
    Ok(Library::at(&local::dir(settings)?))
}

/// Returns whether any was missing.
pub fn fetch_missing(settings: &LocalSettings) -> Result<bool> {
    let is_missing = |choice: &Choice| !library(settings).is_ok_and(|it| it.is_ready(choice));
    let was_missing = local::choices(settings).iter().any(is_missing);
    for choice in local::choices(settings) {
        library(settings)?.fetch(&choice, progress())?;
    }
    Ok(was_missing)
}

/// The chat's own choice is in no configuration, so with none named it mends what is there.
fn pull(source: &Source, settings: &LocalSettings) -> Result<()> {
    let (library, mut choices) = (library(settings)?, local::choices(settings));
    if choices.is_empty() {
        choices.extend(library.list().into_iter().map(|it| it.choice));
    }
    let problem =
        "[local] names no model; add chat = \"default\" to it, or try `betimes chat --local`";
    ensure!(!choices.is_empty(), ConfigError::new(source, problem));
    choices.iter().try_for_each(|choice| library.verify_and_fetch(choice, progress()))?;
    list(settings)
}

fn progress() -> Progress {
    if io::stderr().is_terminal() { Progress::Bar } else { Progress::Lines }
}

fn list(settings: &LocalSettings) -> Result<()> {
    let (stored, mut out) = (library(settings)?.list(), io::stdout());
    let named = local::choices(settings).into_iter();
    let absent = Vec::from_iter(named.filter(|named| stored.iter().all(|it| it.choice != *named)));
    for Stored { choice, bytes, is_ready } in &stored {
        let state = if *is_ready { "ready" } else { "incomplete" };
        writeln!(
            out,
            "{:<15}{state:<12}{:>8}  {}",
            choice.role.name(),
            gigabytes(*bytes),
            choice.source
        )?;
    }
    for Choice { role, source } in absent {
        writeln!(out, "{:<15}{:<22}{source}", role.name(), "not fetched")?;
    }
    let dir = local::dir(settings)?;
    Ok(match stored.iter().map(|it| it.bytes).sum() {
        0 => writeln!(out, "No built-in model is in {}", dir.display()),
        bytes => writeln!(out, "{} in {}", gigabytes(bytes), dir.display()),
    }?)
}

fn remove(library: &Library, names: &[String]) -> Result<()> {
    let is_called = |Stored { choice, .. }: &Stored, name: &str| {
        [choice.role.name(), &choice.source.to_string()]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
    };
    let mut stored = library.list();
    for name in names {
        ensure!(
            stored.iter().any(|it| is_called(it, name)),
            "{name} is not among `betimes models list`; nothing was removed"
        );
    }
    stored.retain(|it| names.is_empty() || names.iter().any(|name| is_called(it, name)));
    for Stored { choice, .. } in &stored {
        library.remove(choice)?;
        writeln!(io::stdout(), "Removed {}", choice.source)?;
    }
    Ok(writeln!(io::stdout(), "{} freed", gigabytes(stored.iter().map(|it| it.bytes).sum()))?)
}
