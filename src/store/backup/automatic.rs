//! The backups that a store keeps by itself, and how they follow an erasure.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use chrono::{NaiveDate, Utc};
use tracing::warn;

use super::{lines, sealed::Sealing};
use crate::store::{
    Result, Store, StoreError,
    backup_names::{Era, Name},
    disk::{Snapshot, Tally},
    files::{Steadily, create_private, sync},
    home::Home,
};

/// Whoever holds the store is the only one to write it, so a later one replaces what a kill left.
const DRAFT: &str = "draft";

impl Store {
    /// Brings the automatic backup up to date. Only damage is an error; other faults are logged.
    pub fn back_up(&self) -> Result<()> {
        self.home.iter().try_for_each(|home| home.catch_up(|| true))
    }

    /// As [`Store::back_up`], unless that would keep someone waiting.
    pub fn back_up_if_quick(&self) -> Result<()> {
        if self.home.iter().all(|home| home.tally().is_small()) { self.back_up() } else { Ok(()) }
    }
}

impl Home {
    /// As [`Store::back_up`]. It gives up unless `goes_on`.
    pub fn catch_up(&self, goes_on: impl Fn() -> bool) -> Result<()> {
        if self.has_unsaved_changes() {
            self.back_up(Utc::now().date_naive(), goes_on)?;
        }
        Ok(())
    }

    pub(super) fn has_unsaved_changes(&self) -> bool {
        *self.saved.lock() != Some(self.tally().commits)
    }

    /// Returns whether it has made one. Only damage is an error.
    pub(super) fn back_up(&self, day: NaiveDate, goes_on: impl Fn() -> bool) -> Result<bool> {
        let Err(fault) = self.make(day, goes_on) else { return Ok(true) };
        match fault.downcast().unwrap_or_else(StoreError::Io) {
            damage @ StoreError::Damaged(_) => return Err(damage),
            StoreError::Retired => {}
            fault => warn!("the automatic backup failed, and the earlier ones stay: {fault}"),
        }
        Ok(false)
    }

    /// Makes one, and only then removes those that it replaces.
    fn make(&self, day: NaiveDate, goes_on: impl Fn() -> bool) -> io::Result<()> {
        let (mut saved, folder) = (self.saved.lock(), self.folder.backups_path());
        let (snapshot, draft) = (self.disk.snapshot(), folder.join(DRAFT));
        let Snapshot { generation, tally: Tally { commits, erasures, .. }, .. } = snapshot;
        let number = self.folder.backups()?.first().map_or(1, |latest| latest.number + 1);
        let name = Name { day, number, era: Era { generation, erasures } };
        *saved = None;
        create_private(&folder)?;
        self.write(snapshot, &draft, goes_on).inspect_err(|_| drop(fs::remove_file(&draft)))?;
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
            (Sealing::begin(self.seal.clone(), Steadily::onto(&file))?, snapshot.tally.erasures);
        let entries =
            snapshot.map(|entry| if goes_on() { entry } else { Err(StoreError::Retired) });
        lines::write(Box::new(entries), erasures, &mut out)?;
        out.finish()?;
        file.sync_all()
    }
}
