//! Making sled's folder, copying it, and opening it again only if it is whole.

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
    Disk, Shared, Tally, faults, pieces, tally,
    witness::{Testimony, Witness},
};
use crate::store::{
    Result, StoreError,
    backing::Changes,
    error::Sign,
    folder::{LOCK_PAUSE, LOCK_TRIES, sync},
    seal::Seal,
};

const CACHE_BYTES: u64 = 8 << 20;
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
    Full,
    /// It was written without a tally, so every record is read to make one.
    Untallied,
}

impl Disk {
    pub fn create(path: &Path, seal: Seal, tally: Tally) -> Result<Self> {
        let disk = Self::open(path, seal)?;
        disk.state_mut().tally = tally;
        disk.write_the_tally().map(|()| disk)
    }

    /// The caller must hold the store's lock. Also returns whether every record has been read.
    pub fn reopen(path: &Path, seal: Seal, scrutiny: Scrutiny) -> Result<(Self, bool)> {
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
            let disk = Self::open(&folder, seal)?;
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

    /// Values are copied as they are, sealed. On return the copy is on the disk.
    pub fn copy_to(&self, path: &Path, progress: &mut dyn FnMut()) -> Result<Self> {
        let (copy, mut records) = (Self::open(path, self.shared.seal.clone())?, self.snapshot());
        while let Some((key, sealed)) = self.guard(|| records.next_sealed())? {
            for (name, piece) in pieces(&key, &sealed) {
                copy.tree.insert(name, piece)?;
            }
            progress();
        }
        self.guard(|| records.check_the_tally())?;
        copy.state_mut().tally = records.tally;
        copy.write_the_tally().map(|()| copy)
    }

    /// Also syncs every file of the folder.
    pub fn write_the_tally(&self) -> Result<()> {
        self.write(self.prepare(Changes::new(), self.tally())?)?;
        for entry in WalkDir::new(&self.shared.path) {
            match entry.map_err(io::Error::from).and_then(|entry| sync(entry.path())) {
                // sled removes a file of its own whenever it has moved what was in it.
                Err(gone) if gone.kind() == io::ErrorKind::NotFound => {}
                synced => synced?,
            }
        }
        Ok(())
    }

    fn open(path: &Path, seal: Seal) -> Result<Self> {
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
        let shared = Shared {
            path: path.to_owned(),
            seal,
            file: File::open(path.join(FILE))?,
            witness: Witness::open(path)?,
            state: Default::default(),
            retired: false.into(),
            suspect: false.into(),
        };
        Ok(Self { tree, shared: Arc::new(shared) })
    }

    fn examine(&self, witness: &Testimony, is_trusted: bool, progress: &dyn Fn()) -> Result<bool> {
        let sealed = self.sealed(tally::KEY)?.ok_or(Sign::Behind)?;
        let bytes = self.shared.seal.open(tally::KEY, &sealed);
        let tally = bytes.and_then(|bytes| Tally::from_bytes(&bytes)).ok_or(Sign::Garbled)?;
        if tally.commits < witness.commits {
            return Err(Sign::Behind.into());
        }
        self.state_mut().tally = tally;
        let reads_all = !is_trusted || tally.is_small();
        if reads_all {
            self.snapshot().try_for_each(|record| record.map(|_| progress()))?;
        }
        self.shared.file.sync_data()?;
        self.shared.witness.note(tally.commits)?;
        Ok(reads_all)
    }

    fn make_a_tally(&self, progress: &dyn Fn()) -> Result<()> {
        let mut records = self.snapshot();
        while let Some((key, sealed)) = records.next_sealed()? {
            self.unseal(&key, &sealed)?;
            progress();
        }
        self.state_mut().tally = records.found;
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
