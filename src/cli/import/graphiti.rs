//! `betimes import --graphiti`: all is read and checked into a file first, and only then stored.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    config::{Config, GraphSettings},
    graph::Neo4j,
    import::plain,
    memory::{DatabaseId, Origin, graphiti::Foreign},
    mind::admin::{Adopt, Adoption},
    runtime::{ImportClient, ImportRequest},
};

/// A batch is one step of a running bot's actor, which a reply may have to wait for.
const BATCH_RECORDS: usize = 100;
const BATCH_BYTES: usize = 200 << 10;
const GROUPS_LISTED: usize = 50;

/// Of the group `only`, or of all. Each goes into `scope`, or else into that of its own name.
pub fn run(config: &Arc<Config>, only: Option<&str>, scope: Option<String>) -> Result<()> {
    let reading = Reading::of(&config.settings.graph, only, scope)?;
    let mut client = super::open(config)?;
    reading.store(&mut client)?;
    if let ImportClient::Store(_, store) = &client {
        store.back_up()?;
    }
    Ok(())
}

struct Reading {
    /// Unnamed, so that nothing is left of it. Each line is a `group_id` and a record.
    records: File,
    /// With the scope that each goes into.
    groups: BTreeMap<String, String>,
    database: DatabaseId,
    /// How many episodes were too long to be kept whole.
    cut: usize,
}

impl Reading {
    fn of(settings: &GraphSettings, only: Option<&str>, scope: Option<String>) -> Result<Self> {
        let (mut file, mut groups) = (BufWriter::new(tempfile::tempfile()?), BTreeMap::new());
        let mut spool = |group_id: String, record: Foreign| {
            serde_json::to_writer(&mut file, &(&group_id, record))?;
            groups.entry(group_id).or_insert_with_key(|it| scope.as_ref().unwrap_or(it).clone());
            anyhow::Ok(writeln!(file)?)
        };
        let neo4j = Neo4j::open(settings)?;
        let cut = neo4j.read_graphiti(only, &mut spool).context("nothing was stored")?;
        let of_group = only.map(|it| format!(" in the group `{it}`")).unwrap_or_default();
        ensure!(
            !groups.is_empty(),
            "the database `{}` holds nothing of Graphiti's{of_group}",
            settings.database
        );
        // Groups are apart for a reason, which is often that they are different people's.
        if scope.is_some() && groups.len() > 1 {
            let listed = Vec::from_iter(groups.keys().take(GROUPS_LISTED));
            bail!(
                "there are several groups; say which is meant, with --from-group and one of {listed:?}"
            );
        }
        for (group_id, scope) in &groups {
            // No group may choose a person's DM for itself.
            let is_fit = plain::check_group_id(scope).is_ok() && !group_id.contains(':');
            ensure!(
                is_fit || scope != group_id,
                "the group {group_id:?} has no name that a scope can have; import it alone, \
                with --from-group {group_id:?} and --group NAME, and the others one by one"
            );
        }
        Ok(Self { records: file.into_inner()?, groups, database: neo4j.server.database, cut })
    }

    fn store(mut self, client: &mut ImportClient) -> Result<()> {
        let (out, mut counts) = (&mut io::stdout(), BTreeMap::<Adoption, usize>::new());
        for (group_id, scope) in self.groups.iter().take(GROUPS_LISTED) {
            writeln!(out, "Group {group_id:?}: into {}", scope.escape_debug())?;
        }
        let mut hand_in = |from: &str, records: Vec<Foreign>| {
            let batch = Adopt {
                group_id: self.groups[from].clone(),
                origin: Some(Origin::of(&self.database, from)),
                records,
            };
            let outcomes: Vec<Adoption> = client.request(ImportRequest::Adopt(batch))?;
            outcomes.into_iter().for_each(|it| *counts.entry(it).or_default() += 1);
            anyhow::Ok(())
        };
        self.records.rewind()?;
        let (mut group, mut batch, mut bytes) = (String::new(), Vec::new(), 0);
        for line in BufReader::new(&self.records).lines() {
            let line = line?;
            let (group_id, record): (String, _) = serde_json::from_str(&line)?;
            let is_full = batch.len() >= BATCH_RECORDS || bytes >= BATCH_BYTES;
            if !batch.is_empty() && (is_full || group_id != group) {
                hand_in(&group, std::mem::take(&mut batch))?;
                bytes = 0;
            }
            (group, bytes) = (group_id, bytes + line.len());
            batch.push(record);
        }
        hand_in(&group, batch)?;
        if self.cut > 0 {
            writeln!(
                out,
                "Episodes cut to {} characters: {}.",
                plain::MAX_BODY_CHARACTERS,
                self.cut
            )?;
        }
        Ok(print(out, &counts)?)
    }
}

fn print(out: &mut impl Write, counts: &BTreeMap<Adoption, usize>) -> io::Result<()> {
    let count = |it| counts.get(&it).copied().unwrap_or(0);
    let notes = [
        (Adoption::Known, "Already here"),
        (Adoption::Redated, "Facts that have ended since"),
        (Adoption::LeftOut, "Left out, as erased here, older than the retention or misdated"),
    ];
    for (kind, words) in notes.into_iter().filter(|it| count(it.0) > 0) {
        writeln!(out, "{words}: {}.", count(kind))?;
    }
    let [episodes, entities, facts] =
        [Adoption::Episode, Adoption::Entity, Adoption::Fact].map(count);
    writeln!(out, "Added episodes: {episodes}, entities: {entities}, facts: {facts}.")
}
