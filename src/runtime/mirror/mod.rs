//! Keeping Neo4j in step with the store. The queue brings each change at once, and a repair, which
//! compares the two sides, finds whatever else has come between them.

mod report;
mod source;
mod worker;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use anyhow::{Context, Result};
use chrono::Utc;
use strum::VariantArray;

pub use report::{Counts, Report};
pub use worker::Worker;

use crate::{
    config::Config,
    graph::{Difference, Held, Neo4j},
    memory::{
        Scope,
        graphiti::{Item, Kind, Uuid},
    },
    mind::{
        Mind,
        mirror::{self, Backlog, Progress, Waiting},
    },
    store::Store,
};
use source::{Batch, Source};

const RECORDS_A_PAGE: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// It changes nothing on either side.
    Compare,
    Repair,
}

/// For a store that no bot holds.
pub fn pass_alone(config: Arc<Config>, mut store: Store, pass: Pass) -> Result<Report> {
    let (reader, mut mind) = (store.reader(), Mind::new(config.clone(), rand::random()));
    let mut tell = |progress| {
        let (noted, _) = mind.carry_out(&mut store, Utc::now(), |cx| mirror::note(cx, progress))?;
        store.commit()?;
        noted.context("the mirror's queue cannot be read")
    };
    Mirror::open(&config, reader, &mut tell)?.make(pass)
}

/// One character's, for as long as a connection lasts. Nothing else may write that character's
/// copy meanwhile, or an old row could overtake an erasure.
struct Mirror<'a> {
    neo4j: Neo4j,
    config: Arc<Config>,
    store: Store,
    /// The changes that it has taken from the queue, since the last report.
    applied: usize,
    /// Ours by their uuids, and saved anew by Graphiti. They are strays unless a record claims them.
    keyless: HashMap<Uuid, Kind>,
    /// Returns once the mind has committed it.
    tell: &'a mut dyn FnMut(Progress) -> Result<()>,
}

impl<'a> Mirror<'a> {
    fn open(
        config: &Arc<Config>,
        store: Store,
        tell: &'a mut dyn FnMut(Progress) -> Result<()>,
    ) -> Result<Self> {
        let neo4j = Neo4j::open(&config.settings.graph)?;
        Ok(Self { neo4j, config: config.clone(), store, applied: 0, keyless: HashMap::new(), tell })
    }

    fn source(&self) -> Result<Source> {
        Ok(Source::of(&self.store, &self.config, &self.neo4j.server.database)?)
    }

    fn make(&mut self, pass: Pass) -> Result<Report> {
        self.applied = 0;
        let mirrors_any = self.config.settings.graph.mirrors_any();
        if pass == Pass::Repair && mirrors_any {
            (self.tell)(Progress::RepairBegins)?;
            self.neo4j.make_indexes()?;
        }
        let (source, mut report) = (self.source()?, Report::default());
        self.keyless.clear();
        // What should not be there goes first.
        for &kind in Kind::VARIANTS.iter().rev() {
            self.find_strays(&source, kind, pass, report.of(kind))?;
        }
        for scope in source.mirrored_scopes() {
            let (scope, name, group_id) = scope?;
            for &kind in Kind::VARIANTS {
                self.find_differences(&source, (scope, kind), pass, report.of(kind))?;
            }
            report.add_scope(name, group_id);
        }
        for (uuid, kind) in std::mem::take(&mut self.keyless) {
            self.found_strays(kind, &[uuid], pass, report.of(kind))?;
        }
        while pass == Pass::Repair && self.apply_some()? {}
        if pass == Pass::Repair && !mirrors_any {
            (self.tell)(Progress::Emptied)?;
        }
        Ok(Report { backlog: Backlog::of(&self.store)?, applied: self.applied, ..report })
    }

    fn find_strays(
        &mut self,
        source: &Source,
        kind: Kind,
        pass: Pass,
        counts: &mut Counts,
    ) -> Result<()> {
        let mut after = Uuid::default();
        loop {
            self.between_pages(pass)?;
            let held = self.neo4j.held(kind, &source.names, &after, RECORDS_A_PAGE)?;
            let Some(last) = held.last() else { return Ok(()) };
            after = last.uuid.clone();
            let mut strays = Vec::new();
            for Held { uuid, key } in held {
                let Some((scope, item)) = key.as_deref().and_then(Item::at) else {
                    self.keyless.insert(uuid, kind);
                    continue;
                };
                if source.row(scope, item)?.is_none_or(|row| row.uuid != uuid) {
                    strays.push(uuid);
                }
            }
            self.found_strays(kind, &strays, pass, counts)?;
        }
    }

    fn found_strays(
        &self,
        kind: Kind,
        strays: &[Uuid],
        pass: Pass,
        counts: &mut Counts,
    ) -> Result<()> {
        counts.stray += strays.len();
        if pass == Pass::Repair {
            self.neo4j.remove(kind, strays.iter())?;
        }
        Ok(())
    }

    fn find_differences(
        &mut self,
        source: &Source,
        (scope, kind): (Scope, Kind),
        pass: Pass,
        counts: &mut Counts,
    ) -> Result<()> {
        let mut after = None;
        loop {
            self.between_pages(pass)?;
            let mut items = source.items(scope, kind, after, RECORDS_A_PAGE)?.into_iter();
            let Batch { mut rows, last: Some(last), .. } = source.batch(&mut items)? else {
                return Ok(());
            };
            after = Some(last);
            rows.iter().for_each(|row| _ = self.keyless.remove(&row.uuid));
            let differences = self.neo4j.compare(kind, &rows)?;
            let missing = differences.iter().filter(|it| it.is_missing).count();
            counts.stored += rows.len();
            counts.missing += missing;
            counts.different += differences.len() - missing;
            if pass == Pass::Repair {
                let wrong: HashSet<_> =
                    differences.into_iter().map(|Difference { uuid, .. }| uuid).collect();
                rows.retain(|it| wrong.contains(&it.uuid));
                self.neo4j.write(kind, rows)?;
            }
        }
    }

    /// An erasure must not wait for the end of a long repair.
    fn between_pages(&mut self, pass: Pass) -> Result<()> {
        if pass == Pass::Repair { self.apply_some().map(drop) } else { Ok(()) }
    }

    /// Applies the front of the queue. Returns whether there was any.
    fn apply_some(&mut self) -> Result<bool> {
        let Some(waiting) = Waiting::next(&self.store, RECORDS_A_PAGE)? else { return Ok(false) };
        let source = self.source()?;
        for &kind in Kind::VARIANTS.iter().rev() {
            self.neo4j
                .remove(kind, waiting.removed.iter().filter(|it| it.0 == kind).map(|it| &it.1))?;
        }
        for &kind in Kind::VARIANTS {
            let items = waiting.written.iter().copied().filter(|it| it.1.kind() == kind);
            let mut items = BTreeSet::from_iter(items).into_iter();
            while items.len() > 0 {
                let Batch { rows, absent, .. } = source.batch(&mut items)?;
                self.neo4j.remove(kind, absent.iter())?;
                self.neo4j.write(kind, rows)?;
            }
        }
        self.applied += waiting.removed.len() + waiting.written.len();
        (self.tell)(Progress::Applied(waiting)).map(|()| true)
    }
}
