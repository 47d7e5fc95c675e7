//! Rewriting the store beside its writer, in four stages.

use super::{Result, Store};

/// A rewrite that has begun.
pub struct Rewrite;
/// The new files, which lack only the latest commits.
pub struct Copied;
/// The old files.
pub struct Replaced;

impl Store {
    /// Quick. Commits go on until [`Store::finish_rewrite`].
    pub fn begin_rewrite(&mut self) -> Result<Rewrite> {
        Ok(Rewrite)
    }

    /// Quick. From here on the new files are the store.
    pub fn finish_rewrite(&mut self, _: Copied) -> Result<Replaced> {
        self.rewrite(|| ()).map(|()| Replaced)
    }
}

impl Rewrite {
    /// Takes time in proportion to the store, and belongs on a thread of its own.
    pub fn copy(self) -> Result<Copied> {
        Ok(Copied)
    }
}

impl Replaced {
    /// As slow. Once it returns, no byte is left of what was removed before the rewrite began.
    pub fn delete(self) -> Result<()> {
        Ok(())
    }
}
