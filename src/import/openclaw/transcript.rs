//! A session's entries: a header, then turns among much else. In a file, each is a line.

use std::io::Read;

use lru::LruCache;
use serde::Deserialize;
use serde_json::Value;

use super::{
    content,
    envelope::{self, Forward, HEARTBEAT_OK, Opened},
};
use crate::{
    chat::Time,
    import::{
        Fault, Item, Message, Take,
        json::{self, Id, Text},
        name,
    },
    memory::Speaker,
};

/// An exchange that has gone on for this long is no heartbeat.
const MOST_HELD: usize = 32;
/// Of a session's latest turns. A rewrite repeats only what fits a model's window.
const MOST_REMEMBERED: usize = 10_000;

pub fn read(input: &mut dyn Read, take: Take) -> Result<(), Fault> {
    let mut exchange = Exchange::new(take, Session::default());
    json::lines(input, |line| exchange.read(line))?;
    exchange.finish()
}

/// What the store knows of a session, and a transcript file does not.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Session {
    #[default]
    Direct,
    Group,
    /// A cron job's, a hook's or a subagent's.
    Automatic,
}

impl Session {
    /// `key` is like `agent:main:telegram:group:-100`.
    pub fn of(key: &str, chat_type: Option<&str>) -> Self {
        let mut parts = key.split(':').skip(if key.starts_with("agent:") { 2 } else { 0 });
        match parts.next() {
            Some("cron" | "hook" | "subagent") => Self::Automatic,
            _ if parts.chain(chat_type).any(|it| matches!(it, "group" | "channel")) => Self::Group,
            _ => Self::Direct,
        }
    }
}

/// Read first, so that a tool's output is passed over whatever it holds.
#[derive(Deserialize)]
#[serde(expecting = "an entry")]
struct Head {
    #[serde(rename = "type")]
    kind: String,
    message: Option<Voice>,
}

#[derive(Deserialize)]
struct Voice {
    role: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<Id>,
    timestamp: Time,
    message: Turn,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(default)]
    content: content::Texts,
    /// A copy keeps it, while its entry gets a new id and time.
    timestamp: Option<Value>,
    provenance: Option<Provenance>,
    /// `false` for a prompt that OpenClaw shows to nobody.
    display: Option<bool>,
    #[serde(rename = "__openclaw")]
    sender: Option<Sender>,
}

/// Current versions keep it beside the text, where older ones wrote it in.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sender {
    sender_id: Option<Id>,
    sender_name: Option<Text>,
    sender_is_owner: Option<bool>,
}

#[derive(Deserialize)]
struct Provenance {
    kind: Option<String>,
}

/// Who began an exchange. A heartbeat, a cron job and another agent are all logged as the user.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Person,
    Machine,
    /// It may be a heartbeat with the operator's own prompt, which only the answer gives away.
    Unsigned,
}

/// A user's turn and the answers to it.
pub struct Exchange<'a> {
    session: Session,
    take: Take<'a>,
    held: Vec<Message>,
    origin: Origin,
    seen: LruCache<blake3::Hash, ()>,
}

impl<'a> Exchange<'a> {
    pub fn new(take: Take<'a>, session: Session) -> Self {
        Self {
            session,
            take,
            held: Vec::new(),
            origin: Origin::Person,
            seen: LruCache::unbounded(),
        }
    }

    pub fn finish(mut self) -> Result<(), Fault> {
        self.hand_over().map_err(Fault::Whole)
    }

    pub fn read(&mut self, line: &[u8]) -> Result<(), String> {
        let Head { kind, message } = json::parse_line(line)?;
        match message.and_then(|it| it.role).filter(|_| kind == "message").as_deref() {
            Some("user") => self.begin(json::parse_line(line)?),
            Some("assistant") => self.answer(json::parse_line(line)?),
            _ => Ok(()),
        }
    }

    fn begin(&mut self, mut entry: Entry) -> Result<(), String> {
        self.hand_over()?;
        let whole = entry.message.content.0.join("\n");
        let Opened { text, sender, in_group, forward } = envelope::open(&whole);
        let Sender { sender_id, sender_name, sender_is_owner } =
            entry.message.sender.take().unwrap_or_default();
        let id = sender.id.or(sender_id);
        let may_be_another = in_group
            || self.session == Session::Group
            || sender_is_owner == Some(false) && id.is_some();
        let kind = entry.message.provenance.as_ref().and_then(|it| it.kind.as_deref());
        self.origin = match kind {
            _ if forward.is_none() && envelope::is_automatic(&whole, text) => Origin::Machine,
            _ if entry.message.display == Some(false) => Origin::Machine,
            Some("external_user") => Origin::Person,
            Some(_) => Origin::Machine,
            None if id.is_some() => Origin::Person,
            None if self.session == Session::Automatic => Origin::Machine,
            None => Origin::Unsigned,
        };
        let name = name(sender.name.or(sender_name.map(|it| it.0)));
        let (author, speaker) = match id.and_then(|id| id.number()) {
            _ if !may_be_another => (None, Speaker::Person(name)),
            Some(id) => (Some(id), Speaker::Person(name)),
            None => (None, Speaker::Other(name)),
        };
        let own = Message { author, ..entry.message_of(speaker, text) };
        let forward = forward.map(|Forward { author, text }| {
            Message::forward(&own.episode.identity, author, entry.timestamp, text.to_owned())
        });
        if self.is_new(&entry.message) {
            self.held.extend(own.with(forward));
        }
        Ok(())
    }

    fn answer(&mut self, entry: Entry) -> Result<(), String> {
        let whole = entry.message.content.0.join("\n");
        let bare = whole.trim_matches(|it: char| !it.is_alphanumeric());
        let all_is_well = bare.starts_with(HEARTBEAT_OK) || bare.ends_with(HEARTBEAT_OK);
        if self.origin == Origin::Unsigned && all_is_well {
            self.origin = Origin::Machine;
        }
        let text = envelope::spoken(&whole);
        // What was delivered to a chat is logged a second time.
        let repeats =
            |last: &Message| !last.episode.speaker.is_human() && last.episode.text == text;
        if self.is_new(&entry.message) && !self.held.last().is_some_and(repeats) {
            self.held.push(entry.message_of(Speaker::Agent("assistant".to_owned()), text));
        }
        if self.held.len() > MOST_HELD { self.hand_over() } else { Ok(()) }
    }

    /// To shorten one entry, OpenClaw appends all that followed it once more.
    fn is_new(&mut self, Turn { timestamp, content, .. }: &Turn) -> bool {
        let Some(timestamp) = timestamp else { return true };
        if self.seen.len() > MOST_REMEMBERED {
            self.seen.pop_lru();
        }
        let turn = format!("{timestamp} {}", content.0.join("\n"));
        self.seen.put(blake3::hash(turn.as_bytes()), ()).is_none()
    }

    fn hand_over(&mut self) -> Result<(), String> {
        self.held.drain(..).try_for_each(|message| match self.origin {
            Origin::Machine => (self.take)(Item::NoSpeech),
            Origin::Person | Origin::Unsigned => (self.take)(Item::Message(message)),
        })
    }
}

impl Entry {
    /// Its identity leaves the session out, because a fork or a checkpoint copies the entries.
    fn message_of(&self, speaker: Speaker, text: &str) -> Message {
        let id = self.id.as_ref().map_or_else(|| text.to_owned(), Id::to_string);
        let identity = format!("{}\n{} {id}", self.timestamp.date_naive(), self.timestamp.time());
        Message::new(identity, speaker, self.timestamp, text.to_owned())
    }
}
