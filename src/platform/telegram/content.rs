//! The words and the files of a message, whatever its kind.

use serde_json::Value;

use super::{files, rich, wire, words::Words};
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
/// The service messages that are not named as `forum_topic_closed` is, for what happened.
const SERVICES: [&str; 21] = [
    "chat_background_set",
    "chat_owner_left",
    "checklist_tasks_done",
    "connected_website",
    "delete_chat_photo",
    "general_forum_topic_hidden",
    "general_forum_topic_unhidden",
    "gift",
    "gift_upgrade_sent",
    "left_chat_member",
    "migrate_from_chat_id",
    "new_chat_members",
    "new_chat_photo",
    "new_chat_title",
    "passport_data",
    "pinned_message",
    "refunded_payment",
    "successful_payment",
    "suggested_post_paid",
    "unique_gift",
    "web_app_data",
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
            content.words.push_with_entities(text, &body.entities);
        }
        if let Some(caption) = &body.caption {
            content.words.new_line();
            content.words.push_with_entities(caption, &body.caption_entities);
        }
        content.add_other_kinds(body);
        if content.words.text().is_empty() && content.media.is_empty() {
            if body.other_fields.keys().any(|field| is_service(field)) {
                return None;
            }
            content.media.push(media::UNKNOWN);
        }
        Some(content)
    }

    fn add_other_kinds(&mut self, body: &wire::Body) {
        match &body.sticker {
            Some(wire::Sticker { emoji: Some(emoji) }) => self.words.push(emoji),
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

fn is_service(field: &str) -> bool {
    field.contains('_') && field.ends_with("ed") || SERVICES.contains(&field)
}
