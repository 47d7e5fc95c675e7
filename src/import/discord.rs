//! DiscordChatExporter's JSON: one channel a file.

use std::{fmt, io::Read};

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, Visitor},
};

use super::{
    Chat, Fault, Item, Message, Take,
    json::{self, Id},
    name,
};
use crate::{chat::Time, memory::Speaker};

pub fn read(input: &mut dyn Read, take: Take) -> Result<(), Fault> {
    json::document(input, take, |document, take| document.deserialize_map(Channel(take)))
}

struct Channel<'a>(Take<'a>);

#[derive(Deserialize)]
struct Named {
    id: Id,
    name: Option<String>,
}

impl<'de> Visitor<'de> for Channel<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a channel's export")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut guild, mut channel) = (None::<Named>, None::<Named>);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "guild" => guild = map.next_value()?,
                "channel" => channel = map.next_value()?,
                "messages" => {
                    map.next_value_seed(json::each(|entry: Entry| {
                        entry.items().into_iter().try_for_each(&mut *self.0)
                    }))?;
                }
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        let channel = channel.ok_or_else(|| de::Error::missing_field("channel"))?;
        // DMs are filed under guild 0.
        let name = match guild.filter(|guild| guild.id.number() != Some(0)) {
            Some(guild) => format!("{} #{}", name(guild.name), name(channel.name)),
            None => name(channel.name),
        };
        let chat = Chat { id: channel.id.to_string(), name, with_bot: false };
        (self.0)(Item::EndOfChat(chat)).map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a message")]
struct Entry {
    id: Id,
    /// A number, for a type that the exporter has no name for.
    #[serde(rename = "type")]
    kind: Id,
    timestamp: Time,
    content: Option<String>,
    author: Author,
    #[serde(rename = "forwardedMessage")]
    forward: Option<Forward>,
}

/// Discord does not say who wrote it.
#[derive(Deserialize)]
struct Forward {
    content: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Author {
    id: Id,
    name: Option<String>,
    nickname: Option<String>,
    is_bot: Option<bool>,
}

impl Entry {
    fn items(self) -> Vec<Item> {
        // The other types carry text that the exporter made up, such as "Pinned a message."
        if !matches!(&self.kind, Id::Text(kind) if kind == "Default" || kind == "Reply") {
            return vec![Item::NoSpeech];
        }
        let Author { id, name: user_name, nickname, is_bot } = self.author;
        let name = name(nickname.filter(|it| !it.is_empty()).or(user_name));
        let (author, speaker) = match id.number() {
            _ if is_bot == Some(true) => (None, Speaker::Agent(name)),
            Some(id) => (Some(id), Speaker::Person(name)),
            None => (None, Speaker::Other(name)),
        };
        let text = self.content.unwrap_or_default();
        let identity = format!("{}\n{}", self.timestamp.date_naive(), self.id);
        let forward = self.forward.map(|Forward { content }| {
            Message::forward(&identity, None, self.timestamp, content.unwrap_or_default())
        });
        let own = Message { author, ..Message::new(identity, speaker, self.timestamp, text) };
        own.with(forward).map(Item::Message).collect()
    }
}
