//! Other programs' formats, read into episodes. A reader holds one message at a time, or one
//! conversation where that is a tree.

mod chatgpt;
mod discord;
mod export;
mod files;
mod hints;
mod json;
mod kind;
mod openclaw;
pub mod plain;
mod repeats;
mod route;
mod sillytavern;
mod survey;
mod telegram;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trial;
mod unpack;
mod whatsapp;

use std::io;

use chrono::NaiveDate;
pub use export::Export;
pub use files::files_in;
pub use hints::{AuthorName, DateOrder, Hints};
pub use kind::Kind;
pub use route::Route;

use crate::{
    chat::Time,
    memory::{NewEpisode, Provenance, Speaker},
};

const MAX_NAME_CHARACTERS: usize = 200;

/// What a reader finds, in the file's order.
enum Item {
    Message(Message),
    /// It follows its messages, because an object's keys may come in any order.
    EndOfChat(Chat),
    /// Whose account the file is of.
    Owner(i64),
    /// An entry that nobody said, such as a call or a heartbeat.
    NoSpeech,
    /// Something about the file that the user should know.
    Note(String),
}

/// Takes each item. Its error ends the reading.
type Take<'a> = &'a mut dyn FnMut(Item) -> Result<(), String>;

struct Message {
    /// The account that wrote it, where there is more than one person that it could be.
    author: Option<i64>,
    /// The scope that it asks for itself.
    group_id: Option<String>,
    /// Its text is empty if it was only a photo, say.
    episode: NewEpisode,
}

#[derive(Debug, Default)]
pub struct Chat {
    id: String,
    pub name: String,
    /// Whoever answers them is a program.
    with_bot: bool,
}

/// Why a file cannot be read. It never quotes what anyone wrote.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(
        "it is not a Telegram, DiscordChatExporter, WhatsApp, SillyTavern or ChatGPT export, OpenClaw's store or transcript, or JSON Lines of episodes ({0})"
    )]
    Unknown(&'static str),
    #[error("{place}: {cause}")]
    At { place: String, cause: String },
    #[error("{0}")]
    Whole(String),
    /// The date on that line, as each order that fits the file would read it.
    #[error("line {line}: day and month cannot be told apart; give {}", choices(readings))]
    DateOrder { line: u64, readings: Vec<(DateOrder, NaiveDate)> },
    #[error("SQLite cannot read it: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn choices(readings: &[(DateOrder, NaiveDate)]) -> String {
    let choice = |(order, day): &(_, NaiveDate)| {
        format!("--date-order {order} if that is {}", day.format("%-d %B %Y"))
    };
    Vec::from_iter(readings.iter().map(choice)).join(", or ")
}

impl Fault {
    fn on_line(number: u64, cause: String) -> Self {
        Self::At { place: format!("line {number}"), cause }
    }

    /// Names the part of a file that it was found in.
    fn within(self, part: &str) -> Self {
        match self {
            // The caller may ask, and try again.
            Self::DateOrder { .. } => self,
            fault => Self::At { place: part.to_owned(), cause: fault.to_string() },
        }
    }
}

impl Message {
    fn new(identity: String, speaker: Speaker, at: Time, text: String) -> Self {
        let text = cut(text, plain::MAX_BODY_CHARACTERS);
        let provenance = Provenance::default();
        let episode = NewEpisode { identity, speaker, at: Some(at), text, provenance };
        Self { author: None, group_id: None, episode }
    }

    /// What was passed on within the message `identity`, which is not its sender's own word.
    fn forward(identity: &str, author: Option<String>, at: Time, text: String) -> Self {
        Self::new(format!("{identity} forward"), Speaker::Other(name(author)), at, text)
    }

    /// A forward without a comment is one message.
    fn with(self, forward: Option<Self>) -> impl Iterator<Item = Self> {
        (self.has_text() || forward.is_none()).then_some(self).into_iter().chain(forward)
    }

    fn has_text(&self) -> bool {
        !self.episode.text.trim().is_empty()
    }
}

/// Names are printed, so they must not steer the terminal.
fn name(written: Option<String>) -> String {
    cut(written.unwrap_or_default(), MAX_NAME_CHARACTERS).replace(char::is_control, " ")
}

fn cut(mut text: String, characters: usize) -> String {
    if text.len() > characters
        && let Some((end, _)) = text.char_indices().nth(characters)
    {
        text.truncate(end);
    }
    text
}
