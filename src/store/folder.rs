//! The data folder: creating a store in it, and refusing one that is not ours to open.

use std::{
    fs::{self, File},
    path::PathBuf,
    sync::Arc,
};

use super::{
    OpenError, Sign, Store,
    disk::{self, Generations, Scrutiny},
    erasure_log::ErasureLog,
    files::{create_private, lock, sync},
    home::Home,
    marker::Marker,
    seal::Seal,
};
use crate::chat::PersonaId;

/// Where a store and its key are kept.
#[derive(Clone, Debug)]
pub struct Folder {
    pub data_dir: PathBuf,
    pub key_file: PathBuf,
}

impl Folder {
    pub fn open_or_create(&self) -> Result<Store, OpenError> {
        if !self.has_store() && !self.has_lost_its_store() {
            self.create()?;
        }
        self.open()
    }

    /// Where a character's store lies. The default one's is this folder itself.
    pub fn of_persona(&self, id: &PersonaId) -> Self {
        match *id == PersonaId::default() {
            true => self.clone(),
            false => Self { data_dir: self.personas_path().join(&id.0), ..self.clone() },
        }
    }

    /// The other characters that have a store here, whether or not they are still configured.
    pub fn personas(&self) -> Vec<PersonaId> {
        let folders = fs::read_dir(self.personas_path()).into_iter().flatten().flatten();
        let keys = folders.filter_map(|it| it.file_name().into_string().ok().map(PersonaId));
        let has_data = |it: &Self| it.has_store() || it.has_lost_its_store();
        let mut found = Vec::from_iter(keys.filter(|id| has_data(&self.of_persona(id))));
        found.sort();
        found
    }

    pub fn personas_path(&self) -> PathBuf {
        self.data_dir.join("personas")
    }

    /// A store of an older format is brought up to date.
    pub fn open(&self) -> Result<Store, OpenError> {
        self.open_for(Scrutiny::Usual)
    }

    /// Reads every record first, and leaves the format as it is. Nothing may be committed to it.
    pub fn open_to_read(&self) -> Result<Store, OpenError> {
        self.open_for(Scrutiny::Full)
    }

    /// Unless there is one. A new key beside an old store or its backups would only hide that one is lost.
    pub fn make_key(&self) -> Result<(), OpenError> {
        if self.has_store() || self.has_lost_its_store() {
            return Ok(());
        }
        self.can_take_a_new_store()?;
        Seal::from_file_or_new(&self.key_file).map(drop)
    }

    /// A new store makes a missing key, which would lock out any character whose store is still here.
    pub fn can_take_a_new_store(&self) -> Result<(), OpenError> {
        if self.key_file.try_exists().unwrap_or(true) {
            return Ok(());
        }
        let everyone = [PersonaId::default()].into_iter().chain(self.personas());
        match everyone.map(|id| self.of_persona(&id)).find(Self::has_store) {
            Some(it) => Err(OpenError::KeyStillNeeded { store: it.store_path(), key: it.key_file }),
            None => Ok(()),
        }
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

    /// Checks the format and the key without opening the store, which may be in use.
    pub(super) fn seal(&self) -> Result<Seal, OpenError> {
        if self.has_lost_its_store() {
            return Err(Sign::Missing(self.store_path()).into());
        }
        if !self.has_store() {
            return Err(OpenError::NoStore(self.data_dir.clone()));
        }
        let marker = Marker::read(&self.store_path())?;
        let seal = Seal::from_file(&self.key_file)?;
        marker.fits(&seal).then_some(seal).ok_or_else(|| OpenError::KeyWrong(self.key_file.clone()))
    }

    /// An empty store in its place would soon have replaced the backups.
    fn has_lost_its_store(&self) -> bool {
        !self.has_store() && self.latest_backup().is_some()
    }

    fn open_for(&self, scrutiny: Scrutiny) -> Result<Store, OpenError> {
        let seal = self.seal()?;
        let disk = Generations::open(&self.store_path(), seal.clone(), scrutiny)?;
        let (saved, wanted) = Default::default();
        let home = Home { folder: self.clone(), seal, disk: disk.clone(), saved, wanted };
        Ok(Store::over(Box::new(disk), Some(Arc::new(home))))
    }

    fn create(&self) -> Result<(), OpenError> {
        let draft = Draft::begin(self)?;
        // Another process may have been quicker.
        if self.has_store() {
            return Ok(());
        }
        self.can_take_a_new_store()?;
        let seal = Seal::from_file_or_new(&self.key_file)?;
        drop(draft.store(seal, ErasureLog::read(self)?.last())?);
        draft.put_in_place()
    }
}

/// A store is built aside and renamed into place, so that a failure leaves none.
pub(super) struct Draft<'a> {
    folder: &'a Folder,
    path: PathBuf,
    _alone: File,
}

impl<'a> Draft<'a> {
    pub fn begin(folder: &'a Folder) -> Result<Self, OpenError> {
        create_private(&folder.data_dir).map_err(OpenError::io(&folder.data_dir))?;
        let (_alone, path) = (lock(&folder.data_dir)?, folder.data_dir.join("store.draft"));
        // One that was killed may have left its draft.
        if path.exists() {
            fs::remove_dir_all(&path).map_err(OpenError::io(&path))?;
        }
        Ok(Self { folder, path, _alone })
    }

    /// An empty one, which must be dropped before the draft is put in place.
    pub fn store(&self, seal: Seal, erasures: u64) -> Result<Store, OpenError> {
        let generation = disk::first_unused(&self.folder.store_path());
        let disk = Generations::create(&self.path, generation, seal, erasures)?;
        Ok(Store::over(Box::new(disk), None))
    }

    pub fn put_in_place(self) -> Result<(), OpenError> {
        sync(&self.path)
            .and_then(|()| fs::rename(&self.path, self.folder.store_path()))
            .and_then(|()| sync(&self.folder.data_dir))
            .map_err(OpenError::io(&self.folder.data_dir))
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _in_place = fs::remove_dir_all(&self.path);
    }
}
