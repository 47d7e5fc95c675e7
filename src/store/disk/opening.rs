//! Making sled's folder, and opening it again only if it is whole.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::Arc,
    thread,
    time::Duration,
};

use walkdir::WalkDir;

use super::{
    Disk, Snapshot, Tally, faults, tally,
    witness::{Testimony, Witness},
};
use crate::store::{
    Result, StoreError,
    error::Sign,
    files::{LOCK_PAUSE, LOCK_TRIES, sync},
    seal::Seal,
};

const CACHE_BYTES: u64 = 4 << 20;
const FILE: &str = "db";
/// sled mends its files as it opens them, so a second look might find less than the first.
const VERDICT: &str = "damaged";
const LEAST_PATIENCE: Duration = Duration::from_secs(20);
/// sled shows no progress while it reads its log, which no disk does more slowly than this.
const BYTES_A_SECOND: u64 = 1 << 20;

/// How closely a store is looked at before it is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Scrutiny {
    /// Every record is read, unless it is large and lies as a clean stop left it.
    Usual,
    /// Every record is read, and the format is left as it is.
    Full,
    /// It was written without a tally, so every record is read to make one.
    Untallied,
}

impl Disk {
    /// The caller must hold the store's lock. Also returns whether every record has been read.
    pub(super) fn reopen(
        path: &Path,
        generation: u64,
        seal: Seal,
        scrutiny: Scrutiny,
    ) -> Result<(Arc<Self>, bool)> {
        let file = path.join(FILE);
        // sled would make an empty one in its place.
        if !file.try_exists()? {
            return Err(Sign::Missing(file).into());
        }
        if path.join(VERDICT).try_exists()? {
            return Err(Sign::FoundEarlier.into());
        }
        let testimony = match scrutiny {
            Scrutiny::Untallied => Testimony::default(),
            _ => Testimony::read(path)?.ok_or(Sign::Garbled)?,
        };
        let patience =
            LEAST_PATIENCE + Duration::from_secs(file.metadata()?.len() / BYTES_A_SECOND);
        let folder = path.to_owned();
        let opened = faults::watched(patience, move |progress| {
            let is_trusted = scrutiny == Scrutiny::Usual && testimony.finds_untouched(&folder);
            remove_unfinished_snapshots(&folder)?;
            let disk = Arc::new(Self::open(&folder, generation, seal)?);
            let is_read = disk.guard(|| match scrutiny {
                Scrutiny::Untallied => disk.make_a_tally(progress).map(|()| true),
                _ => disk.examine(&testimony, is_trusted, progress),
            })?;
            Ok((disk, is_read))
        });
        // What seemed endless may have been a stalled disk, and otherwise will seem so again.
        if let Err(StoreError::Damaged(Sign::Garbled | Sign::Incomplete | Sign::Behind)) = opened {
            let _unwritable = File::create(path.join(VERDICT)).and_then(|_| sync(path));
        }
        opened
    }

    /// Also syncs every file of the folder.
    pub(super) fn write_the_tally(&self) -> Result<()> {
        self.write(self.batch())?;
        for entry in WalkDir::new(&self.path) {
            match entry.map_err(io::Error::from).and_then(|entry| sync(entry.path())) {
                // sled removes a file of its own whenever it has moved what was in it.
                Err(gone) if gone.kind() == io::ErrorKind::NotFound => {}
                synced => synced?,
            }
        }
        Ok(())
    }

    pub(super) fn open(path: &Path, generation: u64, seal: Seal) -> Result<Self> {
        let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES);
        let mut tries = 1..LOCK_TRIES;
        let tree = loop {
            match config.open() {
                Err(error) if is_locked(&error) && tries.next().is_some() => {
                    thread::sleep(LOCK_PAUSE);
                }
                opened => break opened?,
            }
        };
        Ok(Self {
            tree,
            generation,
            path: path.to_owned(),
            seal,
            file: File::open(path.join(FILE))?,
            witness: Witness::open(path)?,
            state: Default::default(),
            retired: false.into(),
            suspect: false.into(),
        })
    }

    /// Closes sled, and keeps its file.
    pub fn into_file(self) -> io::Result<File> {
        File::options().write(true).open(self.path.join(FILE))
    }

    fn examine(
        self: &Arc<Self>,
        witness: &Testimony,
        is_trusted: bool,
        progress: &dyn Fn(),
    ) -> Result<bool> {
        let sealed = self.sealed(tally::KEY)?.ok_or(Sign::Behind)?;
        let bytes = self.seal.open(tally::KEY, &sealed);
        let tally = bytes.and_then(|bytes| Tally::from_bytes(&bytes)).ok_or(Sign::Garbled)?;
        if tally.commits < witness.commits {
            return Err(Sign::Behind.into());
        }
        self.state.write().tally = tally;
        let reads_all = !is_trusted || tally.is_small();
        if reads_all {
            Snapshot::of_one(self).try_for_each(|record| record.map(|_| progress()))?;
        }
        self.file.sync_data()?;
        self.witness.note(tally.commits)?;
        Ok(reads_all)
    }

    fn make_a_tally(self: &Arc<Self>, progress: &dyn Fn()) -> Result<()> {
        let mut records = Snapshot::of_one(self);
        records.is_checked = false;
        records.try_for_each(|record| record.map(|_| progress()))?;
        self.state.write().tally = records.found;
        Ok(())
    }
}

fn is_locked(error: &sled::Error) -> bool {
    error.to_string().contains("could not acquire lock")
}

/// sled writes a snapshot as it opens. If a kill or a full disk cuts that short, it takes the
/// fragment for the latest snapshot, and from then on calls the whole store corrupt.
fn remove_unfinished_snapshots(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "generating") {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
