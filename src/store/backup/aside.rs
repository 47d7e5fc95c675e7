//! What a restore has replaced. It is kept for whoever wants to look into it, but nobody can be
//! erased from it, so it goes with the next rewrite, and after a week at the latest.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use chrono::{NaiveDateTime, TimeDelta, Utc};

use crate::{
    chat::Time,
    store::{Folder, files::create_private},
};

const NAME: &str = "set-aside.%Y-%m-%dT%H%M%S%.3fZ";
pub const KEPT_FOR: TimeDelta = TimeDelta::days(7);

pub struct Aside(PathBuf);

impl Aside {
    pub fn in_folder(folder: &Folder) -> Self {
        Self(folder.data_dir.join(Utc::now().format(NAME).to_string()))
    }

    pub fn take(&self, path: &Path) -> io::Result<()> {
        create_private(&self.0)?;
        fs::rename(path, self.0.join(path.file_name().ok_or(ErrorKind::InvalidInput)?))
    }

    /// `None` if it has taken nothing.
    pub fn into_path(self) -> Option<PathBuf> {
        Some(self.0).filter(|path| path.exists())
    }
}

impl Folder {
    pub(in crate::store) fn clear_aside(&self, goes: impl Fn(Time) -> bool) -> io::Result<()> {
        for entry in fs::read_dir(&self.data_dir)? {
            let entry = entry?;
            let since = NaiveDateTime::parse_from_str(&entry.file_name().to_string_lossy(), NAME);
            if since.is_ok_and(|since| goes(since.and_utc())) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}
