//! Telling a file's format from its content.

use std::{
    fmt,
    io::{BufReader, Read},
};

use serde::{
    Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;

use super::{Fault, json, whatsapp};
use crate::chat::Platform;

/// Enough to tell JSON from a chat in plain text.
const START_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Telegram,
    Discord,
    WhatsApp,
    SillyTavern,
    ChatGpt,
    OpenClaw,
    Episodes,
}

impl Kind {
    /// Reads only as far as the first key that tells.
    pub(super) fn of(input: impl Read) -> Result<Self, Fault> {
        let (mut input, mut start, mut kind) =
            (input.take(json::MAX_ENTRY_BYTES), Vec::new(), None);
        input.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let first = start.trim_ascii_start().first().copied();
        if first != Some(b'{') && whatsapp::is_chat(&start) {
            return Ok(Self::WhatsApp);
        }
        let whole = BufReader::new(start.chain(&mut input));
        let read = serde_json::Deserializer::from_reader(whole).deserialize_any(Keys(&mut kind));
        let cause = match (kind, read, first) {
            (Some(kind @ Self::ChatGpt), ..) | (Some(kind), _, Some(b'{')) => return Ok(kind),
            (.., None) => "it is empty",
            (_, Err(error), Some(b'[')) if error.is_eof() => return Err(json::fault(error)),
            (Some(Self::Episodes), ..) => "it is a list, where episodes go one object a line",
            (Some(_), ..) | (_, Ok(()), Some(b'[')) => {
                "it is a list, but not of ChatGPT's conversations"
            }
            (_, Ok(()), _) => "its first object has none of their keys",
            (.., Some(b'{')) if input.limit() == 0 => "its first 64 MiB hold none of their keys",
            (_, Err(error), Some(b'{')) => return Err(json::fault(error)),
            _ => "it begins with neither an object nor a date and a time that can be read",
        };
        Err(Fault::Unknown(cause))
    }

    /// `None` unless it is an export of chats, with an account behind each message.
    pub fn platform(self) -> Option<Platform> {
        match self {
            Self::Telegram => Some(Platform::Telegram),
            Self::Discord => Some(Platform::Discord),
            _ => None,
        }
    }
}

/// The answer is passed aside, because serde takes an object that is left half read for an error.
struct Keys<'a>(&'a mut Option<Kind>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while self.0.is_none() && list.next_element_seed(json::Visit(Keys(self.0)))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut chat_type, mut has_messages, mut has_members) = (None, false, false);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                // SillyTavern's description of a group goes on with keys that would mislead.
                "members" => has_members = true,
                "chats" | "chat_metadata" if has_members => {}
                "guild" => *self.0 = Some(Kind::Discord),
                "chats" | "left_chats" | "personal_information" => *self.0 = Some(Kind::Telegram),
                "episode_body" | "group_id" => *self.0 = Some(Kind::Episodes),
                "mapping" => *self.0 = Some(Kind::ChatGpt),
                "chat_metadata" | "character_name" | "mes" => *self.0 = Some(Kind::SillyTavern),
                "type" => chat_type = map.next_value::<Value>()?.as_str().map(str::to_owned),
                "messages" => has_messages = true,
                _ => {}
            }
            match chat_type.as_deref() {
                Some("session") => *self.0 = Some(Kind::OpenClaw),
                Some(_) if has_messages => *self.0 = Some(Kind::Telegram),
                _ => {}
            }
            if self.0.is_some() {
                break;
            }
            if key != "type" {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
