//! The ways in which a store can fail.

use std::{
    error::Error,
    io,
    path::{Path, PathBuf},
};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// A fault in a store that is open. The process must end, unless it says otherwise.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store could not be read or written ({0}); is the disk full?")]
    Io(io::Error),
    #[error("the store is damaged: {0}")]
    Damaged(Sign),
    #[error("the stored record {0} is damaged; restore a backup into an empty data folder")]
    Unreadable(String),
    /// The store is whole, and may be used further.
    #[error("the store could not be rewritten ({0}), so erased bytes are still on the disk")]
    NotRewritten(io::Error),
    /// Only work beside the writer meets this, once the writer has ended.
    #[error("the store was closed while it was being read")]
    Retired,
}

/// How damage has shown.
#[derive(Debug, thiserror::Error)]
pub enum Sign {
    #[error("{0} is missing")]
    Missing(PathBuf),
    #[error("{0} is not as it was written")]
    Changed(PathBuf),
    #[error(
        "{0} was changed to say format {1}, unless a newer Betimes wrote that and you must upgrade"
    )]
    OtherFormat(PathBuf, u32),
    #[error("a part of it cannot be read")]
    Garbled,
    #[error("some of its records are lost or out of date")]
    Incomplete,
    #[error("its latest changes are lost")]
    Behind,
    #[error("reading it does not come to an end")]
    Endless,
    #[error("that was found when it was last opened")]
    FoundEarlier,
    #[error("the running bot has found that, and its log says how")]
    FoundByTheBot,
}

impl Sign {
    /// The damage that has led to this error, if any has.
    pub fn behind<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a Self> {
        match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref::<io::Error>()) {
            (Some(OpenError::Store(StoreError::Damaged(sign))), ..) => Some(sign),
            (_, Some(StoreError::Damaged(sign)), _) => Some(sign),
            (.., Some(error)) => Self::behind(error.get_ref()?),
            _ => Self::behind(error.source()?),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Sign> for StoreError {
    fn from(sign: Sign) -> Self {
        Self::Damaged(sign)
    }
}

/// Something that the operator must put right. Nothing has been changed.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0} is in use by another Betimes; stop that one, or set another data_dir")]
    InUse(PathBuf),
    #[error("{0} holds no store yet; is data_dir right?")]
    NoStore(PathBuf),
    #[error(
        "{0} already exists, and shows no damage; move it away, or restore into another data_dir"
    )]
    Occupied(PathBuf),
    #[error("{path} is in format {format}, from a newer Betimes; upgrade to open it")]
    Newer { path: PathBuf, format: u32 },
    #[error(
        "the key file {0} is missing, and the store cannot be read without it; put it back, or point key_file at it"
    )]
    KeyMissing(PathBuf),
    #[error(
        "the key file {key} is missing, and a new key would not open {store}; put the key back, or move that store away"
    )]
    KeyStillNeeded { key: PathBuf, store: PathBuf },
    #[error("the key in {0} is not this store's; point key_file at the one that it was made with")]
    KeyWrong(PathBuf),
    #[error(
        "the key in {0} is under 32 characters; make one with `head -c 32 /dev/urandom | base64`"
    )]
    KeyTooShort(PathBuf),
    #[error(
        "cannot create the key file {0} ({1}); make one with `head -c 32 /dev/urandom | base64`"
    )]
    KeyNotMade(PathBuf, io::Error),
    #[error("{path}, line {line}: {problem}; nothing was restored")]
    BadBackup { path: PathBuf, line: usize, problem: String },
    #[error("{0} is damaged or cut short; nothing was restored")]
    BrokenBackup(PathBuf),
    #[error(
        "{backup} is sealed, and the key file {key} is missing; put it back, or name the key that it was made with in --old-key"
    )]
    BackupKeyMissing { backup: PathBuf, key: PathBuf },
    #[error(
        "{backup} was sealed with another key than the one in {key}; name that one in --old-key"
    )]
    BackupKeyWrong { backup: PathBuf, key: PathBuf },
    #[error(
        "{0} holds no automatic backup; name one that `betimes export` wrote, as in `betimes restore FILE`"
    )]
    NoBackup(PathBuf),
    #[error("{0}: {1}")]
    Io(PathBuf, io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<Sign> for OpenError {
    fn from(sign: Sign) -> Self {
        Self::Store(sign.into())
    }
}

impl OpenError {
    /// False for a fault of the disk, which may pass by itself.
    pub fn needs_operator(&self) -> bool {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Self::Io(_, cause) => {
                !matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge)
            }
            Self::Store(fault) => matches!(fault, StoreError::Damaged(_)),
            _ => true,
        }
    }

    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io(path.to_owned(), cause)
    }
}
