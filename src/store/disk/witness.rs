//! A file beside sled's own that says how many commits they must hold.
//!
//! It is written after each commit is on the disk. So a kill or a power cut can only leave it
//! behind, and it needs no sync of its own.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use walkdir::WalkDir;

const NAME: &str = "commits";

pub struct Witness {
    folder: PathBuf,
    file: File,
    /// Whether to note a clean stop when it is dropped.
    pub is_clean: bool,
    /// What it last noted. Zero until the store has been found whole.
    commits: AtomicU64,
}

#[derive(Default)]
pub struct Testimony {
    pub commits: u64,
    /// Of sled's files as a clean stop left them. Zero after any other.
    stamp: u64,
}

impl Witness {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let file =
            File::options().write(true).create(true).truncate(false).open(folder.join(NAME))?;
        Ok(Self { folder: folder.to_owned(), file, is_clean: false, commits: 0.into() })
    }

    pub fn note(&self, commits: u64) -> io::Result<()> {
        self.commits.store(commits, Ordering::SeqCst);
        self.write(Testimony { commits, stamp: 0 })
    }

    fn sign_off(&self) -> io::Result<()> {
        let commits @ 1.. = self.commits.load(Ordering::SeqCst) else { return Ok(()) };
        self.write(Testimony { commits, stamp: stamp(&self.folder)? })?;
        self.file.sync_data()
    }

    fn write(&self, Testimony { commits, stamp }: Testimony) -> io::Result<()> {
        let words = [commits, stamp, checksum(commits, stamp)];
        self.file.write_all_at(words.map(u64::to_le_bytes).as_flattened(), 0)
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // Without this, the next start only takes longer.
        let _unsigned = self.is_clean.then(|| self.sign_off());
    }
}

impl Testimony {
    /// `None` if the file is missing or garbled.
    pub fn read(folder: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(folder.join(NAME)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let Some(words) = bytes.as_chunks().0.first_chunk() else { return Ok(None) };
        let [commits, stamp, sum] = words.map(u64::from_le_bytes);
        Ok((sum == checksum(commits, stamp)).then_some(Self { commits, stamp }))
    }

    /// Whether it stopped cleanly, and nothing has written to its files since.
    pub fn finds_untouched(&self, folder: &Path) -> bool {
        stamp(folder).is_ok_and(|stamp| stamp == self.stamp)
    }
}

fn stamp(folder: &Path) -> io::Result<u64> {
    let mut hasher = blake3::Hasher::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != NAME {
            let file = fs::metadata(entry.path())?;
            let facts = [file.size().cast_signed(), file.mtime(), file.mtime_nsec()];
            hasher.update(entry.file_name().as_encoded_bytes());
            hasher.update(facts.map(i64::to_le_bytes).as_flattened());
        }
    }
    Ok(shorten(&hasher))
}

fn checksum(commits: u64, stamp: u64) -> u64 {
    shorten(blake3::Hasher::new().update([commits, stamp].map(u64::to_le_bytes).as_flattened()))
}

fn shorten(hasher: &blake3::Hasher) -> u64 {
    let mut bytes = [0; 8];
    hasher.finalize_xof().fill(&mut bytes);
    u64::from_le_bytes(bytes)
}
