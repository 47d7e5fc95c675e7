//! The backing on sled, which nothing else names. A value is JSON, compressed and then sealed.
//!
//! sled drops what it cannot read of its log, and opens as if nothing had happened. So the
//! [`Tally`] shows a part that is missing, and the [`Witness`] an end that is.

mod faults;
mod generations;
mod opening;
mod packing;
mod snapshot;
mod successor;
mod tally;
mod witness;

use std::{
    fs::File,
    ops::Range,
    path::PathBuf,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::RwLock;

pub use faults::hush_panics_over_damage;
pub use generations::{Generations, first_unused};
pub use opening::Scrutiny;
pub use snapshot::Snapshot;
pub use successor::Successor;
#[cfg(test)]
pub use tally::FEW_RECORDS;
pub use tally::Tally;

use super::{
    Result, StoreError,
    backing::{Changes, Entries, Order},
    error::Sign,
    seal::Seal,
    value::Value,
};
use snapshot::Earlier;
use witness::Witness;

/// sled moves large pages into files that it never syncs, so long values are kept in pieces.
const PIECE_BYTES: usize = 3800;

/// One of sled's folders.
pub struct Disk {
    tree: sled::Db,
    /// After the tree, so that sled has closed its files by the time this is dropped.
    witness: Witness,
    pub generation: u64,
    path: PathBuf,
    seal: Seal,
    /// sled's `flush` does not reach the disk on Linux, so its file is synced too.
    file: File,
    /// Held while a batch is applied, so that no reader joins the pieces of two values.
    state: RwLock<State>,
    /// A write has failed. A fault is then no sign of damage.
    retired: AtomicBool,
    /// A read has failed since it was last read whole.
    suspect: AtomicBool,
}

#[derive(Default)]
struct State {
    tally: Tally,
    /// The next commit erases something.
    erasing: bool,
    /// The snapshots and the successor that are being read or filled.
    followers: Vec<Weak<Earlier>>,
}

impl Disk {
    pub fn tally(&self) -> Tally {
        self.state.read().tally
    }

    /// Counts the next commit as an erasure, and returns its number.
    pub fn note_erasure(&self) -> u64 {
        let mut state = self.state.write();
        state.erasing = true;
        state.tally.erasures + 1
    }

    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.guard(|| self.tree.get(key)?.map_or(Ok(None), |first| self.value(key, &first)))
    }

    /// `read` is given each key and the first piece of its value.
    fn walk<T: 'static>(
        self: Arc<Self>,
        keys: Range<String>,
        order: Order,
        read: fn(&Self, &str, &[u8]) -> Result<Option<T>>,
    ) -> Entries<'static, T> {
        // In this order, since sled's iterator keeps its files open too.
        let mut scan = (order.arrange(self.tree.range(keys)), self);
        Box::new(std::iter::from_fn(move || {
            let (firsts, disk) = &mut scan;
            let next = || {
                for entry in firsts {
                    let (key, first) = entry?;
                    let key = String::from_utf8_lossy(&key).into_owned();
                    if key != tally::KEY
                        && let Some(value) = read(disk, &key, &first)?
                    {
                        return Ok(Some((key, value)));
                    }
                }
                Ok(None)
            };
            disk.guard(next).transpose()
        }))
    }

    fn apply(&self, changes: Changes) -> Result<()> {
        let batch = self.guard(|| self.prepare(changes))?;
        if batch.replaced.is_empty() && !self.state.read().erasing {
            return Ok(());
        }
        self.write(batch)
    }

    /// A value's pieces, joined. If a batch is applied meanwhile, they may be of two values.
    fn whole(&self, key: &str, first: &[u8]) -> Result<Vec<u8>> {
        let mut sealed = first.to_vec();
        // Only a full piece can have others after it.
        if first.len() >= PIECE_BYTES {
            for piece in self.tree.scan_prefix(format!("~{key}#")).values() {
                sealed.extend_from_slice(&piece?);
            }
        }
        Ok(sealed)
    }

    fn sealed(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.tree.get(key)?.map(|first| self.whole(key, &first)).transpose()
    }

    /// As [`Disk::sealed`], for any thread but the writer's.
    fn steadily(&self, key: &str) -> Result<Option<Vec<u8>>> {
        let _steady = self.state.read();
        self.sealed(key)
    }

    /// `None` if a value in pieces has been removed since its first was read.
    fn value(&self, key: &str, first: &[u8]) -> Result<Option<Value>> {
        if first.len() < PIECE_BYTES {
            return self.unseal(key, first).map(Some);
        }
        self.steadily(key)?.map(|sealed| self.unseal(key, &sealed)).transpose()
    }

    fn unseal(&self, key: &str, sealed: &[u8]) -> Result<Value> {
        let json = self.seal.open(key, sealed).and_then(|packed| packing::unpack(key, &packed));
        Ok(Value::from_json(json.ok_or(Sign::Garbled)?))
    }

    fn seal(&self, key: &str, value: &[u8]) -> Result<Vec<u8>> {
        self.seal.close(key, value).ok_or_else(|| StoreError::Unreadable(key.to_owned()))
    }

    fn batch(&self) -> Batch {
        Batch { pieces: sled::Batch::default(), tally: self.tally(), replaced: Vec::new() }
    }

    /// What the changes come to in sled. One that changes nothing is left out.
    fn prepare(&self, changes: Changes) -> Result<Batch> {
        let mut batch = self.batch();
        for (key, change) in changes {
            let change = change.as_ref().map(|value| value.json(&key)).transpose()?;
            // sled writes and caches a value many times over, with the rest of its page.
            let (old, new) = (self.sealed(&key)?, change.map(|json| packing::pack(&key, &json)));
            let is_unchanged = match (&old, &new) {
                (Some(old), Some(new)) => self.seal.holds(&key, old, new),
                (old, new) => old == new,
            };
            if !is_unchanged {
                let new = new.map(|value| self.seal(&key, &value)).transpose()?;
                batch.replace(key, old, new);
            }
        }
        Ok(batch)
    }

    fn write(&self, Batch { mut pieces, mut tally, replaced }: Batch) -> Result<()> {
        let mut state = self.state.write();
        tally.commits += 1;
        tally.erasures += u64::from(std::mem::take(&mut state.erasing));
        pieces.insert(tally::KEY, self.seal(tally::KEY, &tally.to_bytes())?);
        state.followers.retain(|it| it.upgrade().map(|earlier| earlier.keep(&replaced)).is_some());
        self.or_retire(|| Ok(self.tree.apply_batch(pieces)?))?;
        state.tally = tally;
        drop(state);
        self.or_retire(|| {
            self.tree.flush()?;
            self.file.sync_data()?;
            Ok(self.witness.note(tally.commits)?)
        })
    }

    /// After a failed write, sled serves a batch that it has not saved.
    fn or_retire(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        self.guard(write).inspect_err(|_| self.retired.store(true, Ordering::SeqCst))
    }
}

