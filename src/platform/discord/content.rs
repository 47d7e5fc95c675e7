//! The words and files in a message's body: its text, stickers, poll, embeds and components.

use std::{num::NonZeroU64, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;
use serenity::all::UserId;

use super::{
    ids,
    wire::{Attachment, Body},
};
use crate::{
    chat::{Media, Ping, Quote},
    platform::{addressing::join_around_mentions, media},
};

/// A mention of a person or a role, or a custom emoji.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(?:@!?(?<user>[0-9]+)|@&[0-9]+|a?(?<emoji>:[a-zA-Z0-9_]+:)[0-9]+)>")
        .expect("the pattern is a constant")
});

/// What its author wrote, without `my_tags`.
pub fn own_words(body: &Body, my_tags: &[String]) -> String {
    let content = body.content.as_deref().unwrap_or_default();
    let mine = TAGS.find_iter(content).filter(|tag| my_tags.iter().any(|it| it == tag.as_str()));
    let (mut pieces, mut start) = (Vec::new(), 0);
    for tag in mine.map(|tag| tag.range()).chain(std::iter::once(content.len()..content.len())) {
        let piece = &content[start..tag.start];
        pieces.push(TAGS.replace_all(piece, |tag: &Captures| in_words(tag, body)));
        start = tag.end;
    }
    let typed = join_around_mentions(pieces.iter().map(AsRef::as_ref));
    let stickers = body.sticker_items.iter().map(|sticker| format!(":{}:", sticker.name));
    lines([typed].into_iter().chain(stickers).chain(poll(&body.poll)))
}

/// Those whose tags stand in a text, each once.
pub fn tagged(text: &str) -> Vec<UserId> {
    let mut users = Vec::new();
    for user in TAGS.captures_iter(text).filter_map(|tag| user_of(&tag)) {
        if !users.contains(&user) {
            users.push(user);
        }
    }
    users
}

/// The people whom its words mention. Its list also holds whom a reply pings or a forward names.
pub fn named(body: &Body, except: [UserId; 2]) -> Vec<Ping> {
    let tagged = tagged(body.content.as_deref().unwrap_or_default());
    let users = tagged.iter().filter_map(|id| body.mentions.iter().find(|user| user.id == *id));
    let people = users.filter(|user| !(user.bot || user.system || except.contains(&user.id)));
    people.map(|user| Ping { person: ids::person(user.id), name: user.name().to_owned() }).collect()
}

pub fn attachments(body: &Body) -> impl Iterator<Item = Media> {
    body.attachments.iter().map(|file| media::describe(mime_type(file), file.size, &file.url))
}

/// All that shows of a message that someone quotes or forwards.
pub fn shown<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> (String, Vec<Media>) {
    let (mut words, mut files) = (Vec::new(), Vec::new());
    for body in bodies {
        words.push(own_words(body, &[]));
        words.extend(items(&body.embeds).map(embed));
        words.extend(items(&body.components).map(component));
        files.extend(attachments(body).chain(items(&body.embeds).filter_map(picture)));
    }
    let words = lines(words);
    if words.is_empty() && files.is_empty() {
        files.push(media::UNKNOWN);
    }
    (words, files)
}

/// What Discord shows under a link. Those are the page's words, and not the sender's.
pub fn preview(body: &Body) -> Option<Quote> {
    let first = items(&body.embeds).next()?;
    let site = first["provider"]["name"].as_str().or(first["url"].as_str())?;
    let text = lines(items(&body.embeds).map(embed));
    Some(Quote { author: Some(site.to_owned()), text, ..Quote::default() })
}

fn in_words(tag: &Captures, body: &Body) -> String {
    if let Some(emoji) = tag.name("emoji") {
        return emoji.as_str().to_owned();
    }
    let id = user_of(tag);
    let user = body.mentions.iter().find(|user| Some(user.id) == id);
    user.map_or_else(|| tag[0].to_owned(), |user| format!("@{}", user.name()))
}

fn user_of(tag: &Captures) -> Option<UserId> {
    tag.name("user")?.as_str().parse::<NonZeroU64>().ok().map(UserId::from)
}

/// Discord need not give a type, and makes a `message.txt` of a long paste.
fn mime_type(file: &Attachment) -> &str {
    let by_name = if file.filename.ends_with(".txt") { "text/plain" } else { "" };
    file.content_type.as_deref().unwrap_or(by_name)
}

fn poll(poll: &Value) -> Option<String> {
    let question = format!("📊 {}", poll["question"]["text"].as_str()?);
    let answers = items(&poll["answers"]).filter_map(|it| it["poll_media"]["text"].as_str());
    Some(lines([question].into_iter().chain(answers.map(|answer| format!("- {answer}")))))
}

fn embed(embed: &Value) -> String {
    let head = [&embed["author"]["name"], &embed["title"], &embed["description"]];
    let fields = items(&embed["fields"]).flat_map(|field| [&field["name"], &field["value"]]);
    let foot = [&embed["footer"]["text"], &embed["url"]];
    lines(head.into_iter().chain(fields).chain(foot).filter_map(Value::as_str))
}

/// Only Discord's own copy is fetched: the original's address is the sender's choice.
fn picture(embed: &Value) -> Option<Media> {
    let picture = &embed[if embed["type"] == "image" { "thumbnail" } else { "image" }];
    let mime_type = picture["content_type"].as_str().unwrap_or("image/jpeg");
    Some(media::describe(mime_type, 0, picture["proxy_url"].as_str()?))
}

/// Another bot may write all of a message as components, one within another.
fn component(outer: &Value) -> String {
    let own = [&outer["content"], &outer["url"]].into_iter().filter_map(Value::as_str);
    lines(own.map(str::to_owned).chain(items(&outer["components"]).map(component)))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn lines(pieces: impl IntoIterator<Item = impl Into<String>>) -> String {
    let pieces = pieces.into_iter().map(Into::into).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<String>>().join("\n")
}
