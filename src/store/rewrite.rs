//! Rewriting the store beside its writer, so that the bytes of what was removed leave the disk.
//!
//! Any stage may be dropped. What it leaves is cleared away by the next rewrite or start.

use std::{io, sync::Arc};

use super::{
    Result, Store, StoreError,
    disk::{Disk, Successor},
    files::give_back,
    home::Home,
};

/// A rewrite that has begun. In memory, each stage is empty.
pub struct Rewrite(Option<Job>);
/// The new files, which lack only the latest commits.
pub struct Copied(Option<(Successor, Job)>);
/// The old files.
pub struct Replaced(Option<(Arc<Disk>, Job)>);

struct Job {
    home: Arc<Home>,
    /// Shared with the writer alone, so that each can tell whether the other is still there.
    link: Arc<()>,
}

impl Job {
    fn has_a_writer(&self) -> bool {
        Arc::strong_count(&self.link) > 1
    }
}

impl Store {
    /// All four stages in a row.
    pub fn rewrite(&mut self) -> Result<()> {
        let copied = self.begin_rewrite()?.copy()?;
        self.finish_rewrite(copied)?.delete()
    }

    /// Quick. It commits, and commits go on until [`Store::finish_rewrite`].
    pub fn begin_rewrite(&mut self) -> Result<Rewrite> {
        self.commit()?;
        if Arc::strong_count(&self.rewrite_link) > 1 {
            return Err(StoreError::NotRewritten(io::Error::other("a rewrite is under way")));
        }
        Ok(Rewrite(self.home.clone().map(|home| Job { home, link: self.rewrite_link.clone() })))
    }

    /// It takes as long as the commits since [`Rewrite::copy`] returned, and about one more. From
    /// here on the new files are the store.
    pub fn finish_rewrite(&mut self, Copied(copied): Copied) -> Result<Replaced> {
        let Some((successor, job)) = copied else { return Ok(Replaced(None)) };
        Ok(Replaced(Some((job.home.disk.switch_to(successor)?, job))))
    }
}

impl Rewrite {
    /// Takes time in proportion to the store, and belongs on a thread of its own. It gives up
    /// with [`StoreError::Retired`] once the writer is dropped.
    pub fn copy(self) -> Result<Copied> {
        let Some(job) = self.0 else { return Ok(Copied(None)) };
        Ok(Copied(Some((job.home.disk.successor(&|| job.has_a_writer())?, job))))
    }
}

impl Replaced {
    /// As slow. Once it returns, no byte is left of what was removed before the rewrite began,
    /// unless the backup that replaces the others has failed, which is logged.
    pub fn delete(self) -> Result<()> {
        let Some((old, job)) = self.0 else { return Ok(()) };
        // A scan that still has it must be able to finish.
        let file = Arc::into_inner(old).and_then(|old| old.into_file().ok());
        let Home { folder, disk, .. } = &*job.home;
        let removed = disk.remove_others().and_then(|()| folder.clear_aside(|_| true));
        removed.and_then(|()| file.map_or(Ok(()), give_back)).map_err(StoreError::NotRewritten)?;
        job.home.catch_up(|| job.has_a_writer())
    }
}
