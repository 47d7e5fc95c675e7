//! The data files under `words/`, and the operator's replacements for their entries.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use super::error::{ConfigError, from_table, overlay, parse_toml, read_text};
use crate::chat::Language;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/words");

/// It holds every language that is offered.
pub type ByLanguage<T> = BTreeMap<Language, T>;

/// The file of one name, in each language.
#[derive(Clone, Copy)]
pub struct WordFile<'a> {
    name: &'static str,
    words_dir: Option<&'a Path>,
}

impl<'a> WordFile<'a> {
    pub fn new(name: &'static str, words_dir: Option<&'a Path>) -> Self {
        Self { name, words_dir }
    }

    /// The built-in entries, less those that `<words_dir>/<language>/<name>` replaces.
    pub fn read<T: DeserializeOwned>(self, language: Language) -> Result<T, ConfigError> {
        let path = self.path(language);
        let built_in = BUILT_IN.get_file(Path::new(language.code()).join(self.name));
        let mut table =
            parse_toml(&path, built_in.and_then(|it| it.contents_utf8()).unwrap_or(""))?;
        if self.words_dir.is_some() && path.exists() {
            // A key that replaces nothing is a typo.
            if let Some(key) = overlay(&mut table, parse_toml(&path, &read_text(&path)?)?).first() {
                return Err(ConfigError::new(path.display(), format!("{key}: no such entry")));
            }
        }
        from_table(&path, table)
    }

    pub fn read_all<T: DeserializeOwned>(self) -> Result<ByLanguage<T>, ConfigError> {
        Language::ALL.into_iter().map(|language| Ok((language, self.read(language)?))).collect()
    }

    /// Checks or compiles what was read, and names the file in which a problem lies.
    pub fn each<F, T, E: Display>(
        self,
        files: impl IntoIterator<Item = (Language, F)>,
        mut take: impl FnMut(Language, F) -> Result<T, E>,
    ) -> Result<ByLanguage<T>, ConfigError> {
        let taken = files.into_iter().map(|(language, file)| match take(language, file) {
            Ok(taken) => Ok((language, taken)),
            Err(problem) => Err(ConfigError::new(self.path(language).display(), problem)),
        });
        taken.collect()
    }

    /// Reads each language's, and hands it to `take`.
    pub fn load<F: DeserializeOwned, T, E: Display>(
        self,
        take: impl FnMut(Language, F) -> Result<T, E>,
    ) -> Result<ByLanguage<T>, ConfigError> {
        self.each(self.read_all()?, take)
    }

    fn path(self, language: Language) -> PathBuf {
        self.words_dir.unwrap_or(Path::new("words")).join(language.code()).join(self.name)
    }
}
