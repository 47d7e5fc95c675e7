//! Making a store from a backup, where there is none or a damaged one.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use super::{
    aside::Aside,
    lines::Backup,
    sealed::{Broken, MAGIC, Unsealing},
};
use crate::{
    chat::PersonId,
    store::{
        Folder, OpenError, Sign, Store, StoreError,
        backing::{Order, starting_with},
        erasure_log::ErasureLog,
        files::lock,
        folder::Draft,
        seal::Seal,
    },
};

pub struct Restoration<'a> {
    pub folder: &'a Folder,
    /// The key that the backup was sealed with, unless that is the folder's own.
    pub old_key: Option<&'a Path>,
    /// Erases someone who has been erased since the backup was made.
    pub erase: &'a mut dyn FnMut(&mut Store, PersonId) -> Result<(), StoreError>,
}

#[derive(Debug)]
pub struct Restored {
    pub from: PathBuf,
    pub records: usize,
    pub erased_again: usize,
    /// The later automatic backups, which are damaged.
    pub passed_over: Vec<PathBuf>,
    /// Where the damaged store and the earlier automatic backups now are.
    pub aside: Option<PathBuf>,
}

impl Restoration<'_> {
    pub fn of_file(mut self, path: &Path) -> Result<Restored, OpenError> {
        let _alone = self.claim()?;
        self.restore(path)
    }

    /// From the latest automatic backup that is whole.
    pub fn of_the_latest(mut self) -> Result<Restored, OpenError> {
        let (_alone, backups) = (self.claim()?, self.folder.backups_path());
        let mut passed_over = Vec::new();
        for name in self.folder.backups().map_err(OpenError::io(&backups))? {
            match self.restore(&self.folder.backup_path(name)) {
                Err(OpenError::BrokenBackup(path) | OpenError::BadBackup { path, .. }) => {
                    passed_over.push(path);
                }
                restored => return restored.map(|it| Restored { passed_over, ..it }),
            }
        }
        Err(passed_over
            .into_iter()
            .next()
            .map_or(OpenError::NoBackup(backups), OpenError::BrokenBackup))
    }

    /// Returns the lock of a damaged store, and refuses any other.
    fn claim(&self) -> Result<Option<File>, OpenError> {
        let path = self.folder.store_path();
        if !self.folder.has_store() {
            return Ok(None);
        }
        match self.folder.open_to_read() {
            Err(fault) if Sign::behind(&fault).is_some() => lock(&path).map(Some),
            Ok(_) | Err(OpenError::InUse(_)) => Err(OpenError::Occupied(path)),
            Err(fault) => Err(fault),
        }
    }

    fn restore(&mut self, path: &Path) -> Result<Restored, OpenError> {
        let (lines, old_seal) = self.open(path)?;
        let mut backup = Backup::begin(path, lines)?;
        let (draft, log) = (Draft::begin(self.folder)?, ErasureLog::read(self.folder)?);
        let seal = Seal::from_file_or_new(&self.folder.key_file)?;
        let mut store = draft.store(seal.clone(), backup.erasures.max(log.last()))?;
        let (records, mut people) = (backup.copy_into(&mut store)?, BTreeSet::new());
        for key in store.keys(starting_with(""), Order::Rising) {
            people.extend(people_in(&key?));
        }
        let seals = Vec::from_iter(old_seal.into_iter().chain([seal]));
        people.retain(|&it| seals.iter().any(|seal| log.has_after(backup.erasures, seal, it)));
        for &person in &people {
            (self.erase)(&mut store, person)?;
            store.commit()?;
        }
        drop(store);
        let aside = self.replace_the_store(draft)?.into_path();
        let (from, erased_again) = (path.to_owned(), people.len());
        Ok(Restored { from, records, erased_again, passed_over: Vec::new(), aside })
    }

    /// Cut off at any point, it leaves a whole store or the backups from which to begin again.
    fn replace_the_store(&self, draft: Draft) -> Result<Aside, OpenError> {
        let (folder, aside) = (self.folder, Aside::in_folder(self.folder));
        let fault = || OpenError::io(&folder.data_dir);
        if folder.has_store() {
            aside.take(&folder.store_path()).map_err(fault())?;
        }
        draft.put_in_place()?;
        // They may be later than what was restored, and the new store's own would replace them.
        for name in folder.backups().map_err(fault())? {
            aside.take(&folder.backup_path(name)).map_err(fault())?;
        }
        folder.open()?.back_up()?;
        Ok(aside)
    }

    /// Its lines, and the key that it was sealed with, if it was.
    fn open(&self, path: &Path) -> Result<(Box<dyn BufRead>, Option<Seal>), OpenError> {
        let fault = |error: io::Error| match Broken::is(&error) {
            true => OpenError::BrokenBackup(path.to_owned()),
            false => OpenError::io(path)(error),
        };
        let mut file = BufReader::new(File::open(path).map_err(fault)?);
        if !file.fill_buf().map_err(fault)?.starts_with(MAGIC.as_bytes()) {
            return Ok((Box::new(file), None));
        }
        let (backup, key) = (path.to_owned(), self.old_key.unwrap_or(&self.folder.key_file));
        let seal = match Seal::from_file(key) {
            Err(OpenError::KeyMissing(key)) => {
                Err(OpenError::BackupKeyMissing { backup: backup.clone(), key })
            }
            seal => seal,
        }?;
        match Unsealing::begin(seal.clone(), file).map_err(fault)? {
            Some(lines) => Ok((Box::new(BufReader::new(lines)), Some(seal))),
            None => Err(OpenError::BackupKeyWrong { backup, key: key.to_owned() }),
        }
    }
}

/// A record about someone names them, or their DM, in its key or in its pointer's.
fn people_in(key: &str) -> impl Iterator<Item = PersonId> {
    let ids = key.split('/').filter(|part| part.contains(':'));
    ids.filter_map(|id| id.trim_start_matches("dm:").parse().ok())
}
