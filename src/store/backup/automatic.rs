//! The backups that a store keeps by itself, and how they follow an erasure.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::OpenOptionsExt,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use chrono::{NaiveDate, Utc};
use tracing::warn;

use super::{
    ErasureLog, Sealing,
    files::{Era, Name},
    lines,
};
use crate::{
    chat::PersonId,
    store::{
        Folder, Result, Store, StoreError,
        disk::{Snapshot, Tally},
        folder::{create_private, sync},
        generations::Generations,
        seal::Seal,
    },
};

/// Whoever holds the store is the only one to write it, so a later one replaces what a kill left.
const DRAFT: &str = "draft";

pub struct Automatic {
    pub(super) folder: Folder,
    seal: Seal,
    pub(super) store: Generations,
    /// The commit of the last one that this process tried, if it was made. It is held while one is being made.
    saved: Mutex<Option<u64>>,
    /// A commit that is not to wait for the next renewal.
    wanted: Mutex<Option<u64>>,
}

/// A backup was not made. The earlier ones are as they were.
#[derive(Debug, thiserror::Error)]
pub enum Unsaved {
    #[error("the automatic backup failed ({0}), and the earlier ones stay as they are")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Store(StoreError),
}

impl Store {
    /// Brings the automatic backup up to date. Only damage is an error; other faults are logged.
    pub fn back_up(&self) -> Result<()> {
        self.backups.as_ref().map_or(Ok(()), |backups| backups.catch_up())
    }

    /// As [`Store::back_up`], unless that would keep someone waiting.
    pub fn back_up_if_quick(&self) -> Result<()> {
        self.backups.as_ref().map_or(Ok(()), |backups| backups.catch_up_if_quick())
    }
}

impl Automatic {
    pub fn new(folder: Folder, seal: Seal, store: Generations) -> Self {
        Self { folder, seal, store, saved: Mutex::default(), wanted: Mutex::default() }
    }

    /// Must come before the commit that erases.
    pub fn note_erasure(&self, people: &[PersonId]) {
        let number = self.store.current().disk.note_erasure();
        if let Err(error) = ErasureLog::add(&self.folder, &self.seal, number, people) {
            warn!("an erasure could not be noted ({error}), so an older backup would undo it");
        }
    }

    /// A large store's backups are left to the [`Keeper`](super::Keeper), who sees the new era.
    pub fn follow_a_rewrite(&self) -> Result<()> {
        self.folder.clear_aside(|_| true).map_err(StoreError::NotRewritten)?;
        self.catch_up_if_quick()
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        self.store.snapshot().1
    }

    pub(super) fn era(&self) -> Era {
        let current = self.store.current();
        Era { generation: current.number, erasures: current.disk.tally().erasures }
    }

    pub fn want_next_commit(&self) {
        *self.wanted.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(self.tally().commits + 1);
    }

    /// True once for each commit that was wanted, when it has been made.
    pub(super) fn take_want(&self) -> bool {
        let mut wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        wanted.take_if(|commit| *commit <= self.tally().commits).is_some()
    }

    pub(super) fn has_unsaved_changes(&self) -> bool {
        let saved = *self.saved();
        saved != Some(self.tally().commits)
    }

    /// Makes one, and only then removes those that it replaces. It gives up unless `goes_on`.
    pub(super) fn make(&self, day: NaiveDate, goes_on: impl Fn() -> bool) -> Result<(), Unsaved> {
        let (mut saved, folder) = (self.saved(), self.folder.backups_path());
        let ((generation, snapshot), draft) = (self.store.snapshot(), folder.join(DRAFT));
        let Tally { commits, erasures, .. } = snapshot.tally;
        let number = self.folder.backups()?.first().map_or(1, |latest| latest.number + 1);
        let name = Name { day, number, era: Era { generation, erasures } };
        *saved = None;
        create_private(&folder)?;
        if let Err(error) = self.write(snapshot, &draft, goes_on) {
            let _absent = fs::remove_file(&draft);
            return Err(error.downcast().map_or_else(Unsaved::Io, Unsaved::Store));
        }
        fs::rename(draft, self.folder.backup_path(name))?;
        sync(&folder).and_then(|()| sync(&self.folder.data_dir))?;
        self.folder.thin_out_backups()?;
        *saved = Some(commits);
        Ok(())
    }

    fn write(&self, snapshot: Snapshot, path: &Path, goes_on: impl Fn() -> bool) -> io::Result<()> {
        let file =
            File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
        let (mut out, erasures) =
            (Sealing::begin(self.seal.clone(), &file)?, snapshot.tally.erasures);
        let entries =
            snapshot.map(|entry| if goes_on() { entry } else { Err(StoreError::Retired) });
        lines::write(Box::new(entries), erasures, &mut out)?;
        out.finish()?;
        file.sync_all()
    }

    fn catch_up(&self) -> Result<()> {
        if self.has_unsaved_changes() {
            match self.make(Utc::now().date_naive(), || true) {
                Err(Unsaved::Store(damage @ StoreError::Damaged(_))) => return Err(damage),
                Err(fault) => warn!("{fault}"),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn catch_up_if_quick(&self) -> Result<()> {
        if self.tally().is_small() { self.catch_up() } else { Ok(()) }
    }

    fn tally(&self) -> Tally {
        self.store.current().disk.tally()
    }

    fn saved(&self) -> MutexGuard<'_, Option<u64>> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
