//! For the tests: an import that stops short of the store.

use std::{
    io::{Cursor, Write},
    path::Path,
};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tempfile::NamedTempFile;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{DateOrder, Export, Fault, Hints, Route};
use crate::memory::NewEpisode;

/// One chat, as two phones export it.
pub const ANDROID: &str = include_str!("fixtures/android.txt");
pub const IPHONE: &str = include_str!("fixtures/iphone.txt");
pub const SILLYTAVERN: &str = include_str!("fixtures/sillytavern.jsonl");
pub const CHATGPT: &str = include_str!("fixtures/conversations.json");

/// The flags of the command.
pub struct Trial {
    hints: Hints,
    route: Route,
}

impl Trial {
    pub fn of(person: &str) -> Self {
        let route = Route { person: person.parse().ok(), ..Route::default() };
        Self { hints: Hints::default(), route }
    }

    pub fn zone(mut self, zone: &str) -> Self {
        self.hints.zone = zone.parse().ok();
        self
    }

    pub fn order(mut self, order: DateOrder) -> Self {
        self.hints.date_order = Some(order);
        self
    }

    pub fn author(mut self, name: &str) -> Self {
        self.route.authors.extend(name.parse());
        self
    }

    pub fn check(&self, path: &Path) -> Result<Vec<Export>, Fault> {
        Export::check(path, self.hints, &self.route, &|_| {})
    }

    /// Each episode, after its `group_id`.
    pub fn read(&self, exports: &[Export]) -> anyhow::Result<Vec<(String, NewEpisode)>> {
        let mut found = Vec::new();
        for export in exports {
            export.read(&self.route, &|_| {}, |group_id, episode| {
                found.push((group_id.to_owned(), episode));
                Ok(())
            })?;
        }
        Ok(found)
    }

    pub fn placed(&self, file: impl AsRef<[u8]>) -> anyhow::Result<Vec<(String, NewEpisode)>> {
        let file = saved(file);
        self.read(&self.check(file.path())?)
    }

    /// When, who and what.
    #[track_caller]
    pub fn lines(&self, file: impl AsRef<[u8]>) -> Vec<String> {
        self.placed(file).unwrap().iter().map(|(_, episode)| line(episode)).collect()
    }

    #[track_caller]
    pub fn texts(&self, file: impl AsRef<[u8]>) -> Vec<String> {
        self.placed(file).unwrap().into_iter().map(|(_, episode)| episode.text).collect()
    }

    #[track_caller]
    pub fn identities(&self, file: impl AsRef<[u8]>) -> Vec<String> {
        self.placed(file).unwrap().into_iter().map(|(_, episode)| episode.identity).collect()
    }

    /// It must come from the first pass, before anything would be stored.
    #[track_caller]
    pub fn refusal(&self, file: impl AsRef<[u8]>) -> String {
        self.check(saved(file).path()).err().expect("it was not refused").to_string()
    }
}

pub fn line(NewEpisode { at, speaker, text, .. }: &NewEpisode) -> String {
    format!("{} {speaker:?}: {text}", at.unwrap().format("%Y-%m-%d %H:%M"))
}

pub fn saved(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub fn zstd(text: &str) -> Vec<u8> {
    compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
