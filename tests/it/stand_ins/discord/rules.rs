//! Discord's limits on a message and on a command, and whom a message would notify.

use std::{collections::HashSet, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD};
use regex::Regex;
use serde_json::{Value, json};

use crate::stand_ins::{
    Played, Sent,
    server::{Body, items, text},
};

const IS_VOICE_MESSAGE: u64 = 1 << 13;

static MENTIONS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"@everyone|@here|<@([!&]?)([0-9]+)>").unwrap());
static BOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\*\*([^*\\]+)\*\*").unwrap());

pub fn read_message(chat: i64, body: &Body) -> Result<Sent, &'static str> {
    let (json, content) = (&body.json, text(&body.json["content"]));
    let rows = items(&json["components"]);
    let buttons: Vec<&Value> = rows.iter().flat_map(|row| items(&row["components"])).collect();
    let commands: Vec<String> = buttons.iter().map(|it| text(&it["custom_id"]).into()).collect();
    let is_malformed = |it: &&Value| !fits(&it["label"], 80) || !fits(&it["custom_id"], 100);
    let reference = &json["message_reference"];
    let stickers = items(&json["sticker_ids"]);
    let is_voice = json["flags"].as_u64().is_some_and(|flags| flags & IS_VOICE_MESSAGE != 0);
    first_broken([
        (
            content.trim().is_empty() && body.file.is_none() && stickers.is_empty(),
            "an empty message",
        ),
        (stickers.len() > 3, "more than three stickers"),
        (stickers.iter().any(|id| text(id).parse::<u64>().is_err()), "a malformed sticker id"),
        (content.chars().count() > 2000, "more than 2,000 characters"),
        (text(&json["nonce"]).len() > 25, "a nonce of more than 25 characters"),
        (items(&json["allowed_mentions"]["users"]).len() > 100, "more than 100 people to ping"),
        (rows.len() > 5, "more than five rows"),
        (rows.iter().any(|row| items(&row["components"]).len() > 5), "more than five in a row"),
        (buttons.iter().any(is_malformed), "a malformed button"),
        (HashSet::<&String>::from_iter(&commands).len() < commands.len(), "two equal buttons"),
        (items(&json["attachments"]).len() != body.file.iter().len(), "an undeclared file"),
    ])?;
    Ok(Sent {
        chat,
        text: content.to_owned(),
        bold: BOLD.captures_iter(content).map(|span| span[1].to_owned()).collect(),
        pinged: pinged(json),
        buttons: commands,
        file: body.file.clone().filter(|_| !is_voice),
        voice: is_voice.then(|| read_voice(body)).transpose()?,
        sticker: stickers.first().map(|id| text(id).to_owned()),
        reply_to: text(&reference["message_id"]).parse().ok(),
        is_ephemeral: is_ephemeral(json),
        ..Sent::default()
    })
}

fn read_voice(Body { json, file, upload }: &Body) -> Result<Played, &'static str> {
    let sound = file.as_ref().zip(upload.as_ref());
    let ((name, _), (field, kind, bytes)) = sound.ok_or("a voice message without a file")?;
    let (played, attachment) = (Played::of(name, bytes)?, &json["attachments"][0]);
    let waveform = BASE64_STANDARD.decode(text(&attachment["waveform"])).unwrap_or_default();
    let most_points = ((played.seconds * 10.0).ceil() as usize).min(256);
    let has = |field: &str| !items(&json[field]).is_empty() || json[field].is_object();
    let is_timed = |seconds: f64| (seconds - played.seconds).abs() < 0.01;
    first_broken([
        (!text(&json["content"]).is_empty(), "a voice message with content"),
        (
            ["embeds", "sticker_ids", "components", "poll"].into_iter().any(has),
            "more than a voice message",
        ),
        (*field != format!("files[{}]", text(&attachment["id"])), "an undeclared voice message"),
        (!kind.starts_with("audio/"), "a voice message whose type is not audio"),
        (!attachment["duration_secs"].as_f64().is_some_and(is_timed), "a wrong duration_secs"),
        (!(1..=most_points).contains(&waveform.len()), "a malformed waveform"),
    ])?;
    Ok(played)
}

pub fn is_ephemeral(message: &Value) -> bool {
    message["flags"].as_u64().is_some_and(|flags| flags & 64 != 0)
}

pub fn check_command(command: &Value) -> Result<(), &'static str> {
    let is_described = |it: &Value| {
        let localised = it["description_localizations"].as_object().into_iter().flatten();
        localised.map(|(_, words)| words).chain([&it["description"]]).all(|words| fits(words, 100))
    };
    first_broken([
        (!regex::regex!("^[-_a-z0-9]{1,32}$").is_match(text(&command["name"])), "a command's name"),
        (!is_described(command), "a command's description"),
        (!items(&command["options"]).iter().all(is_described), "an option's description"),
    ])
}

/// Without `allowed_mentions`, everything pings.
fn pinged(message: &Value) -> Vec<String> {
    let allowed = &message["allowed_mentions"];
    let allows = |kind: &str, id: &str| {
        allowed.is_null()
            || items(&allowed["parse"]).contains(&json!(kind))
            || items(&allowed[kind]).contains(&json!(id))
    };
    let pings = MENTIONS.captures_iter(text(&message["content"])).filter(|it| match it.get(1) {
        None => allows("everyone", ""),
        Some(sign) => allows(if sign.as_str() == "&" { "roles" } else { "users" }, &it[2]),
    });
    pings.map(|mention| mention[0].to_owned()).collect()
}

fn fits(words: &Value, limit: usize) -> bool {
    (1..=limit).contains(&text(words).chars().count())
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Result<(), &'static str> {
    rules.into_iter().find(|(is_broken, _)| *is_broken).map_or(Ok(()), |(_, rule)| Err(rule))
}
