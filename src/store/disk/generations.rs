//! sled keeps the bytes of what was removed. To be rid of them, what is live is copied into a new
//! folder, the marker is pointed at that, and the old folder is deleted.

use std::{
    fs::{self, File},
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::RwLock;

use super::{Disk, Snapshot, Successor, opening::Scrutiny};
use crate::store::{
    OpenError, Result, StoreError,
    backing::{Backing, Changes, Entries, Order},
    files::{create_private, lock, sync},
    marker::Marker,
    seal::Seal,
    value::Value,
};

const PREFIX: &str = "sled";

/// The backing of a store on disk. Readers follow it from one generation to the next.
#[derive(Clone)]
pub struct Generations {
    folder: PathBuf,
    current: Arc<RwLock<Arc<Disk>>>,
    /// Whether every record was read as it was opened.
    pub was_read: bool,
    /// sled's own lock covers only one generation.
    _lock: Arc<File>,
}

/// An open sled finds its files by path, so no two generations ever have the same one.
fn path_of(folder: &Path, generation: u64) -> PathBuf {
    match generation {
        0 => folder.join(PREFIX),
        _ => folder.join(format!("{PREFIX}.{generation}")),
    }
}

/// For a store that is to replace the one in `folder`.
pub fn first_unused(folder: &Path) -> u64 {
    let used = generations_in(folder).unwrap_or_default();
    used.into_iter().max().map_or(0, |last| last.wrapping_add(1))
}

impl Generations {
    pub fn create(
        folder: &Path,
        generation: u64,
        seal: Seal,
        erasures: u64,
    ) -> Result<Self, OpenError> {
        let marker = Marker::new(&seal, generation);
        create_private(folder)
            .and_then(|()| marker.write(folder))
            .map_err(OpenError::io(folder))?;
        let disk = Disk::open(&path_of(folder, generation), generation, seal)?;
        disk.state.write().tally.erasures = erasures;
        disk.write_the_tally()?;
        Ok(Self::over(folder, Arc::new(disk), true, lock(folder)?))
    }

    pub fn open(folder: &Path, seal: Seal, wanted: Scrutiny) -> Result<Self, OpenError> {
        let lock = lock(folder)?;
        let marker = Marker::read(folder)?;
        let path = path_of(folder, marker.generation);
        let scrutiny = if marker.is_untallied() { Scrutiny::Untallied } else { wanted };
        let (disk, was_read) = Disk::reopen(&path, marker.generation, seal, scrutiny).map_err(
            |fault| match fault {
                StoreError::Io(cause) => OpenError::Io(path, cause),
                fault => fault.into(),
            },
        )?;
        if marker.is_untallied() && wanted == Scrutiny::Usual {
            // Cut off between these two, it is still of the old format, and is tallied afresh.
            disk.write_the_tally()?;
            marker.write(folder).and_then(|()| sync(folder)).map_err(OpenError::io(folder))?;
        }
        let opened = Self::over(folder, disk, was_read, lock);
        opened.remove_others().map_err(OpenError::io(folder))?;
        Ok(opened)
    }

    fn over(folder: &Path, disk: Arc<Disk>, was_read: bool, lock: File) -> Self {
        let current = Arc::new(RwLock::new(disk));
        Self { folder: folder.to_owned(), current, was_read, _lock: Arc::new(lock) }
    }

    pub fn current(&self) -> Arc<Disk> {
        self.current.read().clone()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.current)
    }

    /// Makes the next generation beside the writer. It gives up unless `goes_on`.
    pub fn successor(&self, goes_on: &dyn Fn() -> bool) -> Result<Successor> {
        self.or_clear_away(|| {
            self.remove_others()?;
            let source = self.current();
            let (number, seal) = (source.generation + 1, source.seal.clone());
            Marker::new(&seal, number).draft(&self.folder)?;
            let disk = Disk::open(&path_of(&self.folder, number), number, seal)?;
            sync(&self.folder)?;
            Successor::fill(source, disk, goes_on)
        })
    }

    /// For the writer. Returns the old generation, which is the store until the marker's rename.
    pub fn switch_to(&self, mut successor: Successor) -> Result<Arc<Disk>> {
        let Successor { disk: new, .. } = self.or_clear_away(|| {
            successor.complete()?;
            Marker::adopt_the_draft(&self.folder)?;
            Ok(successor)
        })?;
        let mut current = self.current.write();
        new.state.write().followers = std::mem::take(&mut current.state.write().followers);
        let old = std::mem::replace(&mut *current, Arc::new(new));
        drop(current);
        sync(&self.folder)?;
        Ok(old)
    }

    /// Any other generation is an old one, or a copy that was never finished. A scan that is under
    /// way in an old one can finish, since it has the file open.
    pub fn remove_others(&self) -> io::Result<()> {
        let (folder, kept) = (&self.folder, self.current().generation);
        let mut others = generations_in(folder)?.into_iter().filter(|&number| number != kept);
        others.try_for_each(|number| fs::remove_dir_all(path_of(folder, number)))
    }

    /// Half a copy may be what has filled the disk.
    fn or_clear_away(&self, work: impl FnOnce() -> Result<Successor>) -> Result<Successor> {
        work().inspect_err(|_| drop(self.remove_others())).map_err(|fault| match fault {
            StoreError::Io(cause) => StoreError::NotRewritten(cause),
            fault => fault,
        })
    }
}

impl Backing for Generations {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.current().get(key)
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        self.current().walk(keys, order, Disk::value)
    }

    fn keys(&self, keys: Range<String>, order: Order) -> Entries<'_, ()> {
        self.current().walk(keys, order, |_, _, _| Ok(Some(())))
    }

    fn share(&self) -> Box<dyn Backing> {
        Box::new(self.clone())
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        self.current().apply(changes)
    }
}

fn generations_in(folder: &Path) -> io::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let number = name.to_str().and_then(|name| name.rsplit('.').next()?.parse().ok());
        let number = number.unwrap_or(0);
        numbers.extend((entry.path() == path_of(folder, number)).then_some(number));
    }
    Ok(numbers)
}
