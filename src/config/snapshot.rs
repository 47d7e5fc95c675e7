//! The operator's files at one moment, and the signs that one of them is still being saved.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use toml::de::{DeTable, DeValue};

use super::{Source, error::read_text};

/// `config.toml` and every file that it points to. It holds secrets, so it has no `Debug`.
#[derive(Clone, PartialEq)]
pub struct Snapshot(BTreeMap<PathBuf, Saved>);

#[derive(Clone, PartialEq)]
struct Saved {
    /// `None` while it is missing.
    stamp: Option<(SystemTime, u64)>,
    /// Empty unless it is text.
    text: String,
}

impl Snapshot {
    /// A file of the `earlier` snapshot that has gone is kept in view, so that its return is seen.
    pub fn take(source: &Source, earlier: Option<&Self>) -> Self {
        let saved = |path: PathBuf| {
            let saved = Saved { stamp: stamp(&path), text: read_text(&path).unwrap_or_default() };
            (path, saved)
        };
        let gone = earlier.iter().flat_map(|it| it.0.keys()).filter(|path| !path.exists());
        Self(source.files().into_iter().chain(gone.cloned()).map(saved).collect())
    }

    pub fn is_outdated(&self) -> bool {
        self.0.iter().any(|(path, saved)| stamp(path) != saved.stamp)
    }

    pub fn is_blank(&self, path: &Path) -> bool {
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
        self.0.get(path).is_some_and(|it| it.stamp.is_some() && it.text.chars().all(is_blank))
    }

    /// A file that has lost its end since `earlier`, as it has in the middle of a save.
    pub fn cut_short(&self, earlier: &Self) -> Option<&Path> {
        let is_cut = |(path, now): &(&PathBuf, &Saved)| {
            earlier.0.get(*path).is_some_and(|old| has_lost_its_end(&old.text, &now.text))
        };
        self.0.iter().find(is_cut).map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// The first part of an edited file need not be a part of the old one, so their keys are compared.
fn has_lost_its_end(old: &str, new: &str) -> bool {
    let ends_in_mid_line = old.ends_with('\n') && !new.ends_with('\n') && new.len() + 1 < old.len();
    if ends_in_mid_line || old.strip_prefix(new).is_some_and(|lost| !lost.trim().is_empty()) {
        return true;
    }
    let (Ok(old), Ok(new)) = (DeTable::parse(old), DeTable::parse(new)) else { return false };
    let (old, new) = (keys(old.get_ref()), keys(new.get_ref()));
    let last = old.iter().max_by_key(|(_, offset)| *offset).map(|(key, _)| key);
    let has_section = |name| new.range(vec![name]..).next().is_some_and(|(key, _)| key[0] == name);
    last.is_some_and(|key| !new.contains_key(key))
        || old.keys().any(|key| key.len() > 1 && !has_section(key[0]))
}

/// The path of each key that has a value, and where it stands.
fn keys<'a>(table: &'a DeTable) -> BTreeMap<Vec<&'a str>, usize> {
    let mut found = BTreeMap::new();
    for (name, value) in table {
        let inner = match value.get_ref() {
            DeValue::Table(table) => keys(table),
            _ => [(Vec::new(), name.span().start)].into(),
        };
        let named = |(rest, offset)| ([vec![name.get_ref().as_ref()], rest].concat(), offset);
        found.extend(inner.into_iter().map(named));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "[persona]\nname = 'Wren'\nwake = '08:00'\n[model]\ndaily_calls = 2000\n";

    #[test]
    fn every_first_part_of_a_file_has_lost_its_end() {
        assert!((0..OLD.len() - 1).all(|end| has_lost_its_end(OLD, &OLD[..end])));
        assert!(has_lost_its_end(OLD, "[persona]\nname = 'Juno'\nwake = '08:00'\n[model]\n"));
        assert!(has_lost_its_end(OLD, &OLD.replace("Wren", "Juno").replace("00\n", "")));
        assert!(has_lost_its_end(OLD, "[model]\ndaily_calls = 2000\n"));
    }

    #[test]
    fn an_ordinary_edit_has_not() {
        for (old, new) in
            [("Wren", "Juno"), ("2000", "20"), ("wake =", "#wake ="), ("00\n", "00\nvision = true")]
        {
            assert!(!has_lost_its_end(OLD, &OLD.replace(old, new)), "{new}");
        }
    }
}
