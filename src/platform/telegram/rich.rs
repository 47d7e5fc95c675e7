//! Reads a rich message's tree of blocks as lines of text, and finds the files in it.
//!
//! It goes by the names of fields and not by types, so that a new type keeps its words.
//! The JSON parser has limited the tree's depth.

use serde::Deserialize;
use serde_json::Value;

use super::{
    content::Content,
    files, wire,
    words::{Target, Words},
};
use crate::{chat::Media, platform::media};

pub fn read(block: &Value, content: &mut Content) {
    // Quoted, a line can be no command.
    if matches!(block["type"].as_str(), Some("blockquote" | "pullquote")) {
        content.words.push("> ");
    }
    if let Some(label) = block["label"].as_str() {
        let checkbox = match (block["has_checkbox"] == true, block["is_checked"] == true) {
            (_, true) => "[x] ",
            (true, false) => "[ ] ",
            (false, false) => "",
        };
        content.words.push(&format!("{label} {checkbox}"));
    }
    for field in ["summary", "text", "expression"] {
        line(&block[field], &mut content.words);
    }
    for inner in items(&block["blocks"]).iter().chain(items(&block["items"])) {
        read(inner, content);
    }
    for row in items(&block["cells"]) {
        for (column, cell) in items(row).iter().enumerate() {
            content.words.push(if column == 0 { "" } else { " | " });
            inline(&cell["text"], &mut content.words);
        }
        content.words.new_line();
    }
    for text in [&block["caption"], &block["caption"]["credit"], &block["credit"]] {
        line(text, &mut content.words);
    }
    content.media.extend(file(block));
}

fn line(text: &Value, words: &mut Words) {
    if !text.is_null() {
        inline(text, words);
        words.new_line();
    }
}

fn inline(text: &Value, words: &mut Words) {
    match text {
        Value::String(text) => words.push(text),
        Value::Array(pieces) => pieces.iter().for_each(|piece| inline(piece, words)),
        Value::Object(_) => {
            let start = words.end();
            for field in ["text", "alternative_text", "expression"] {
                inline(&text[field], words);
            }
            let target = (text["user"]["id"].as_i64().map(Target::User))
                .or_else(|| text["username"].as_str().map(Target::Username))
                .or_else(|| text["url"].as_str().map(Target::Address));
            if let Some(target) = target {
                words.link(start, target);
            }
        }
        _ => {}
    }
}

fn file(block: &Value) -> Option<Media> {
    let kind = block["type"].as_str()?;
    let described = || wire::File::deserialize(&block[kind]).ok();
    let media = match kind {
        "photo" => Vec::deserialize(&block[kind]).ok().and_then(|sizes| files::photo(&sizes)),
        "voice_note" | "audio" => described().as_ref().map(files::sound),
        "document" => described().as_ref().map(files::document),
        "animation" | "map" | "video" => None,
        _ => return None,
    };
    Some(media.unwrap_or(media::UNOPENED))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
