//! The data folder: creating a store in it, and refusing one that is not ours to open.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use super::{
    OpenError, Store,
    disk::Disk,
    generations::{self, Generations},
    marker::Marker,
    recent::Recent,
    seal::Seal,
};

/// A lock outlives its owner by a moment.
pub(super) const LOCK_TRIES: u32 = 20;
pub(super) const LOCK_PAUSE: Duration = Duration::from_millis(50);

/// Where a store and its key are kept.
#[derive(Clone, Debug)]
pub struct Folder {
    pub data_dir: PathBuf,
    pub key_file: PathBuf,
}

impl Folder {
    pub fn open_or_create(&self) -> Result<Store, OpenError> {
        if !self.has_store() {
            self.create_with(|_| Ok::<_, OpenError>(()))?;
        }
        self.open()
    }

    pub fn open(&self) -> Result<Store, OpenError> {
        let folder = self.store_path();
        let seal = self.seal()?;
        Ok(Store::over(Recent::over(Generations::open(&folder, seal)?)))
    }

    /// Checks the format and the key without opening the store, which may be in use.
    pub fn verify(&self) -> Result<(), OpenError> {
        self.seal().map(drop)
    }

    /// A secret that lasts as long as the key does, and is stored nowhere.
    pub fn derived_token(&self) -> Result<String, OpenError> {
        Ok(hex::encode(&Seal::from_file(&self.key_file)?.token[..20]))
    }

    pub fn has_store(&self) -> bool {
        // A folder that cannot be looked into is not taken for an empty one.
        self.store_path().try_exists().unwrap_or(true)
    }

    pub fn store_path(&self) -> PathBuf {
        self.data_dir.join("store")
    }

    fn seal(&self) -> Result<Seal, OpenError> {
        if !self.has_store() {
            return Err(OpenError::NoStore(self.data_dir.clone()));
        }
        let marker = Marker::read(&self.store_path())?;
        let seal = Seal::from_file(&self.key_file)?;
        marker.fits(&seal).then_some(seal).ok_or_else(|| OpenError::KeyWrong(self.key_file.clone()))
    }

    /// Builds a store aside and renames it into place, so that a failure leaves none.
    pub(super) fn create_with<T, E: From<OpenError>>(
        &self,
        fill: impl FnOnce(&mut Store) -> Result<T, E>,
    ) -> Result<T, E> {
        let fault = || OpenError::io(&self.data_dir);
        create_private(&self.data_dir).map_err(fault())?;
        let _alone = lock(&self.data_dir)?;
        let seal = Seal::from_file_or_new(&self.key_file)?;
        let draft = self.data_dir.join("store.draft");
        // One that was killed may have left its draft.
        if draft.exists() {
            fs::remove_dir_all(&draft).map_err(fault())?;
        }
        let build = || {
            create_private(&draft).map_err(fault())?;
            Marker::new(&seal).write(&draft).map_err(fault())?;
            let disk = Disk::open(&generations::path_of(&draft, 0), seal)?;
            let filled = fill(&mut Store::over(disk))?;
            sync(&draft).and_then(|()| fs::rename(&draft, self.store_path())).map_err(fault())?;
            sync(&self.data_dir).map_err(fault())?;
            Ok(filled)
        };
        build().inspect_err(|_| drop(fs::remove_dir_all(&draft)))
    }
}

/// sled makes its files readable by all, so the folder must keep others out.
pub(super) fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Held until the file is dropped, or the process dies.
pub(super) fn lock(folder: &Path) -> Result<File, OpenError> {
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

pub(super) fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}
