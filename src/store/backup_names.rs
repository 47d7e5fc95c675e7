//! The folder of automatic backups: what their names say, and which of them stay.

use std::{
    cmp::Reverse,
    fs,
    io::{self, ErrorKind},
    path::PathBuf,
};

use chrono::NaiveDate;

use super::Folder;

const DAYS_KEPT: usize = 3;

/// As in `2026-05-01.17.0-2.backup`.
#[derive(Clone, Copy, PartialEq, derive_more::Display)]
#[display("{day}.{number}.{}-{}.backup", era.generation, era.erasures)]
pub struct Name {
    pub day: NaiveDate,
    /// Backups are ordered by this, since the clock may be wrong.
    pub number: u64,
    pub era: Era,
}

/// It ends with an erasure or a rewrite. A backup of an earlier one may hold what must be gone.
#[derive(Clone, Copy, PartialEq)]
pub struct Era {
    pub generation: u64,
    pub erasures: u64,
}

impl Name {
    fn parse(name: &str) -> Option<Self> {
        let [day, number, era, "backup"] = Vec::from_iter(name.split('.'))[..] else { return None };
        let (generation, erasures) = era.split_once('-')?;
        let era = Era { generation: generation.parse().ok()?, erasures: erasures.parse().ok()? };
        let parsed = Self { day: day.parse().ok()?, number: number.parse().ok()?, era };
        (parsed.to_string() == name).then_some(parsed)
    }
}

impl Folder {
    pub fn latest_backup(&self) -> Option<PathBuf> {
        Some(self.backup_path(*self.backups().ok()?.first()?))
    }

    pub fn backups_path(&self) -> PathBuf {
        self.data_dir.join("backups")
    }

    pub(super) fn backup_path(&self, name: Name) -> PathBuf {
        self.backups_path().join(name.to_string())
    }

    /// The latest first. A file of any other name is the operator's, and is left alone.
    pub(super) fn backups(&self) -> io::Result<Vec<Name>> {
        let mut names = Vec::new();
        match fs::read_dir(self.backups_path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            entries => {
                for entry in entries? {
                    names.extend(entry?.file_name().to_str().and_then(Name::parse));
                }
            }
        }
        names.sort_by_key(|name| Reverse(name.number));
        Ok(names)
    }

    /// Keeps the last backup of each of a few days, and only those of the latest one's era.
    pub(super) fn thin_out_backups(&self) -> io::Result<()> {
        let (names, mut days) = (self.backups()?, Vec::new());
        for &name in &names {
            if name.era == names[0].era && days.len() < DAYS_KEPT && !days.contains(&name.day) {
                days.push(name.day);
            } else {
                fs::remove_file(self.backup_path(name))?;
            }
        }
        Ok(())
    }
}
