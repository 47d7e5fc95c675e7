//! The words and the files of a message, whatever its kind.

use serde_json::Value;

use super::{entities, files, rich, wire, words::Words};
use crate::{chat::Media, platform::media};

/// Kinds whose words are in fields of their own: each with a sign that says what it is, and that
/// keeps it from reading as a command.
const WORDED: [(&str, &str, &[&str]); 7] = [
    ("poll", "📊", &["question", "description", "options"]),
    ("checklist", "☑️", &["title", "tasks"]),
    ("venue", "📍", &["title", "address"]),
    ("contact", "👤", &["first_name", "last_name", "phone_number"]),
    ("game", "🎮", &["title", "description", "text"]),
    ("invoice", "🧾", &["title", "description"]),
    ("giveaway", "🎁", &["prize_description"]),
];
const UNOPENED: [&str; 8] = [
    "animation",
    "giveaway_winners",
    "live_photo",
    "location",
    "paid_media",
    "story",
    "video",
    "video_note",
];
/// Known by name alone: to answer a new one is better than to ignore a person.
const SERVICES: [&str; 53] = [
    "boost_added",
    "channel_chat_created",
    "chat_background_set",
    "chat_owner_changed",
    "chat_owner_left",
    "chat_shared",
    "checklist_tasks_added",
    "checklist_tasks_done",
    "connected_website",
    "delete_chat_photo",
    "direct_message_price_changed",
    "forum_topic_closed",
    "forum_topic_created",
    "forum_topic_edited",
    "forum_topic_reopened",
    "general_forum_topic_hidden",
    "general_forum_topic_unhidden",
    "gift",
    "gift_upgrade_sent",
    "giveaway_completed",
    "giveaway_created",
    "group_chat_created",
    "left_chat_member",
    "managed_bot_created",
    "message_auto_delete_timer_changed",
    "migrate_from_chat_id",
    "migrate_to_chat_id",
    "new_chat_members",
    "new_chat_photo",
    "new_chat_title",
    "paid_message_price_changed",
    "passport_data",
    "pinned_message",
    "poll_option_added",
    "poll_option_deleted",
    "proximity_alert_triggered",
    "refunded_payment",
    "successful_payment",
    "suggested_post_approval_failed",
    "suggested_post_approved",
    "suggested_post_declined",
    "suggested_post_paid",
    "suggested_post_refunded",
    "supergroup_chat_created",
    "unique_gift",
    "user_shared",
    "users_shared",
    "video_chat_ended",
    "video_chat_participants_invited",
    "video_chat_scheduled",
    "video_chat_started",
    "web_app_data",
    "write_access_allowed",
];

pub struct Content<'a> {
    pub words: Words<'a>,
    pub media: Vec<Media>,
}

impl<'a> Content<'a> {
    /// `None` for a service message, which nobody wrote.
    pub fn of(body: &wire::Body, me: &'a wire::Me) -> Option<Self> {
        let mut content =
            Self { words: Words::new(me), media: Vec::from_iter(files::attached(body)) };
        if let Some(message) = &body.rich_message {
            rich::read(message, &mut content);
        }
        if let Some(text) = body.text.as_ref().filter(|_| content.words.text().is_empty()) {
            entities::read(text, &body.entities, &mut content.words);
        }
        if let Some(caption) = &body.caption {
            content.words.new_line();
            entities::read(caption, &body.caption_entities, &mut content.words);
        }
        content.add_other_kinds(body);
        content.add_preview(body);
        if content.words.text().is_empty() && content.media.is_empty() {
            if SERVICES.iter().any(|service| body.has(service)) {
                return None;
            }
            content.media.push(media::UNKNOWN);
        }
        Some(content)
    }

    /// A preview may show a page that the text does not name.
    fn add_preview(&mut self, body: &wire::Body) {
        let Some(preview) = body.other_fields.get("link_preview_options") else { return };
        let Some(url) = preview["url"].as_str() else { return };
        let as_typed = url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/');
        if preview["is_disabled"] != true && !self.words.text().contains(as_typed) {
            self.words.new_line();
            self.words.push(url);
        }
    }

    fn add_other_kinds(&mut self, body: &wire::Body) {
        match &body.sticker {
            Some(wire::Sticker { emoji: Some(emoji), .. }) => self.words.push(emoji),
            Some(_) => self.media.push(media::UNOPENED),
            None => {}
        }
        for (kind, sign, fields) in WORDED.into_iter().filter(|(kind, ..)| body.has(kind)) {
            let texts = fields.iter().flat_map(|field| texts(&body.other_fields[kind][field]));
            self.words.new_line();
            self.words.push(&format!("{sign} {}", Vec::from_iter(texts).join(" · ")));
        }
        // A venue comes with its location too.
        if self.media.is_empty() && !body.has("venue") && UNOPENED.iter().any(|it| body.has(it)) {
            self.media.push(media::UNOPENED);
        }
    }
}

/// A field's own text, or that of each of its items.
fn texts(field: &Value) -> impl Iterator<Item = &str> {
    let items = field.as_array().into_iter().flatten().map(|item| &item["text"]);
    items.chain([field]).filter_map(Value::as_str)
}
