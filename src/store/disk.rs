//! The backing on sled, which nothing else names. A value is JSON, compressed and then sealed.

use std::{
    fs::{self, File},
    io,
    ops::Range,
    path::Path,
    sync::{Arc, PoisonError, RwLock},
    thread,
    time::{Duration, Instant},
};

use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use walkdir::WalkDir;

use super::{
    OpenError, Result, StoreError, Value,
    backing::{Backing, Changes, Entries, Order},
    folder::{LOCK_PAUSE, LOCK_TRIES, sync},
    seal::Seal,
};

const CACHE_BYTES: u64 = 8 << 20;
/// sled moves large pages into files that it never syncs, so long values are kept in pieces.
const PIECE_BYTES: usize = 3800;
const FILE: &str = "db";
const READERS_FINISH_WITHIN: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Disk {
    tree: sled::Db,
    /// sled's `flush` does not reach the disk on Linux, so its file is synced too.
    file: Arc<File>,
    /// Held while a batch is applied, so that no reader joins the pieces of two values.
    changing: Arc<RwLock<()>>,
    seal: Seal,
}

impl Disk {
    pub fn open(path: &Path, seal: Seal) -> Result<Self, OpenError> {
        let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES);
        for _ in 0..LOCK_TRIES {
            match config.open() {
                Ok(tree) => {
                    let file = File::open(path.join(FILE)).map_err(OpenError::io(path))?;
                    return Ok(Self { tree, file: Arc::new(file), changing: Arc::default(), seal });
                }
                Err(error) if error.to_string().contains("could not acquire lock") => {
                    thread::sleep(LOCK_PAUSE);
                }
                Err(error) => return Err(OpenError::io(path)(error.into())),
            }
        }
        Err(OpenError::InUse(path.to_owned()))
    }

    /// The caller must hold the store's lock.
    pub fn reopen(path: &Path, seal: Seal) -> Result<Self, OpenError> {
        let file = path.join(FILE);
        // sled would make an empty one in its place.
        if !file.try_exists().map_err(OpenError::io(&file))? {
            return Err(OpenError::Damaged(file));
        }
        remove_unfinished_snapshots(path).map_err(OpenError::io(path))?;
        Self::open(path, seal)
    }

    /// Values are copied as they are, sealed. On return the copy is on the disk.
    pub fn copy_to(&self, path: &Path, progress: &mut dyn FnMut()) -> io::Result<Self> {
        let copy = Self::open(path, self.seal.clone()).map_err(io::Error::other)?;
        for entry in self.tree.iter() {
            let (key, value) = entry?;
            copy.tree.insert(key, value)?;
            progress();
        }
        copy.tree.flush()?;
        WalkDir::new(path).into_iter().try_for_each(|entry| sync(entry?.path()))?;
        Ok(copy)
    }

    /// Lets the scans that are under way finish, since its files are about to go.
    pub fn close(self) {
        let began = Instant::now();
        while Arc::strong_count(&self.file) > 1 && began.elapsed() < READERS_FINISH_WITHIN {
            thread::sleep(LOCK_PAUSE);
        }
    }

    pub fn entries(&self, keys: Range<String>, order: Order) -> Entries<'static> {
        let disk = self.clone();
        let open = move |entry: sled::Result<(sled::IVec, sled::IVec)>| {
            let (key, first) = entry?;
            let key = String::from_utf8_lossy(&key).into_owned();
            Ok(disk.unseal(&key, &first)?.map(|value| (key, value)))
        };
        order.arrange(self.tree.range(keys).map(open).filter_map(Result::transpose))
    }

    /// The pieces that follow a value's first. Only a full piece can have any.
    fn later_pieces(&self, key: &str, first: &[u8]) -> Result<Vec<(sled::IVec, sled::IVec)>> {
        if first.len() < PIECE_BYTES {
            return Ok(Vec::new());
        }
        Ok(self.tree.scan_prefix(format!("~{key}#")).collect::<Result<_, _>>()?)
    }

    /// `None` if a value in pieces has been removed since its first was read.
    fn unseal(&self, key: &str, first: &[u8]) -> Result<Option<Value>> {
        let mut sealed = first.to_vec();
        if first.len() >= PIECE_BYTES {
            let _steady = self.changing.read().unwrap_or_else(PoisonError::into_inner);
            let Some(first) = self.tree.get(key)? else { return Ok(None) };
            sealed = first.to_vec();
            for (_, piece) in self.later_pieces(key, &first)? {
                sealed.extend_from_slice(&piece);
            }
        }
        let json = self.seal.open(key, &sealed).and_then(|it| decompress_size_prepended(&it).ok());
        Ok(Some(Value::from_json(json.ok_or_else(|| StoreError::Unreadable(key.to_owned()))?)))
    }
}

/// sled writes a snapshot as it opens. If a kill or a full disk cuts that short, it takes the
/// fragment for the latest snapshot, and from then on calls the whole store corrupt.
fn remove_unfinished_snapshots(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "generating") {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

impl Backing for Disk {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        self.tree.get(key)?.map_or(Ok(None), |first| self.unseal(key, &first))
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        self.entries(keys, order)
    }

    fn share(&self) -> Box<dyn Backing> {
        Box::new(self.clone())
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        let mut batch = sled::Batch::default();
        for (key, change) in changes {
            let change = change.as_ref().map(|value| value.json(&key)).transpose()?;
            // sled writes and caches a value many times over, with the rest of its page.
            let change = change.map(|json| compress_prepend_size(&json));
            if let Some(first) = self.tree.get(&key)? {
                if change.as_ref().is_some_and(|value| self.seal.holds(&key, &first, value)) {
                    continue;
                }
                batch.remove(key.as_str());
                for (piece, _) in self.later_pieces(&key, &first)? {
                    batch.remove(piece);
                }
            }
            let Some(value) = change else { continue };
            let sealed =
                self.seal.close(&key, &value).ok_or_else(|| StoreError::Unreadable(key.clone()))?;
            for (number, piece) in sealed.chunks(PIECE_BYTES).enumerate() {
                match number {
                    0 => batch.insert(key.as_str(), piece),
                    _ => batch.insert(format!("~{key}#{number:08x}").as_str(), piece),
                }
            }
        }
        let changing = self.changing.write().unwrap_or_else(PoisonError::into_inner);
        self.tree.apply_batch(batch)?;
        drop(changing);
        self.tree.flush()?;
        Ok(self.file.sync_data()?)
    }
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        Self::Io(error.into())
    }
}
