//! The first pass over a file, which checks all of it and counts who wrote where.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{Chat, Fault, Item, Kind, Message, Route};
use crate::{
    chat::{AccountId, Zone},
    memory::NewEpisode,
};

/// The path itself, or the JSON files anywhere under it, by name. Links within are not followed.
pub fn files_in(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        // An old transcript's name goes on after its extension.
        let is_json = entry.file_name().to_string_lossy().to_lowercase().contains("json");
        if entry.file_type().is_file() && is_json || entry.depth() == 0 && path.is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A file that has been surveyed, and found whole.
pub struct Export {
    pub path: PathBuf,
    /// A transcript may grow meanwhile. What comes after this waits for the next import.
    pub bytes: u64,
    pub survey: Survey,
}

impl Export {
    /// `progress` hears of each stretch of bytes that is read.
    pub fn check(path: &Path, zone: Option<Zone>, progress: &dyn Fn(u64)) -> Result<Self, Fault> {
        let mut file = File::open(path)?;
        let (bytes, kind) = (file.metadata()?.len(), Kind::of(&file)?);
        file.rewind()?;
        let survey = Survey::of(kind, &mut Watched(file.take(bytes), progress), zone)?;
        Ok(Self { path: path.to_owned(), bytes, survey })
    }

    /// The second pass. See [`Survey::episodes`].
    pub fn read(
        &self,
        route: &Route,
        progress: &dyn Fn(u64),
        take: impl FnMut(&str, NewEpisode) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut input = Watched(File::open(&self.path)?.take(self.bytes), progress);
        self.survey.episodes(&mut input, route, take)
    }
}

struct Watched<'a, R>(R, &'a dyn Fn(u64));

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| self.1(read as u64))
    }
}

#[derive(Debug)]
pub struct Survey {
    pub kind: Kind,
    zone: Option<Zone>,
    /// Only a whole account's export says.
    pub owner: Option<AccountId>,
    /// In the file's order. A transcript or a file of episodes is one chat.
    pub chats: Vec<Census>,
    /// Some of its episodes name no scope of their own.
    pub needs_a_scope: bool,
}

#[derive(Debug, Default)]
pub struct Census {
    pub chat: Chat,
    /// Those with text.
    pub messages: usize,
    /// Entries that have none, or that nobody said.
    pub passed_over: usize,
    /// Each account's latest name, and how many messages it sent.
    pub authors: BTreeMap<i64, (String, usize)>,
}

impl Survey {
    pub(super) fn of(kind: Kind, input: &mut dyn Read, zone: Option<Zone>) -> Result<Self, Fault> {
        let mut survey = Self { kind, zone, owner: None, chats: Vec::new(), needs_a_scope: false };
        let mut census = Census::default();
        kind.read(input, zone, &mut |item| {
            match item {
                Item::Message(message) => {
                    survey.needs_a_scope |= message.group_id.is_none();
                    census.count(&message);
                }
                Item::EndOfChat(chat) => {
                    survey.chats.push(Census { chat, ..std::mem::take(&mut census) });
                }
                Item::Owner(id) => survey.owner = kind.platform().map(|it| AccountId::new(it, id)),
                Item::NoSpeech => census.passed_over += 1,
            }
            Ok(())
        })?;
        if kind.platform().is_none() {
            survey.chats.push(census);
        }
        Ok(survey)
    }

    /// Reads the same input again, and hands over each episode that has a route, with its
    /// `group_id`.
    pub(super) fn episodes(
        &self,
        input: &mut dyn Read,
        route: &Route,
        mut take: impl FnMut(&str, NewEpisode) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut chats = self.chats.iter().map(|it| route.takes(self.kind, it).then_some(&it.chat));
        let (mut chat, mut failure) = (chats.next().flatten(), None);
        let read = self.kind.read(input, self.zone, &mut |item| {
            match (item, chat) {
                (Item::Message(message), Some(chat)) if message.has_text() => {
                    let (group_id, episode) = route.place(self.kind, chat, message);
                    failure = take(&group_id, episode).err();
                }
                (Item::EndOfChat(_), _) => chat = chats.next().flatten(),
                _ => {}
            }
            failure.as_ref().map_or(Ok(()), |failure| Err(failure.to_string()))
        });
        // A failure to store is no fault of the place in the file where it happened.
        failure.map_or_else(|| Ok(read?), Err)
    }
}

impl Census {
    fn count(&mut self, message: &Message) {
        *if message.has_text() { &mut self.messages } else { &mut self.passed_over } += 1;
        if let Some(id) = message.author {
            let (name, messages) = self.authors.entry(id).or_default();
            message.episode.speaker.name().unwrap_or_default().clone_into(name);
            *messages += 1;
        }
    }
}
