//! `betimes graph`: comparing the store with its mirror in Neo4j, and repairing that.

use std::{
    io::{self, Write},
    sync::Arc,
};

use anyhow::Result;

use super::folders::{self, Whose};
use crate::{
    chat::PersonaId,
    config::{AllowList, Config, ConfigError, GraphSettings, Source},
    graph::{Fault, Neo4j},
    platform::Finding,
    runtime::{
        blame, control,
        mirror::{self, Counts, Pass, Report},
    },
    store::Folder,
};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Write what Neo4j lacks or has wrong, and remove what it should no longer have
    Sync,
    /// Compare the two sides, and change nothing
    Status,
}

pub fn run(source: &Source, action: &Action) -> Result<()> {
    let configs = source.load_all()?;
    if configs[0].settings.graph.url.is_none() {
        return Err(ConfigError::new(source, Fault::NoAddress).into());
    }
    let pass = if let Action::Sync = action { Pass::Repair } else { Pass::Compare };
    let (main, are_several) = (Whose::Bot.folder(&configs[0].settings), configs.len() > 1);
    let mut stores = Vec::from_iter(configs.into_iter().map(|it| {
        (it.cast.me.clone(), are_several.then(|| it.settings.persona.name.clone()), Arc::new(it))
    }));
    // /forget no longer reaches the store of a character that has left, so its copy must go.
    for who in folders::without_a_character(&main, &stores[0].2) {
        let (title, mut config) =
            (format!("{who}, who has left the configuration"), source.load()?);
        config.settings.graph.scopes = AllowList::default();
        stores.push((who, Some(title), Arc::new(config)));
    }
    let mut faults = Vec::new();
    for (who, title, config) in stores {
        let folder = main.of_persona(&who);
        if who != PersonaId::default() && !folder.has_store() {
            continue;
        }
        if let Some(title) = title {
            writeln!(io::stdout(), "{title}:")?;
        }
        match make(&config, &folder, pass) {
            Ok(report) => print(&mut io::stdout(), &report, pass)?,
            Err(fault) => faults.push(blame(&who, fault)),
        }
    }
    super::fail_with_all(faults)
}

fn make(config: &Arc<Config>, folder: &Folder, pass: Pass) -> Result<Report> {
    control::request_pass(folder, pass).unwrap_or_else(|| {
        let store = if pass == Pass::Repair { folder.open() } else { folder.open_to_read() };
        mirror::pass_alone(config.clone(), store?, pass)
    })
}

fn print(out: &mut impl Write, report: &Report, pass: Pass) -> io::Result<()> {
    for (name, group_id) in &report.scopes {
        writeln!(out, "Scope {} is the group {group_id}.", name.escape_debug())?;
    }
    match (report.scopes.len(), report.further_scopes) {
        (0, _) => writeln!(out, "No scope that holds anything is listed in graph.scopes.")?,
        (_, 0) => {}
        (_, further) => writeln!(out, "And {further} more.")?,
    }
    let [a, b, c] = match pass {
        Pass::Compare => ["missing", "different", "left over"],
        Pass::Repair => ["added", "corrected", "removed"],
    };
    writeln!(out, "{:8}{:>11}{a:>11}{b:>11}{c:>11}", "", "stored")?;
    let rows =
        [("episodes", report.episodes), ("entities", report.entities), ("facts", report.facts)];
    for (kind, Counts { stored, missing, different, stray }) in rows {
        writeln!(out, "{kind:8}{stored:>11}{missing:>11}{different:>11}{stray:>11}")?;
    }
    if report.applied > 0 {
        writeln!(out, "Changes applied from the queue: {}.", report.applied)?;
    }
    let more = if report.backlog.is_incomplete { ", and more that a sync will find" } else { "" };
    writeln!(out, "Changes waiting: {}{more}.", report.backlog.records)?;
    match pass == Pass::Repair || report.faults() == 0 {
        true => writeln!(out, "The two sides agree."),
        false => writeln!(out, "The two sides differ. `betimes graph sync` repairs that."),
    }
}

/// The line of `betimes check`, if there is a server to check.
pub fn finding(settings: &GraphSettings) -> Option<Finding> {
    let url = settings.url.as_ref()?;
    let what = match settings.mirrors_any() {
        true => "it holds an unsealed copy of graph.scopes",
        false => "graph.scopes is empty, so nothing is mirrored",
    };
    Some(match Neo4j::open(settings) {
        Ok(neo4j) => {
            Finding::Fine(format!("Neo4j {} answers at {url}; {what}", neo4j.server.version))
        }
        Err(fault) => Finding::Problem(fault.to_string()),
    })
}
