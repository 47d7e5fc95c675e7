//! Private folders, their locks, and syncing.

use std::{
    fs::{DirBuilder, File, TryLockError},
    io::{self, BufWriter, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::Path,
    thread,
    time::Duration,
};

use super::OpenError;

/// A lock outlives its owner by a moment.
pub const LOCK_TRIES: u32 = 20;
pub const LOCK_PAUSE: Duration = Duration::from_millis(50);

/// A commit's sync waits for whatever else the disk has been given, so large files are written
/// and given back this much at a time.
const WRITTEN_AT_ONCE: usize = 1 << 20;
const FREED_AT_ONCE: u64 = 8 << 20;

/// sled makes its files readable by all, so the folder must keep others out.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Held until the file is dropped, or the process dies.
pub fn lock(folder: &Path) -> Result<File, OpenError> {
    let file = File::open(folder).map_err(OpenError::io(folder))?;
    for _ in 0..LOCK_TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(cause)) => return Err(OpenError::io(folder)(cause)),
        }
    }
    Err(OpenError::InUse(folder.to_owned()))
}

pub fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// A file that is synced as it is written.
pub struct Steadily<'a> {
    file: &'a File,
    unsynced: usize,
}

impl<'a> Steadily<'a> {
    pub fn onto(file: &'a File) -> BufWriter<Self> {
        BufWriter::new(Self { file, unsynced: 0 })
    }
}

impl Write for Steadily<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= WRITTEN_AT_ONCE {
            self.unsynced = self.file.sync_data().map(|()| 0)?;
        }
        self.file.write(bytes).inspect(|written| self.unsynced += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Frees the room of a file that has been deleted, unless the operator has a link to it.
pub fn give_back(file: File) -> io::Result<()> {
    while let facts = file.metadata()?
        && facts.nlink() == 0
        && facts.len() > 0
    {
        file.set_len(facts.len().saturating_sub(FREED_AT_ONCE))?;
        file.sync_all()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deleted_file_is_emptied_unless_a_link_keeps_it() {
        let folder = tempfile::tempdir().unwrap();
        let [path, link] = ["db", "link"].map(|name| folder.path().join(name));
        let file = File::create(&path).unwrap();
        file.set_len(FREED_AT_ONCE * 2 + 1).unwrap();
        std::fs::hard_link(&path, &link).unwrap();
        for (deleted, left) in [(path, FREED_AT_ONCE * 2 + 1), (link, 0)] {
            std::fs::remove_file(deleted).unwrap();
            give_back(file.try_clone().unwrap()).unwrap();
            assert_eq!(file.metadata().unwrap().len(), left);
        }
    }
}
