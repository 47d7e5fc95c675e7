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
    disk::Disk,
    folder::{lock, sync},
    marker::Marker,
    seal::Seal,
};

const PREFIX: &str = "sled";

/// The backing of a store on disk. Readers follow it from one generation to the next.
#[derive(Clone)]
pub struct Generations {
    folder: PathBuf,
    current: Arc<RwLock<Disk>>,
    /// sled's own lock covers only one generation.
    _lock: Arc<File>,
}

/// An open sled finds its files by path, so no two generations ever have the same one.
pub fn path_of(folder: &Path, generation: u64) -> PathBuf {
    match generation {
        0 => folder.join(PREFIX),
        _ => folder.join(format!("{PREFIX}.{generation}")),
    }
}

impl Generations {
    pub fn open(folder: &Path, seal: Seal) -> Result<Self, OpenError> {
        let lock = lock(folder)?;
        let marker = Marker::read(folder)?;
        let path = path_of(folder, marker.generation);
        let disk = Disk::reopen(&path, seal)?;
        remove_all_but(folder, &path).map_err(OpenError::io(folder))?;
        Ok(Self {
            folder: folder.to_owned(),
            current: Arc::new(RwLock::new(disk)),
            _lock: Arc::new(lock),
        })
    }

    fn current(&self) -> RwLockReadGuard<'_, Disk> {
        self.current.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until its last act, which is one rename, the old generation is the store.
    fn copy_and_mark(&self, progress: &mut dyn FnMut()) -> io::Result<(Disk, PathBuf)> {
        let mut marker = Marker::read(&self.folder).map_err(io::Error::other)?;
        let old = path_of(&self.folder, marker.generation);
        marker.generation += 1;
        let new = path_of(&self.folder, marker.generation);
        remove_all_but(&self.folder, &old)?;
        let copied = self.current().copy_to(&new, progress).and_then(|copy| {
            sync(&self.folder)?;
            marker.write(&self.folder).map(|()| (copy, new))
        });
        // Half a copy may be what has filled the disk.
        copied.inspect_err(|_| drop(remove_all_but(&self.folder, &old)))
    }
}

impl Backing for Generations {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.current().get(key)
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        self.current().entries(keys, order)
    }

    fn share(&self) -> Box<dyn Backing> {
        Box::new(self.clone())
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        self.current().clone().apply(changes)
    }

    fn rewrite(&mut self, progress: &mut dyn FnMut()) -> Result<()> {
        let (copy, path) = self.copy_and_mark(progress).map_err(StoreError::NotRewritten)?;
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let old = std::mem::replace(&mut *current, copy);
        drop(current);
        sync(&self.folder)?;
        old.close();
        remove_all_but(&self.folder, &path).map_err(StoreError::NotRewritten)
    }
}

/// Any other generation is an old one, or a copy that was never finished.
fn remove_all_but(folder: &Path, kept: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let number = name.to_str().and_then(|name| name.rsplit('.').next()?.parse().ok());
        if entry.path() == path_of(folder, number.unwrap_or(0)) && entry.path() != kept {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
