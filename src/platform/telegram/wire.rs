//! The little that we read of Telegram's objects.
//!
//! teloxide's own `Message` loses its text when it meets an entity newer than itself.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

#[derive(Deserialize)]
pub struct Me {
    pub id: i64,
    pub first_name: String,
    pub username: String,
    #[serde(default)]
    pub can_join_groups: bool,
    #[serde(default)]
    pub can_read_all_group_messages: bool,
}

#[derive(Deserialize)]
pub struct Webhook {
    pub url: String,
}

pub struct Update {
    pub update_id: i32,
    /// `None` if it cannot be read, so that one odd update does not hold up those behind it.
    pub content: Option<Content>,
}

impl Update {
    /// Of a message whose content cannot be read, it keeps who sent it and where.
    pub fn read(json: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Numbered {
            update_id: i32,
        }
        #[derive(Deserialize)]
        struct Unreadable {
            message: Envelope,
        }

        let Numbered { update_id } = serde_json::from_str(json).ok()?;
        let content = serde_json::from_str(json).ok().or_else(|| {
            let Unreadable { message: envelope } = serde_json::from_str(json).ok()?;
            let message = Message { envelope, ..Message::default() };
            Some(Content { message: Some(message), ..Content::default() })
        });
        Some(Self { update_id, content })
    }
}

#[derive(Default, Deserialize)]
pub struct Content {
    pub message: Option<Message>,
    pub edited_message: Option<Message>,
    pub callback_query: Option<ButtonPress>,
    pub message_reaction: Option<Reaction>,
    pub my_chat_member: Option<Membership>,
}

#[derive(Default, Deserialize)]
pub struct Message {
    #[serde(flatten)]
    pub envelope: Envelope,
    pub edit_date: Option<i64>,
    pub reply_to_message: Option<Box<RepliedTo>>,
    /// A message in another chat or topic. Of its words, only `quote` has any.
    pub external_reply: Option<Box<RepliedTo>>,
    pub quote: Option<PickedOut>,
    /// Bots cannot open one.
    pub reply_to_story: Option<Value>,
    pub media_group_id: Option<IgnoredAny>,
    pub migrate_to_chat_id: Option<i64>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Default, Deserialize)]
pub struct Envelope {
    pub message_id: i64,
    pub date: i64,
    pub chat: Chat,
    pub from: Option<User>,
    pub sender_chat: Option<Value>,
    pub message_thread_id: Option<i32>,
    #[serde(default)]
    pub is_topic_message: bool,
}

/// What a message holds, and whose words those are if not the sender's.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Body {
    #[serde(alias = "origin")]
    pub forward_origin: Option<Source>,
    pub via_bot: Option<User>,
    pub text: Option<String>,
    pub entities: Vec<Entity>,
    pub caption: Option<String>,
    pub caption_entities: Vec<Entity>,
    /// A tree of some fifty types, with more to come, which share a few field names.
    pub rich_message: Option<Value>,
    /// One picture in several sizes.
    pub photo: Vec<File>,
    #[serde(alias = "audio")]
    pub voice: Option<File>,
    pub document: Option<File>,
    #[serde(alias = "dice")]
    pub sticker: Option<Sticker>,
    #[serde(flatten)]
    pub other_fields: BTreeMap<String, Value>,
}

impl Body {
    pub fn has(&self, field: &str) -> bool {
        self.other_fields.get(field).is_some_and(|value| !value.is_null())
    }
}

/// Who first wrote a message. Each type has one of these.
#[derive(Deserialize)]
pub struct Source {
    pub sender_user: Option<User>,
    pub sender_user_name: Option<String>,
    #[serde(alias = "sender_chat")]
    pub chat: Option<Titled>,
}

#[derive(Deserialize)]
pub struct Titled {
    pub title: Option<String>,
}

/// `offset` and `length` count UTF-16 units.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    pub offset: usize,
    pub length: usize,
    pub url: Option<String>,
    pub user: Option<Mentioned>,
}

#[derive(Deserialize)]
pub struct Mentioned {
    pub id: i64,
    #[serde(default)]
    pub is_bot: bool,
}

/// The part of the replied-to message that the person selected.
#[derive(Deserialize)]
pub struct PickedOut {
    pub text: String,
    /// In UTF-16 units.
    #[serde(default)]
    pub position: usize,
}

#[derive(Deserialize)]
pub struct File {
    pub file_id: String,
    pub file_name: Option<String>,
    pub mime_type: Option<String>,
    #[serde(default)]
    pub file_size: usize,
    #[serde(default)]
    pub width: u32,
    #[serde(default)]
    pub height: u32,
}

#[derive(Deserialize)]
pub struct FileLink {
    pub file_path: String,
}

#[derive(Deserialize)]
pub struct RepliedTo {
    pub from: Option<User>,
    pub sender_chat: Option<Titled>,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
pub struct Sticker {
    pub file_id: Option<String>,
    pub emoji: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Chat {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: Option<String>,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    pub is_bot: bool,
    pub first_name: String,
    pub username: Option<String>,
    pub language_code: Option<String>,
}

impl User {
    pub fn is_a_person(&self) -> bool {
        !self.is_bot && !self.is_shared()
    }

    /// Anonymous admins, channels and Telegram itself: each id stands for many writers.
    pub fn is_shared(&self) -> bool {
        [1_087_968_824, 136_817_688, 777_000].contains(&self.id)
    }
}

#[derive(Deserialize)]
pub struct ButtonPress {
    pub id: String,
    pub from: User,
    pub message: Option<Envelope>,
    pub data: Option<String>,
}

#[derive(Deserialize)]
pub struct Reaction {
    pub chat: Chat,
    pub message_id: i64,
    pub user: Option<User>,
    #[serde(default)]
    pub old_reaction: Vec<Emoji>,
    pub new_reaction: Vec<Emoji>,
}

#[derive(PartialEq, Deserialize)]
pub struct Emoji {
    pub emoji: Option<String>,
    custom_emoji_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Membership {
    pub chat: Chat,
    pub new_chat_member: Member,
}

#[derive(Deserialize)]
pub struct Member {
    pub status: String,
    pub user: Option<Mentioned>,
}

impl Member {
    pub fn is_admin(&self) -> bool {
        matches!(self.status.as_str(), "creator" | "administrator")
    }
}
