//! What a store in a data folder has besides its records, and what its writer tells those who
//! make its backups.

use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use tracing::warn;

use super::{
    Folder,
    backup_names::Era,
    disk::{Generations, Tally},
    erasure_log::ErasureLog,
    seal::Seal,
};
use crate::chat::PersonId;

pub struct Home {
    pub folder: Folder,
    pub seal: Seal,
    pub disk: Generations,
    /// The commit of the last backup that this process tried, if it was made. It is held while
    /// one is being made, so the writer must never ask for it.
    pub saved: Mutex<Option<u64>>,
    /// The latest commit that is not to wait for the backup's next renewal.
    pub wanted: AtomicU64,
}

impl Home {
    pub fn tally(&self) -> Tally {
        self.disk.current().tally()
    }

    pub fn era(&self) -> Era {
        let disk = self.disk.current();
        Era { generation: disk.generation, erasures: disk.tally().erasures }
    }

    /// Must come before the commit that erases.
    pub fn note_erasure(&self, people: &[PersonId]) {
        let number = self.disk.current().note_erasure();
        if let Err(error) = ErasureLog::add(&self.folder, &self.seal, number, people) {
            warn!("an erasure could not be noted ({error}), so an older backup would undo it");
        }
    }
}
