//! Other programs' formats, read into episodes. A reader holds one message at a time.

mod discord;
mod json;
mod kind;
mod openclaw;
pub mod plain;
mod route;
mod survey;
mod telegram;
#[cfg(test)]
mod tests;

use std::io;

pub use kind::Kind;
pub use route::Route;
pub use survey::{Export, files_in};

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
        "it is not a Telegram or DiscordChatExporter export in JSON, an OpenClaw transcript, or JSON Lines of episodes, in UTF-8 ({0})"
    )]
    Unknown(&'static str),
    #[error("{place}: {cause}")]
    At { place: String, cause: String },
    #[error(transparent)]
    Io(#[from] io::Error),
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
