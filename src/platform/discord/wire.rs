//! Discord's message, as far as we read it.
//!
//! serenity's type fails as a whole over one part in a form that it does not know, and a person's
//! words would be lost with it. Here such a part counts as absent.

use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;
use serenity::all::{ChannelId, ChannelType, GuildId, MessageId, RoleId, UserId};

use crate::chat::Time;

#[derive(Deserialize)]
pub struct Posted {
    pub id: MessageId,
    pub channel_id: ChannelId,
    /// Only the gateway names these two.
    pub guild_id: Option<GuildId>,
    #[serde(default, deserialize_with = "or_absent")]
    pub channel_type: Option<ChannelType>,
    #[serde(default, rename = "type")]
    pub kind: u64,
    pub author: User,
    #[serde(default, deserialize_with = "or_absent")]
    pub member: Member,
    pub webhook_id: Option<Value>,
    pub timestamp: Option<Time>,
    pub edited_timestamp: Option<Time>,
    #[serde(default, deserialize_with = "or_absent")]
    pub referenced_message: Option<Box<Posted>>,
    /// What it forwards.
    #[serde(default, deserialize_with = "those_known")]
    pub message_snapshots: Vec<Snapshot>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub message: Body,
}

/// What a message and a forwarded copy of it have in common.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Body {
    #[serde(deserialize_with = "or_absent")]
    pub content: Option<String>,
    #[serde(deserialize_with = "those_known")]
    pub mentions: Vec<User>,
    #[serde(deserialize_with = "those_known")]
    pub mention_roles: Vec<RoleId>,
    #[serde(deserialize_with = "those_known")]
    pub attachments: Vec<Attachment>,
    #[serde(deserialize_with = "those_known")]
    pub sticker_items: Vec<Sticker>,
    /// These three come in many forms, of which only the words are picked out.
    pub embeds: Value,
    pub components: Value,
    pub poll: Value,
}

#[derive(Deserialize)]
pub struct User {
    pub id: UserId,
    #[serde(default)]
    username: String,
    global_name: Option<String>,
    #[serde(default, deserialize_with = "or_absent")]
    pub bot: bool,
    #[serde(default, deserialize_with = "or_absent")]
    pub system: bool,
}

impl User {
    pub fn name(&self) -> &str {
        self.global_name.as_deref().unwrap_or(&self.username)
    }
}

#[derive(Default, Deserialize)]
pub struct Member {
    pub nick: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub filename: String,
    pub content_type: Option<String>,
    pub size: usize,
    pub url: String,
}

#[derive(Deserialize)]
pub struct Sticker {
    pub name: String,
}

fn or_absent<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(input)?).unwrap_or_default())
}

fn those_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    let items: Vec<Value> = or_absent(input)?;
    Ok(items.into_iter().filter_map(|item| T::deserialize(item).ok()).collect())
}
