//! ChatGPT's `conversations.json`: a list of conversations, each a tree of messages.

mod marks;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    io::Read,
};

use chrono::Duration;
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    Fault, Item, Message, Take,
    json::{self, Text},
    name,
};
use crate::{chat::Time, memory::Speaker};

/// An answer's clock may be this far behind the question's.
const CLOCKS_DIFFER: Duration = Duration::minutes(1);

pub fn read(input: &mut dyn Read, take: Take) -> Result<(), Fault> {
    json::document(input, take, |document, take| document.deserialize_any(Conversations(take)))
}

/// A list, or one alone, as extensions for the browser save it.
struct Conversations<'a>(Take<'a>);

impl<'de> Visitor<'de> for Conversations<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of conversations")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        json::each(|it: Conversation| it.hand_over(self.0)).0.visit_seq(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let conversation = Conversation::deserialize(MapAccessDeserializer::new(map))?;
        conversation.hand_over(self.0).map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a conversation")]
struct Conversation {
    title: Option<Text>,
    create_time: Option<Stamp>,
    update_time: Option<Stamp>,
    mapping: Option<BTreeMap<String, Node>>,
    /// The last message of the branch that was kept.
    current_node: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node")]
struct Node {
    parent: Option<String>,
    message: Option<Turn>,
}

#[derive(Deserialize)]
#[serde(expecting = "a message")]
struct Turn {
    author: Option<Author>,
    create_time: Option<Stamp>,
    content: Option<Content>,
    /// A tool, or `all`.
    recipient: Option<String>,
    channel: Option<String>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Author {
    role: Option<String>,
}

#[derive(Deserialize)]
struct Content {
    content_type: Option<String>,
    /// Strings, and objects of which only the transcripts of speech have a `text`.
    parts: Option<Vec<Option<Text>>>,
}

#[derive(Deserialize)]
struct Metadata {
    is_visually_hidden_from_conversation: Option<bool>,
    is_user_system_message: Option<bool>,
    is_thinking_preamble_message: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a time in seconds")]
enum Stamp {
    Seconds(f64),
    Written(Time),
}

impl Stamp {
    fn time(self) -> Option<Time> {
        match self {
            Self::Seconds(seconds) => json::unix_time(seconds).filter(|_| seconds > 0.0),
            Self::Written(at) => Some(at),
        }
    }
}

impl Conversation {
    fn hand_over(self, take: Take) -> Result<(), String> {
        let title = name(self.title.map(|it| it.0));
        let branch = branch(self.mapping.unwrap_or_default(), self.current_node)?;
        let own_times = branch.iter().map(|(_, turn)| turn.create_time);
        let starts = [self.create_time].into_iter().chain(own_times).chain([self.update_time]);
        // A message without a time was sent no earlier than the one before it.
        let mut latest = starts.flatten().find_map(Stamp::time);
        for (id, turn) in branch {
            let own = turn.create_time.and_then(Stamp::time);
            let Some((speaker, text)) = turn.speech() else {
                take(Item::NoSpeech)?;
                continue;
            };
            let written = own.or(latest).ok_or("the conversation that ends here has no time")?;
            let is_just_after = |&it: &Time| it > written && it - written < CLOCKS_DIFFER;
            let at = latest.filter(is_just_after).unwrap_or(written);
            latest = Some(at);
            // The conversation is left out, because "Branch in new chat" copies the messages.
            let identity = format!("{}\n{} {id}", written.date_naive(), written.timestamp());
            let mut message = Message::new(identity, speaker, at, text);
            message.episode.provenance.source_description.clone_from(&title);
            take(Item::Message(message))?;
        }
        Ok(())
    }
}

/// From its root. Where the file names no end, it is the newest message, as on ChatGPT's page.
fn branch(
    mut nodes: BTreeMap<String, Node>,
    end: Option<String>,
) -> Result<Vec<(String, Turn)>, &'static str> {
    let newest = || {
        let parents = BTreeSet::from_iter(nodes.values().flat_map(|it| &it.parent));
        let leaves = nodes.iter().filter(|(id, _)| !parents.contains(id));
        let time = |node: &Node| node.message.as_ref()?.create_time?.time();
        leaves.max_by_key(|(_, node)| time(node)).map(|(id, _)| id.clone())
    };
    let (mut next, mut path) =
        (end.filter(|id| nodes.contains_key(id)).or_else(newest), Vec::new());
    while let Some((id, node)) = next.as_ref().and_then(|id| nodes.remove_entry(id)) {
        next = node.parent;
        path.push((id, node.message));
    }
    if path.iter().any(|(id, _)| Some(id) == next.as_ref()) {
        return Err("in the conversation that ends here, a message is its own ancestor");
    }
    Ok(path.into_iter().rev().filter_map(|(id, turn)| Some((id, turn?))).collect())
}

impl Turn {
    fn speech(self) -> Option<(Speaker, String)> {
        let is_hidden = self.metadata.is_some_and(|it| {
            let hidden = it.is_visually_hidden_from_conversation;
            [hidden, it.is_user_system_message, it.is_thinking_preamble_message]
                .contains(&Some(true))
        });
        let is_aside = self.recipient.is_some_and(|it| it != "all")
            || self.channel.is_some_and(|it| it == "analysis");
        let Content { content_type, parts } = self.content.filter(|_| !is_hidden && !is_aside)?;
        if !matches!(content_type.as_deref(), None | Some("text" | "multimodal_text")) {
            return None;
        }
        let parts = parts?.into_iter().flatten().map(|it| it.0).filter(|it| !it.trim().is_empty());
        let text = Vec::from_iter(parts).join("\n");
        match &*self.author?.role? {
            "user" => Some((Speaker::Person(String::new()), text)),
            "assistant" => {
                Some((Speaker::Agent("ChatGPT".to_owned()), marks::without_marks(&text)))
            }
            _ => None,
        }
    }
}
