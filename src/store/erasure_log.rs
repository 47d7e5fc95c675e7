//! Who has been erased, as keyed hashes. It lies outside the store, so that it outlasts damage,
//! and a restore can erase again whoever an older backup still holds.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    os::unix::fs::OpenOptionsExt,
};

use crate::{
    chat::PersonId,
    store::{Folder, OpenError, files::sync, seal::Seal},
};

const NAME: &str = "erased";

/// Each hash with the number of its latest erasure.
pub struct ErasureLog(HashMap<String, u64>);

impl ErasureLog {
    pub fn read(folder: &Folder) -> Result<Self, OpenError> {
        let path = folder.data_dir.join(NAME);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(OpenError::io(&path))?,
        };
        let entry = |line: &str| {
            let (hash, number) = line.split_once(' ')?;
            Some((hash.to_owned(), number.parse().ok()?))
        };
        Ok(Self(String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect()))
    }

    pub fn last(&self) -> u64 {
        self.0.values().copied().max().unwrap_or(0)
    }

    pub fn add(folder: &Folder, seal: &Seal, number: u64, people: &[PersonId]) -> io::Result<()> {
        for person in people {
            let path = folder.data_dir.join(NAME);
            let mut file = File::options().append(true).create(true).mode(0o600).open(path)?;
            // The break comes first, so that a line that was cut short spoils no other.
            file.write_all(format!("\n{} {number}", seal.hash(&person.to_string())).as_bytes())?;
            file.sync_data().and_then(|()| sync(&folder.data_dir))?;
        }
        Ok(())
    }

    pub fn has_after(&self, erasures: u64, seal: &Seal, person: PersonId) -> bool {
        self.0.get(&seal.hash(&person.to_string())).is_some_and(|&number| number > erasures)
    }
}
