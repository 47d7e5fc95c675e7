//! What has changed since the mirror was last told. It is stored with the change itself.
//!
//! An entry says only which records to look at, so applying it twice does no harm.

use std::collections::{BTreeMap, BTreeSet};

use super::is_mirrored;
use crate::{
    memory::graphiti::{Item, Kind, Uuid},
    mind::shared::prelude::*,
};

/// Beyond this, changes are not listed, and the mirror compares the two sides instead.
const MOST_WAITING: usize = 10_000;

/// There is one while the mirror may hold anything.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Head {
    last_number: u64,
    /// It may be too high until the queue is next empty, since a person's entries go with them.
    records: usize,
    is_incomplete: bool,
}

impl Owned for Head {}
record!(Head as "mirror");

#[derive(Clone, Serialize, Deserialize)]
struct Queued {
    number: u64,
    change: Change,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    /// These name nobody, so they outlast an erasure. Their keys put them first.
    Removed(Vec<(Kind, Uuid)>),
    Written(Scope, Vec<Item>),
}

impl Owned for Queued {}
record! {
    Queued as "unmirrored",
    key: (Option<Scope>, u64) = |it| (it.change.scope(), it.number),
    about: |it| it.change.scope()?.owner()
}

impl Change {
    fn scope(&self) -> Option<Scope> {
        match self {
            Self::Removed(_) => None,
            Self::Written(scope, _) => Some(*scope),
        }
    }

    fn records(&self) -> usize {
        match self {
            Self::Removed(all) => all.len(),
            Self::Written(_, all) => all.len(),
        }
    }
}

/// It goes by the keys that the step has changed, so that no feature can forget to tell it.
pub fn on_step(cx: &mut Ctx) -> Result<()> {
    if !cx.settings.graph.mirrors_any() {
        return Ok(());
    }
    // A link brings a whole DM under another account's name.
    let is_relinked =
        cx.store.changed_by_attempt().any(|it| it.split('/').next() == Some(links::KIND));
    let changes = changes(cx)?;
    if changes.is_empty() && !is_relinked {
        return Ok(());
    }
    let mut head = cx.store.get_or_default::<Head>(())?;
    head.is_incomplete |= is_relinked;
    for change in changes {
        if head.records + change.records() > MOST_WAITING {
            head.is_incomplete = true;
            continue;
        }
        head.records += change.records();
        head.last_number += 1;
        cx.store.put(&Queued { number: head.last_number, change })?;
    }
    cx.store.put(&head)
}

fn changes(cx: &Ctx) -> Result<Vec<Change>> {
    let (mut removed, mut written) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (scope, item) in BTreeSet::from_iter(cx.store.changed_by_attempt().filter_map(Item::at)) {
        match cx.store.has(&item.path(scope))? {
            true => written.entry(scope).or_default().push(item),
            // Of any scope: what told that this one was mirrored may have gone with it.
            false => removed.push((scope, item)),
        }
    }
    let mut changes = Vec::new();
    if !removed.is_empty() {
        let names = super::names(&cx.global, &cx.config.cast.me);
        let uuids = removed.into_iter().map(|(scope, item)| (item.kind(), names.uuid(scope, item)));
        changes.push(Change::Removed(uuids.collect()));
    }
    for (scope, items) in written {
        if is_mirrored(&cx.store, &cx.settings.graph, scope)? {
            changes.push(Change::Written(scope, items));
        }
    }
    Ok(changes)
}

pub fn on_started(cx: &mut Ctx) -> Result<()> {
    if cx.settings.graph.url.is_none() && is_in_use(&cx.store)? {
        cx.act(Action::Warn(
            "Neo4j holds a copy of this memory, which /forget cannot reach without graph.url; \
            to remove the copy, put [graph] back with scopes = [] and run `betimes graph sync`"
                .to_owned(),
        ));
    }
    Ok(())
}

pub fn is_in_use(store: &Store) -> Result<bool> {
    Ok(store.get::<Head>(())?.is_some())
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    pub records: usize,
    /// More has changed than is listed.
    pub is_incomplete: bool,
}

impl Backlog {
    pub fn of(store: &Store) -> Result<Self> {
        let Head { records, is_incomplete, .. } = store.get_or_default(())?;
        Ok(Self { records, is_incomplete })
    }
}

/// The front of the queue. The removals are to be applied first, since a record may have come back.
#[derive(Default)]
pub struct Waiting {
    pub removed: Vec<(Kind, Uuid)>,
    pub written: Vec<(Scope, Item)>,
    entries: Vec<(Option<Scope>, u64)>,
}

impl Waiting {
    /// Whole entries, until they come to `enough` records. `None` if nothing waits.
    pub fn next(store: &Store, enough: usize) -> Result<Option<Self>> {
        let (head, mut front) = (store.get_or_default::<Head>(())?, Self::default());
        if head.records == 0 {
            return Ok(None);
        }
        for queued in store.scan::<Queued>(()) {
            let queued = queued?;
            // It came during this scan, which may have passed a removal that came before it.
            if queued.number > head.last_number {
                continue;
            }
            front.entries.push(queued.key());
            match queued.change {
                Change::Removed(all) => front.removed.extend(all),
                Change::Written(scope, all) => {
                    front.written.extend(all.iter().map(|&it| (scope, it)))
                }
            }
            if front.removed.len() + front.written.len() >= enough {
                break;
            }
        }
        Ok(Some(front))
    }
}

/// What the mirror reports.
pub enum Progress {
    Applied(Waiting),
    /// It will cover all that has changed so far.
    RepairBegins,
    /// No scope is mirrored, and all that was has been removed.
    Emptied,
}

pub fn note(cx: &mut Ctx, progress: Progress) -> Result<()> {
    let mut head = cx.store.get_or_default::<Head>(())?;
    match progress {
        Progress::Applied(Waiting { entries, .. }) => {
            for queued in cx.store.get_each::<Queued>(entries)? {
                head.records = head.records.saturating_sub(queued.change.records());
                cx.store.remove(&queued);
            }
            if cx.store.first::<Queued>(())?.is_none() {
                head.records = 0;
            }
        }
        Progress::RepairBegins => head.is_incomplete = false,
        Progress::Emptied => {
            cx.store.remove(&head);
            return cx.store.remove_all::<Queued>(()).map(drop);
        }
    }
    cx.store.put(&head)
}
