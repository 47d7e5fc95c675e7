//! What Betimes itself has put into the hub's cache for one model. Other programs share that
//! cache, so nothing else in it is ever deleted.

use std::{
    collections::BTreeSet,
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

pub struct Ledger<'a> {
    dir: &'a Path,
    /// A path on each line, relative to `dir`.
    file: PathBuf,
}

impl<'a> Ledger<'a> {
    pub fn of(dir: &'a Path, folder: &Path) -> Self {
        Self { dir, file: folder.join("downloaded") }
    }

    /// Before the file is made, so that an interruption leaves nothing unlisted.
    pub fn note(&self, path: &Path) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).create(true).open(&self.file)?;
        writeln!(file, "{}", path.strip_prefix(self.dir).unwrap_or(path).display())
    }

    pub fn paths(&self) -> BTreeSet<PathBuf> {
        let listed = fs::read_to_string(&self.file).unwrap_or_default();
        let paths =
            listed.lines().filter(|it| it.starts_with("models--")).map(|it| self.dir.join(it));
        paths.filter(|it| it.symlink_metadata().is_ok()).collect()
    }

    /// With the folders that are left empty.
    pub fn delete(&self, is_meant: impl Fn(&Path) -> bool) -> io::Result<()> {
        for path in self.paths().iter().filter(|it| is_meant(it)) {
            fs::remove_file(path)?;
            let mut folders = path.ancestors().skip(1).take_while(|it| *it != self.dir);
            let _until_one_is_in_use = folders.try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}
