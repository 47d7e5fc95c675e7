//! Private folders, their locks, and syncing.

use std::{
    fs::{DirBuilder, File, TryLockError},
    io,
    os::unix::fs::DirBuilderExt,
    path::Path,
    thread,
    time::Duration,
};

use super::OpenError;

/// A lock outlives its owner by a moment.
pub const LOCK_TRIES: u32 = 20;
pub const LOCK_PAUSE: Duration = Duration::from_millis(50);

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
