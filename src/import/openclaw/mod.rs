//! OpenClaw's transcripts: a header line, then one entry a line.

mod content;
mod envelope;

use std::io::Read;

use serde::Deserialize;

use super::{
    Fault, Item, Message, Take,
    json::{self, Id},
    name,
};
use crate::{chat::Time, memory::Speaker};
use envelope::{Forward, HEARTBEAT_OK, Opened};

/// An exchange that has gone on for this long is no heartbeat.
const MOST_HELD: usize = 32;

pub fn read(input: &mut dyn Read, take: Take) -> Result<(), Fault> {
    let mut exchange = Exchange { take, held: Vec::new(), origin: Origin::Person };
    json::lines(input, |line| exchange.read(line))?;
    exchange.hand_over().map_err(|cause| Fault::At { place: "the end".to_owned(), cause })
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
    provenance: Option<Provenance>,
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
struct Exchange<'a> {
    take: Take<'a>,
    held: Vec<Message>,
    origin: Origin,
}

impl Exchange<'_> {
    fn read(&mut self, line: &[u8]) -> Result<(), String> {
        let Head { kind, message } = json::parse_line(line)?;
        match message.and_then(|it| it.role).filter(|_| kind == "message").as_deref() {
            Some("user") => self.begin(json::parse_line(line)?),
            Some("assistant") => self.answer(json::parse_line(line)?),
            _ => Ok(()),
        }
    }

    fn begin(&mut self, entry: Entry) -> Result<(), String> {
        self.hand_over()?;
        let whole = entry.message.content.0.join("\n");
        let Opened { text, sender, in_group, forward } = envelope::open(&whole);
        let kind = entry.message.provenance.as_ref().and_then(|it| it.kind.as_deref());
        self.origin = match kind {
            _ if forward.is_none() && envelope::is_automatic(&whole, text) => Origin::Machine,
            Some("external_user") => Origin::Person,
            Some(_) => Origin::Machine,
            None if sender.id.is_some() => Origin::Person,
            None => Origin::Unsigned,
        };
        let name = name(sender.name);
        let (author, speaker) = match sender.id.and_then(|id| id.number()) {
            _ if !in_group => (None, Speaker::Person(name)),
            Some(id) => (Some(id), Speaker::Person(name)),
            None => (None, Speaker::Other(name)),
        };
        let own = Message { author, ..entry.message_of(speaker, text) };
        let forward = forward.map(|Forward { author, text }| {
            Message::forward(&own.episode.identity, author, entry.timestamp, text.to_owned())
        });
        self.held.extend(own.with(forward));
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
        if !self.held.last().is_some_and(repeats) {
            self.held.push(entry.message_of(Speaker::Agent("assistant".to_owned()), text));
        }
        if self.held.len() > MOST_HELD { self.hand_over() } else { Ok(()) }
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
