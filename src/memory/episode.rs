//! What was said or happened, word for word.

use serde::{Deserialize, Serialize};

use super::{Origin, Scope};
use crate::{
    chat::{Forward, Media, PersonId, Place, SentAs, Time},
    store::record,
};

/// A second and a serial number within it, so that a scope's episodes lie in the order of their
/// times, whenever they arrived. Unique within a scope.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    derive_more::Display,
    derive_more::LowerHex,
    Serialize,
    Deserialize,
)]
pub struct EpisodeId(pub u64);

crate::store::spelled_as!("{:016x}/": EpisodeId);

impl EpisodeId {
    const SERIAL_BITS: u32 = 20;

    pub fn new(at: Time, serial: u64) -> Self {
        let second = u64::try_from(at.timestamp()).unwrap_or(0);
        Self((second << Self::SERIAL_BITS) | (serial % (1 << Self::SERIAL_BITS)))
    }

    pub fn first_at(at: Time) -> Self {
        Self::new(at, 0)
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// To the second. A message that waited out downtime was written earlier than this.
    pub fn time(self) -> Time {
        Time::from_timestamp((self.0 >> Self::SERIAL_BITS).cast_signed(), 0).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Episode {
    pub id: EpisodeId,
    pub scope: Scope,
    /// Who said it, to whom the companion did, or whose DM it was brought into.
    pub person: Option<PersonId>,
    pub speaker: Speaker,
    pub at: Time,
    pub text: String,
    /// The channel, the topic or the DM, if its scope has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// It was not said to the companion, in a group that has it listen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overheard: bool,
    /// How telling it is, for choosing among much talk. Worked out as that comes, a line at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_attachment: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enclosures: Vec<Enclosure>,
    /// It is kept, but no model is shown it: a provider refused it, or it tells of something removed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
    /// It was acted on as it came, so it is no topic by itself, and no plan is made of it later.
    /// Of its own messages: fixed words, such as a receipt, which no model is to word again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub settled: bool,
    /// The reading found something heavy in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub heavy: bool,
    /// Set if it was imported or came through the API, and so is no turn of the chat itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brought: Option<Box<Provenance>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// Words that came with a message. A reply may speak of them, but nothing is learned or done by them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Enclosure {
    Forward(Forward),
    /// Plain text, which may be a long message of their own.
    File(String),
    /// The text of a PDF.
    Document(String),
    Page {
        url: String,
        text: String,
    },
    /// A file that has yet to be read.
    Unread(Media),
    /// `line` is empty until a model has said what they show.
    Photos {
        media: Vec<Media>,
        line: String,
    },
}

impl Enclosure {
    pub fn text(&self) -> &str {
        match self {
            Self::Forward(Forward { text, .. }) | Self::Page { text, .. } => text,
            Self::File(text) | Self::Document(text) | Self::Photos { line: text, .. } => text,
            Self::Unread(_) => "",
        }
    }

    /// The text of a file or a page, which may be far longer than a prompt.
    pub fn document_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::File(text) | Self::Document(text) | Self::Page { text, .. } => Some(text),
            Self::Forward(_) | Self::Unread(_) | Self::Photos { .. } => None,
        }
    }

    pub fn is_document(&self) -> bool {
        matches!(self, Self::File(_) | Self::Document(_) | Self::Page { .. })
    }
}

/// Names are as they were at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Speaker {
    Person(String),
    Companion(SentAs),
    /// Someone else, in a chat that was imported.
    Other(String),
    /// Another program's assistant.
    Agent(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub source: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source_description: String,
    /// The follow-ups that it opens are left alone until then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_until: Option<Time>,
    /// A keyed hash by which it is known if it is brought again.
    pub fingerprint: u64,
}

/// An episode from outside, before it has a scope and an id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewEpisode {
    /// What makes it this episode and no other, such as its message's id. If it has more than
    /// one line, the first is shared by the episodes that are likely to arrive together with it.
    pub identity: String,
    pub speaker: Speaker,
    /// `None` for now.
    pub at: Option<Time>,
    pub text: String,
    pub provenance: Provenance,
}

impl Speaker {
    /// `None` for the companion, whose name is a setting.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Person(name) | Self::Other(name) | Self::Agent(name) => Some(name),
            Self::Companion(_) => None,
        }
    }

    pub fn is_human(&self) -> bool {
        matches!(self, Self::Person(_) | Self::Other(_))
    }
}

impl Episode {
    /// As a search's models read it.
    pub fn as_passage(&self, own_name: &str) -> String {
        match self.speaker.name().unwrap_or(own_name) {
            "" => self.text.clone(),
            name => format!("{name}: {}", self.text),
        }
    }

    pub fn new(id: EpisodeId, scope: Scope, speaker: Speaker, at: Time, text: String) -> Self {
        Self {
            id,
            scope,
            person: None,
            speaker,
            at,
            text,
            place: None,
            overheard: false,
            weight: None,
            has_attachment: false,
            enclosures: Vec::new(),
            withheld: false,
            settled: false,
            heavy: false,
            brought: None,
            origin: None,
        }
    }

    /// Its own words, and then those that it encloses.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.text).chain(self.enclosures.iter().map(Enclosure::text))
    }

    /// What a model has seen in its photos.
    pub fn photo_line(&self) -> Option<&str> {
        self.enclosures.iter().find_map(|it| match it {
            Enclosure::Photos { line, .. } if !line.is_empty() => Some(&**line),
            _ => None,
        })
    }

    pub fn may_be_shown(&self) -> bool {
        !self.withheld
    }

    pub fn is_theirs(&self) -> bool {
        matches!(self.speaker, Speaker::Person(_))
    }

    pub fn is_live(&self) -> bool {
        self.brought.is_none()
    }
}

record! {
    Episode as "episode",
    key: (Scope, EpisodeId) = |it| (it.scope, it.id),
    about: |it| it.person
}
