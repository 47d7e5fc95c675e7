//! The models on disk. What comes from the hub lies in the hub's own layout, and what we make of it
//! in a folder for each model under `betimes`.

mod choice;
mod entry;
mod fetching;
mod hub;
mod ledger;
mod progress;
mod room;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

pub use self::{
    choice::{Choice, Offer, Source, check_family},
    progress::Progress,
    room::gigabytes,
};
use self::{
    entry::{Check, Entry},
    fetching::Fetching,
    ledger::Ledger,
};

const OURS: &str = "betimes";
const CHOICE_FILE: &str = "choice.json";

pub struct Library {
    dir: PathBuf,
}

pub struct Files {
    pub model: PathBuf,
    /// For what is worked out from it.
    pub scratch: PathBuf,
}

/// A model that has something on disk.
pub struct Stored {
    pub choice: Choice,
    pub bytes: u64,
    pub is_ready: bool,
}

impl Library {
    pub fn at(dir: &Path) -> Self {
        Self { dir: dir.to_owned() }
    }

    /// `None` for a user without a home folder.
    pub fn usual_dir() -> Option<PathBuf> {
        hub::usual_cache()
    }

    fn folder(&self, choice: &Choice) -> PathBuf {
        let (name, revision) = match &choice.source {
            Source::Hub { repository, revision } => (repository.clone(), revision.as_deref()),
            Source::Path(path) => (path.to_string_lossy().into_owned(), None),
        };
        let hash = blake3::hash(format!("{name}@{}", revision.unwrap_or_default()).as_bytes());
        self.dir.join(OURS).join(format!("{}-{}", choice.role.name(), &hash.to_hex()[..16]))
    }

    fn entry(&self, choice: &Choice, check: Check) -> Option<Entry> {
        Entry::read(&self.folder(choice)).filter(|entry| entry.is_whole(&self.dir, check))
    }

    pub fn is_ready(&self, choice: &Choice) -> bool {
        self.entry(choice, Check::Quick).is_some()
    }

    /// It touches the network only for what is missing. It blocks, on threads of its own.
    pub fn fetch(&self, choice: &Choice, progress: Progress) -> Result<()> {
        self.fetch_unless_whole(choice, Check::Quick, progress)
    }

    /// The same, after reading every byte of what is there.
    pub fn verify_and_fetch(&self, choice: &Choice, progress: Progress) -> Result<()> {
        self.fetch_unless_whole(choice, Check::EveryByte, progress)
    }

    fn fetch_unless_whole(&self, choice: &Choice, check: Check, progress: Progress) -> Result<()> {
        if self.entry(choice, check).is_some() {
            return Ok(());
        }
        let folder = &self.folder(choice);
        let unwritable = || format!("{} cannot be written to; set local.dir", self.dir.display());
        fs::create_dir_all(folder).with_context(unwritable)?;
        // One for all, since two models may share a repository.
        let lock = File::create(self.dir.join(OURS).join("lock")).with_context(unwritable)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            eprintln!("Waiting for another download into {}", self.dir.display());
            lock.lock()?;
            if self.entry(choice, check).is_some() {
                return Ok(());
            }
        }
        fs::write(folder.join(CHOICE_FILE), serde_json::to_vec(choice)?)
            .with_context(unwritable)?;
        let fetched = Fetching { dir: &self.dir, folder, choice, progress }.run();
        fetched.with_context(|| format!("{} cannot be used", choice.source))
    }

    pub(crate) fn to_load(&self, choice: &Choice) -> Result<Files> {
        let Some(entry) = self.entry(choice, Check::Quick) else {
            bail!(
                "{} is not ready, or is damaged; `betimes models pull` fetches it",
                choice.source
            );
        };
        let model = self.dir.join(entry.model);
        let weights = match model.is_dir() {
            true => crate::weights::files_of_weights(&model)?,
            false => vec![model.clone()],
        };
        let bytes = weights.iter().map(|it| Ok(fs::metadata(it)?.len())).sum::<Result<u64>>()?;
        room::check_memory(choice.role, bytes)
            .with_context(|| format!("{} cannot be loaded", choice.source))?;
        Ok(Files { model, scratch: self.folder(choice) })
    }

    /// Only what Betimes was asked for, and no other program's models.
    pub fn list(&self) -> Vec<Stored> {
        let folders = fs::read_dir(self.dir.join(OURS)).into_iter().flatten().flatten();
        let choices = folders.filter_map(|it| {
            serde_json::from_slice::<Choice>(&fs::read(it.path().join(CHOICE_FILE)).ok()?).ok()
        });
        let stored = |choice| {
            let folder = self.folder(&choice);
            let own = fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path());
            let all = own
                .chain(Ledger::of(&self.dir, &folder).paths())
                .filter_map(|it| it.symlink_metadata().ok());
            let bytes = all.filter(fs::Metadata::is_file).map(|it| it.len()).sum();
            Stored { bytes, is_ready: self.is_ready(&choice), choice }
        };
        let mut all = Vec::from_iter(choices.map(stored));
        all.sort_by_key(|it| (it.choice.role as u8, it.choice.source.to_string()));
        all
    }

    /// A file or folder of the user's own stays, and so does what another program fetched.
    pub fn remove(&self, choice: &Choice) -> io::Result<()> {
        let folder = self.folder(choice);
        Ledger::of(&self.dir, &folder).delete(|_| true)?;
        fs::remove_dir_all(folder)
    }
}