struct Batch {
    pieces: sled::Batch,
    tally: Tally,
    /// Each key with the sealed value that it had.
    replaced: Vec<(String, Option<Vec<u8>>)>,
}

impl Batch {
    fn replace(&mut self, key: String, old: Option<Vec<u8>>, new: Option<Vec<u8>>) {
        if let Some(old) = &old {
            self.tally.take_out(old);
            pieces(&key, old).for_each(|(name, _)| self.pieces.remove(name));
        }
        if let Some(new) = &new {
            self.tally.take_in(new);
            pieces(&key, new).for_each(|(name, piece)| self.pieces.insert(name, piece));
        }
        self.replaced.push((key, old));
    }
}

fn pieces<'a>(key: &'a str, sealed: &'a [u8]) -> impl Iterator<Item = (sled::IVec, &'a [u8])> {
    sealed.chunks(PIECE_BYTES).enumerate().map(move |(number, piece)| match number {
        0 => (key.into(), piece),
        _ => (format!("~{key}#{number:08x}").as_str().into(), piece),
    })
}

/// Whether a record may have this key. The tally comes before them all, and later pieces after.
pub fn is_record_key(key: &str) -> bool {
    key > tally::KEY && key.bytes().all(|byte| byte < b'~')
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.witness.is_clean = !self.is_retired() && !self.is_suspect();
    }
}
