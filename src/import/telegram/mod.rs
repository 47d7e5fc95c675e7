//! Telegram Desktop's `result.json`: one chat, or a whole account.

mod words;

use std::{fmt, io::Read};

use chrono::{Datelike, NaiveDateTime};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    Chat, Fault, Item, Message, Take,
    json::{self, Id, Visit},
    name,
};
use crate::{
    chat::{Time, Zone},
    memory::Speaker,
};
use words::Words;

const NEEDS_ZONE: &str = "this export gives times without a zone; name the zone of the computer that made it, as in --timezone Europe/Berlin";
/// Every zone's offset is a multiple of this.
const QUARTER_HOUR_SECONDS: i64 = 15 * 60;
/// Messages whose identities share a first line.
const NEIGHBOURS: i64 = 512;

pub fn read(input: &mut dyn Read, zone: Option<Zone>, take: Take) -> Result<(), Fault> {
    json::document(input, take, |document, take| document.deserialize_map(Part { zone, take }))
}

/// An account, its list of chats, or a chat. A single chat's export is the last alone.
struct Part<'a> {
    zone: Option<Zone>,
    take: Take<'a>,
}

impl Part<'_> {
    fn inner(&mut self) -> Visit<Part<'_>> {
        Visit(Part { zone: self.zone, take: self.take })
    }
}

#[derive(Deserialize)]
struct Owner {
    user_id: Option<Id>,
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a chat, or a list of chats")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self.inner())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let (mut chat, mut is_chat) = (Chat::default(), false);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "chats" | "left_chats" | "list" => map.next_value_seed(self.inner())?,
                "personal_information" => {
                    if let Some(id) = map.next_value::<Owner>()?.user_id.and_then(|it| it.number())
                    {
                        (self.take)(Item::Owner(id)).map_err(de::Error::custom)?;
                    }
                }
                "id" => chat.id = map.next_value::<Id>()?.to_string(),
                "name" => chat.name = name(map.next_value()?),
                "type" => chat.with_bot = map.next_value::<String>()? == "bot_chat",
                "messages" => {
                    is_chat = true;
                    let take = |entry: Entry| (self.take)(entry.item(self.zone)?);
                    map.next_value_seed(json::each(take))?;
                }
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        if is_chat {
            (self.take)(Item::EndOfChat(chat)).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a message")]
struct Entry {
    id: Id,
    #[serde(rename = "type")]
    kind: String,
    date: Option<String>,
    date_unixtime: Option<Id>,
    from: Option<String>,
    from_id: Option<Id>,
    #[serde(default, deserialize_with = "forwarder")]
    forwarded_from: Option<String>,
    /// The inline bot that worded it.
    via_bot: Option<String>,
    #[serde(default)]
    text: Words,
    #[serde(default, alias = "poll", alias = "todo_list")]
    rich_message: Words,
}

/// `null` is a forward too, from an account that has been deleted.
fn forwarder<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Some(name(Option::deserialize(input)?)))
}

impl Entry {
    fn item(self, zone: Option<Zone>) -> Result<Item, String> {
        if self.kind != "message" {
            return Ok(Item::NoSpeech);
        }
        let at = self.time(zone)?;
        // A channel is no person, and what someone forwards is not their own word.
        let origin = self.forwarded_from.or(self.via_bot.map(|bot| name(Some(bot))));
        let (author, speaker) = match (self.from_id.and_then(|id| id.number()), origin) {
            (Some(id), None) => (Some(id), Speaker::Person(name(self.from))),
            (_, origin) => (None, Speaker::Other(origin.unwrap_or_else(|| name(self.from)))),
        };
        let run = self.id.number().unwrap_or_default() / NEIGHBOURS;
        // Each account numbers its messages apart, so two exports may use one id for two messages.
        // This much of the time tells them apart, and stays the same whatever `--timezone` says.
        let identity = format!("{run}\n{} {}", self.id, at.timestamp() % QUARTER_HOUR_SECONDS);
        let text = match self.rich_message.0.trim_end() {
            "" => self.text.0,
            words => words.to_owned(),
        };
        Ok(Item::Message(Message { author, ..Message::new(identity, speaker, at, text) }))
    }

    fn time(&self, zone: Option<Zone>) -> Result<Time, &'static str> {
        if let Some(seconds) = &self.date_unixtime {
            let at = seconds.number().and_then(|seconds| Time::from_timestamp(seconds, 0));
            return at.ok_or("date_unixtime is not a number of seconds");
        }
        let local = self.date.as_ref().and_then(|date| date.parse::<NaiveDateTime>().ok());
        let local = local.filter(|local| (0..=9999).contains(&local.year()));
        let local = local.ok_or("date is not a time such as 2027-03-01T19:04:00")?;
        Ok(zone.ok_or(NEEDS_ZONE)?.instant(local))
    }
}
