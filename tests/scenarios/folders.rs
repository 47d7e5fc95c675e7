//! Stores on disk, for the stories that need one.

use std::{fs, path::Path};

use betimes::store::{Folder, OpenError, Restoration, Restored, Store};
use rand::{
    SeedableRng,
    distr::{Alphanumeric, SampleString},
};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

pub fn folder() -> (TempDir, Folder) {
    let dir = TempDir::new().unwrap();
    let folder = Folder { data_dir: dir.path().join("data"), key_file: dir.path().join("key") };
    (dir, folder)
}

pub fn restore(folder: &Folder, file: &Path) -> Result<Restored, OpenError> {
    Restoration { folder, old_key: None, erase: &mut Store::erase }.of_file(file)
}

pub fn bytes_under(path: &Path) -> Vec<u8> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| bytes_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read(path).unwrap(),
    }
}

/// Text that does not compress.
pub fn noise(length: usize) -> String {
    Alphanumeric.sample_string(&mut ChaCha8Rng::seed_from_u64(length as u64), length)
}
