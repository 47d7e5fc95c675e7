//! sled keeps the bytes of what was removed. To be rid of them, what is live is copied into a new
//! folder, the marker is pointed at that, and the old folder is deleted.

use std::{
    fs::{self, File},
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use super::{
    OpenError, Result, StoreError, Value,
    backing::{Backing, Changes, Entries, Order},
    disk::{Disk, Scrutiny, Snapshot},
    folder::{lock, sync},
    marker::Marker,
    seal::Seal,
};

const PREFIX: &str = "sled";

/// The backing of a store on disk. Readers follow it from one generation to the next.
#[derive(Clone)]
pub struct Generations {
    folder: PathBuf,
    current: Arc<RwLock<Generation>>,
    /// Whether every record was read as it was opened.
    pub was_read: bool,
    /// sled's own lock covers only one generation.
    _lock: Arc<File>,
}

pub struct Generation {
    pub number: u64,
    pub disk: Disk,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Work,
    Reading,
}

/// An open sled finds its files by path, so no two generations ever have the same one.
pub fn path_of(folder: &Path, generation: u64) -> PathBuf {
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
    pub fn open(folder: &Path, seal: Seal, purpose: Purpose) -> Result<Self, OpenError> {
        let lock = lock(folder)?;
        let marker = Marker::read(folder)?;
        let (number, path) = (marker.generation, path_of(folder, marker.generation));
        let scrutiny = match purpose {
            _ if marker.is_untallied() => Scrutiny::Untallied,
            Purpose::Work => Scrutiny::Usual,
            Purpose::Reading => Scrutiny::Full,
        };
        let (disk, was_read) =
            Disk::reopen(&path, seal, scrutiny).map_err(|fault| match fault {
                StoreError::Io(cause) => OpenError::Io(path, cause),
                fault => fault.into(),
            })?;
        if marker.is_untallied() && purpose == Purpose::Work {
            // Cut off between these two, it is still of the old format, and is tallied afresh.
            disk.write_the_tally()?;
            marker.write(folder).and_then(|()| sync(folder)).map_err(OpenError::io(folder))?;
        }
        remove_all_but(folder, number).map_err(OpenError::io(folder))?;
        Ok(Self {
            folder: folder.to_owned(),
            current: Arc::new(RwLock::new(Generation { number, disk })),
            was_read,
            _lock: Arc::new(lock),
        })
    }

    pub fn current(&self) -> RwLockReadGuard<'_, Generation> {
        self.current.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// With the number of the generation that it is of.
    pub fn snapshot(&self) -> (u64, Snapshot) {
        let current = self.current();
        (current.number, current.disk.snapshot())
    }

    /// Until its last act, which is one rename, the old generation is the store.
    fn copy_and_mark(&self, progress: &mut dyn FnMut()) -> Result<Generation> {
        let mut marker = Marker::read(&self.folder).map_err(|fault| match fault {
            OpenError::Store(damage) => damage,
            fault => io::Error::other(fault).into(),
        })?;
        let (old, number) = (marker.generation, marker.generation + 1);
        marker.generation = number;
        remove_all_but(&self.folder, old)?;
        let copied = self.current().disk.copy_to(&path_of(&self.folder, number), progress);
        let marked = copied.and_then(|disk| {
            sync(&self.folder)?;
            marker.write(&self.folder)?;
            Ok(Generation { number, disk })
        });
        // Half a copy may be what has filled the disk.
        marked.inspect_err(|_| drop(remove_all_but(&self.folder, old)))
    }
}

impl Backing for Generations {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.current().disk.get(key)
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        self.current().disk.entries(keys, order)
    }

    fn share(&self) -> Box<dyn Backing> {
        Box::new(self.clone())
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        self.current().disk.clone().apply(changes)
    }

    fn rewrite(&mut self, progress: &mut dyn FnMut()) -> Result<()> {
        let copy = self.copy_and_mark(progress).map_err(|fault| match fault {
            StoreError::Io(cause) => StoreError::NotRewritten(cause),
            fault => fault,
        })?;
        let number = copy.number;
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let old = std::mem::replace(&mut *current, copy);
        drop(current);
        sync(&self.folder)?;
        old.disk.close();
        remove_all_but(&self.folder, number).map_err(StoreError::NotRewritten)
    }
}

/// Any other generation is an old one, or a copy that was never finished.
fn remove_all_but(folder: &Path, kept: u64) -> io::Result<()> {
    let mut others = generations_in(folder)?.into_iter().filter(|&number| number != kept);
    others.try_for_each(|number| fs::remove_dir_all(path_of(folder, number)))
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
