//! Reads the operator's files, so that a fault in one comes with its place.

use std::{fmt, path::Path};

use serde::de::DeserializeOwned;
use toml::{Table, Value};

#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ConfigError {
    place: String,
    problem: String,
}

impl ConfigError {
    pub fn new(place: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self { place: place.to_string(), problem: problem.to_string() }
    }
}

const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn read_text(path: &Path) -> Result<String, ConfigError> {
    let fault = |problem: &dyn fmt::Display| ConfigError::new(path.display(), problem);
    if path.metadata().map_err(|error| fault(&error))?.len() > MAX_FILE_BYTES {
        return Err(fault(&"the file is larger than 1 MiB; is it the right one?"));
    }
    let bytes = std::fs::read(path).map_err(|error| fault(&error))?;
    String::from_utf8(bytes).map_err(|_| fault(&"it is in another encoding; save it as UTF-8"))
}

/// Names the line and the key but never quotes the line, which may hold a token.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ConfigError> {
    let place = |error: &toml::de::Error| match error.span() {
        Some(span) => line_of(path, text, span.start),
        None => path.display().to_string(),
    };
    let document = toml::Deserializer::parse(text)
        .map_err(|error| ConfigError::new(place(&error), syntax_problem(text, &error)))?;
    serde_path_to_error::deserialize(document).map_err(|error| {
        let problem = format!("{}: {}", error.path(), error.inner().message());
        ConfigError::new(place(error.inner()), problem)
    })
}

pub fn from_table<T: DeserializeOwned>(path: &Path, table: Table) -> Result<T, ConfigError> {
    serde_path_to_error::deserialize(table).map_err(|error| {
        ConfigError::new(path.display(), format!("{}: {}", error.path(), error.inner().message()))
    })
}

/// Tables are merged. Anything else is replaced whole, lists too. Gives the keys that are new.
pub fn overlay(base: &mut Table, own: Table) -> Vec<String> {
    let mut added = Vec::new();
    for (key, new) in own {
        match (base.get_mut(&key), new) {
            (Some(Value::Table(old)), Value::Table(new)) => {
                added.extend(overlay(old, new).iter().map(|inner| format!("{key}.{inner}")));
            }
            (_, new) => added.extend(base.insert(key.clone(), new).is_none().then_some(key)),
        }
    }
    added
}

/// The parser takes a token without quotes for a bad time or a bad number, so the cure is added.
fn syntax_problem(text: &str, error: &toml::de::Error) -> String {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let key = line.split_once('=').map(|(key, _)| key.trim());
    let is_key = |key: &&str| key.chars().all(|c| c.is_ascii_lowercase() || "._".contains(c));
    match key.filter(is_key) {
        Some(key) => format!("{key}: {}; text goes between straight quotes", error.message()),
        None => error.message().to_owned(),
    }
}

pub fn line_of(path: &Path, text: &str, offset: usize) -> String {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("{}, line {line}", path.display())
}
