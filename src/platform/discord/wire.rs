//! Discord's message, as far as we read it.
//!
//! serenity's type fails as a whole over one part in a form that it does not know, and a person's
//! words would be lost with it. Here such a part counts as absent.

use serde::Deserialize;
use serde_json::Value;
use serde_with::{As, DefaultOnError, OneOrMany, Same, VecSkipError};
use serenity::all::{ChannelId, ChannelType, GuildId, MessageId, RoleId, StickerId, UserId};

use crate::chat::Time;

type OrAbsent = As<DefaultOnError>;
type ThoseKnown = As<DefaultOnError<VecSkipError<Same>>>;

#[derive(Deserialize)]
pub struct Posted {
    pub id: MessageId,
    pub channel_id: ChannelId,
    /// Only the gateway names these two.
    pub guild_id: Option<GuildId>,
    #[serde(default, with = "OrAbsent")]
    pub channel_type: Option<ChannelType>,
    #[serde(default, rename = "type")]
    pub kind: u64,
    pub author: User,
    #[serde(default, with = "OrAbsent")]
    pub member: Member,
    pub webhook_id: Option<Value>,
    pub timestamp: Option<Time>,
    pub edited_timestamp: Option<Time>,
    #[serde(default, with = "OrAbsent")]
    pub referenced_message: Option<Box<Posted>>,
    /// What it forwards.
    #[serde(default, with = "ThoseKnown")]
    pub message_snapshots: Vec<Snapshot>,
    #[serde(flatten)]
    pub body: Body,
}

impl Posted {
    pub fn worded_at(&self) -> Time {
        self.edited_timestamp.unwrap_or_else(|| *self.id.created_at())
    }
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
    #[serde(with = "OrAbsent")]
    pub content: Option<String>,
    #[serde(with = "ThoseKnown")]
    pub mentions: Vec<User>,
    #[serde(with = "ThoseKnown")]
    pub mention_roles: Vec<RoleId>,
    #[serde(with = "ThoseKnown")]
    pub attachments: Vec<Attachment>,
    #[serde(with = "ThoseKnown")]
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
    #[serde(default, with = "OrAbsent")]
    pub bot: bool,
    #[serde(default, with = "OrAbsent")]
    pub system: bool,
    /// Only of someone who is mentioned.
    #[serde(default, with = "OrAbsent")]
    member: Member,
}

impl User {
    pub fn new(user: &serenity::all::User, nick: Option<String>) -> Self {
        let (username, global_name) = (user.name.clone(), user.global_name.clone());
        let member = Member { nick, roles: None };
        Self { id: user.id, username, global_name, bot: user.bot, system: user.system, member }
    }

    pub fn name(&self) -> &str {
        self.member.nick.as_deref().or(self.global_name.as_deref()).unwrap_or(&self.username)
    }
}

#[derive(Default, Deserialize)]
pub struct Member {
    pub nick: Option<String>,
    #[serde(default, with = "OrAbsent")]
    pub roles: Option<Vec<RoleId>>,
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
    pub id: Option<StickerId>,
    pub name: String,
}

/// Of one message, or of many at once.
#[derive(Deserialize)]
pub struct Deletion {
    pub guild_id: Option<GuildId>,
    pub channel_id: ChannelId,
    #[serde(alias = "id", with = "As::<OneOrMany<Same>>")]
    pub ids: Vec<MessageId>,
}
