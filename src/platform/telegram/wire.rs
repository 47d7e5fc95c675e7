//! The little that we read of Telegram's objects.
//!
//! teloxide's own `Message` loses its text when it meets an entity newer than itself.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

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

#[derive(Deserialize)]
pub struct Update {
    pub update_id: i32,
    /// `None` if it cannot be read, so that one odd update does not hold up those behind it.
    #[serde(flatten)]
    pub content: Option<Content>,
}

#[derive(Deserialize)]
pub struct Content {
    pub message: Option<Message>,
    pub edited_message: Option<Message>,
    pub callback_query: Option<ButtonPress>,
    pub message_reaction: Option<Reaction>,
    pub my_chat_member: Option<Membership>,
}

#[derive(Deserialize)]
pub struct Message {
    pub message_id: i64,
    pub date: i64,
    pub edit_date: Option<i64>,
    pub chat: Chat,
    pub from: Option<User>,
    pub sender_chat: Option<IgnoredAny>,
    pub message_thread_id: Option<i32>,
    #[serde(default)]
    pub is_topic_message: bool,
    pub reply_to_message: Option<RepliedTo>,
    #[serde(alias = "caption")]
    pub text: Option<String>,
    #[serde(default, alias = "caption_entities")]
    pub entities: Vec<Entity>,
    pub quote: Option<PickedOut>,
    pub media_group_id: Option<IgnoredAny>,
    /// One picture in several sizes.
    #[serde(default)]
    pub photo: Vec<File>,
    #[serde(alias = "audio")]
    pub voice: Option<File>,
    pub document: Option<File>,
    #[serde(alias = "dice")]
    pub sticker: Option<Sticker>,
    pub migrate_to_chat_id: Option<i64>,
    #[serde(flatten)]
    other_fields: BTreeMap<String, IgnoredAny>,
}

impl Message {
    pub fn has_other_attachment(&self) -> bool {
        let kinds = "animation contact location paid_media poll story video video_note";
        kinds.split(' ').any(|kind| self.other_fields.contains_key(kind))
    }
}

#[derive(Deserialize)]
pub struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
}

/// The part of the replied-to message that the person selected.
#[derive(Deserialize)]
pub struct PickedOut {
    pub text: String,
}

#[derive(Deserialize)]
pub struct File {
    pub file_id: String,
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
    #[serde(alias = "caption")]
    pub text: Option<String>,
    /// Every message in a forum topic counts as a reply to the one that opened it.
    pub forum_topic_created: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Sticker {
    pub emoji: Option<String>,
}

#[derive(Deserialize)]
pub struct Chat {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    pub is_bot: bool,
    pub first_name: String,
    pub language_code: Option<String>,
}

#[derive(Deserialize)]
pub struct ButtonPress {
    pub id: String,
    pub from: User,
    pub message: Option<Message>,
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
}

#[derive(Deserialize)]
pub struct Sent {
    pub message_id: i64,
}
