//! The record of a model that is ready: where it is, and how its files were when they were checked.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

const FILE: &str = "entry.json";

/// Its paths are relative to the library where they lie in it, so that the library can be moved.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// A GGUF file, or a folder.
    pub model: PathBuf,
    files: Vec<Stamp>,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    path: PathBuf,
    size: u64,
    modified: SystemTime,
    hash: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    /// A file that has not been written to since is taken to be whole.
    Quick,
    EveryByte,
}

fn hash(path: &Path) -> Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

impl Entry {
    pub fn new(dir: &Path, model: &Path, files: &[PathBuf]) -> Result<Self> {
        let within = |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_owned();
        let stamp = |path: &PathBuf| {
            let about = fs::metadata(path)?;
            Ok(Stamp {
                path: within(path),
                size: about.len(),
                modified: about.modified()?,
                hash: hash(path)?,
            })
        };
        Ok(Self { model: within(model), files: files.iter().map(stamp).collect::<Result<_>>()? })
    }

    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    /// One that is torn by a crash does not parse, and so counts as none.
    pub fn write(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(FILE), serde_json::to_vec_pretty(self)?)?)
    }

    pub fn is_whole(&self, dir: &Path, check: Check) -> bool {
        self.files.iter().all(|stamp| {
            let path = dir.join(&stamp.path);
            let Ok(about) = fs::metadata(&path) else { return false };
            let is_untouched =
                check == Check::Quick && about.modified().is_ok_and(|it| it == stamp.modified);
            about.len() == stamp.size
                && (is_untouched || hash(&path).is_ok_and(|it| it == stamp.hash))
        })
    }
}
