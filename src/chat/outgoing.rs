//! What goes out to a platform.

use serde::{Deserialize, Serialize};

use super::{AccountId, CommandName, Interaction, Language, MessageId, PersonaId, Place, Time};

/// One message as the mind sees it. An adapter may send it in several parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    pub place: Place,
    pub text: String,
    pub markup: Markup,
    /// Plain small print under the last part.
    pub footer: Option<String>,
    /// Sent even if that message is gone.
    pub reply_to: Option<MessageId>,
    pub interaction: Option<Interaction>,
    /// The only people this message may notify.
    #[serde(default)]
    pub pings: Vec<Ping>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moments: Vec<Moment>,
    pub buttons: Vec<Button>,
    pub attachment: Option<Attachment>,
    #[serde(default, skip_serializing_if = "Form::is_text")]
    pub form: Form,
}

impl Outgoing {
    pub fn plain(place: impl Into<Place>, text: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            text: text.into(),
            markup: Markup::Plain,
            footer: None,
            reply_to: None,
            interaction: None,
            pings: Vec::new(),
            moments: Vec::new(),
            buttons: Vec::new(),
            attachment: None,
            form: Form::Text,
        }
    }

    /// In a group, an answer points at the message that it answers.
    pub fn answering(self, message: Option<MessageId>) -> Self {
        Self { reply_to: message.filter(|_| !self.place.chat.is_dm()), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Text,
    /// Its text is spoken, and shown only if that fails. Its footer follows as a message of its own.
    Voice,
    /// Its text has been shown already, so it is spoken or not sent at all.
    Echo,
    /// Nothing but the sticker that has this id on its platform.
    Sticker(String),
}

impl Form {
    pub fn is_text(&self) -> bool {
        *self == Self::Text
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Markup {
    /// Shown exactly as written. Fixed phrases are plain, because they quote people.
    Plain,
    /// A model's Markdown, well formed or not.
    Markdown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ping {
    pub person: AccountId,
    pub name: String,
}

/// Words of a plain text that name an instant. Discord shows that by each reader's own clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub words: String,
    pub at: Time,
}

/// Pressing it is the same as typing its command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    /// At most 64 bytes, which is Telegram's limit.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentAs {
    Reply,
    Opener,
    Interjection,
    Reminder,
    Notice,
}

/// How an attempt to deliver a message ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    Sent,
    /// It may have arrived, and must not be sent twice.
    Unknown,
    /// The bot is blocked, or may no longer write there.
    Unreachable,
    /// The platform refused it, or it went stale while waiting.
    Dropped,
    /// The bot is stopping, and it goes out after the next start.
    Postponed,
}

/// A command as a platform's menu lists it.
#[derive(Clone, Debug)]
pub struct MenuItem {
    pub name: CommandName,
    /// In every language, the persona's first.
    pub descriptions: Vec<(Language, String)>,
}

impl Button {
    const SIGNATURE: &str = " ~";

    /// Each character numbers its records by itself, and another may be speaking by the time of the press.
    pub fn sign(&mut self, by: &PersonaId) {
        let last_word = self.command.rsplit(' ').next().unwrap_or_default();
        if last_word.parse::<u64>().is_ok() && !self.command.starts_with("/persona") {
            self.command = format!("{}{}{by}", self.command, Self::SIGNATURE);
        }
    }

    /// A pressed command, and whose button it was if it is signed.
    pub fn signer(pressed: &str) -> Option<(&str, PersonaId)> {
        let (command, by) = pressed.rsplit_once(Self::SIGNATURE)?;
        command.rsplit(' ').next()?.parse::<u64>().ok()?;
        Some((command, PersonaId(by.to_owned())))
    }
}
