//! The Bot API's methods, with Telegram's limits and its words for breaking them.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{BOT, Shared, Telegram, USERNAME, World, members, user};
use crate::stand_ins::{
    Fault, Platform, Played, Sent, Upload,
    ledger::{Limit, Refusal},
    server::{Body, items, merged, text},
};

pub fn router(shared: Arc<Shared>) -> Router {
    let files = format!("/file/bot{}/files/{{name}}", Telegram::TOKEN);
    Router::new()
        .route("/{token}/{method}", post(call))
        .route(&files, get(download))
        .with_state(shared)
}

async fn download(State(shared): State<Arc<Shared>>, Path(name): Path<String>) -> Response {
    shared.ledger.entries().downloads += 1;
    Upload::serve(&name)
}

async fn call(
    State(shared): State<Arc<Shared>>,
    Path((token, method)): Path<(String, String)>,
    body: Body,
) -> Response {
    if token != format!("bot{}", Telegram::TOKEN) || shared.ledger.entries().is_token_revoked {
        return failure(401, "Unauthorized", json!({}));
    }
    match method.to_lowercase().as_str() {
        "getme" => me(&shared),
        "getwebhookinfo" => {
            let url = if shared.world().has_webhook { "https://hook.example" } else { "" };
            success(json!({"url": url, "has_custom_certificate": false, "pending_update_count": 0}))
        }
        "getupdates" => updates(&shared, &body.json).await,
        "sendmessage" | "senddocument" => send(&shared, body, read).await,
        "sendvoice" => send(&shared, body, read_voice).await,
        "sendsticker" => send(&shared, body, read_sticker).await,
        "getfile" => {
            let id = text(&body.json["file_id"]);
            success(
                json!({"file_id": id, "file_unique_id": "u", "file_path": format!("files/{id}")}),
            )
        }
        "sendchataction" => {
            shared.ledger.entries().typing_in.extend(body.json["chat_id"].as_i64());
            success(json!(true))
        }
        "answercallbackquery" => {
            shared.world().unanswered_presses.retain(|id| body.json["callback_query_id"] != *id);
            success(json!(true))
        }
        "getchatmember" => members::one(&shared, &body.json),
        "getchatadministrators" => members::administrators(&shared),
        "setmessagereaction" => members::react(&shared, &body.json),
        "setmycommands" => set_menu(&shared, items(&body.json["commands"])),
        unknown => bad_request(&shared, &format!("no method {unknown}")),
    }
}

fn me(shared: &Shared) -> Response {
    shared.ledger.entries().has_signed_in = true;
    let traits = json!({
        "first_name": "Wren", "username": USERNAME, "can_join_groups": true,
        "can_read_all_group_messages": !shared.world().is_privacy_mode_on,
    });
    success(merged(user(BOT), traits))
}

async fn updates(shared: &Shared, request: &Value) -> Response {
    if shared.world().has_webhook {
        let words = "Conflict: can't use getUpdates method while webhook is active; \
                     use deleteWebhook to delete the webhook first";
        return failure(409, words, json!({}));
    }
    let is_new = |update: &Value| update["update_id"].as_i64() >= request["offset"].as_i64();
    if !shared.world().ignores_offsets {
        let World { unconfirmed, on_all_confirmed, .. } = &mut *shared.world();
        unconfirmed.drain(..unconfirmed.partition_point(|update| !is_new(update)));
        if let Some(act) = on_all_confirmed.take_if(|_| unconfirmed.is_empty()) {
            act();
        }
    }
    let allowed = items(&request["allowed_updates"]);
    let is_wanted = |update: &&Value| allowed.iter().any(|kind| update.get(text(kind)).is_some());
    // Nothing is copied, since a benchmark counts the stand-in's time as the bot's.
    let next_batch = || {
        let world = shared.world();
        let new = world.unconfirmed.iter().filter(|update| is_new(update)).filter(is_wanted);
        let batch: Vec<&Value> = new.take(100).collect();
        (!batch.is_empty()).then(|| success(batch))
    };
    let some = async {
        loop {
            let news = shared.news.notified();
            if let Some(batch) = next_batch() {
                return batch;
            }
            news.await;
        }
    };
    let patience = Duration::from_secs(request["timeout"].as_u64().unwrap_or(0));
    tokio::time::timeout(patience, some).await.unwrap_or_else(|_| success(json!([])))
}

async fn send(
    shared: &Shared,
    body: Body,
    read: fn(Body) -> Result<Sent, &'static str>,
) -> Response {
    let refusal = shared.world().refuses.iter().find(|it| !body.json[it.0].is_null()).copied();
    if let Some((_, words)) = refusal {
        return failure(400, &format!("Bad Request: {words}"), json!({}));
    }
    let mut sent = match read(body) {
        Ok(sent) => sent,
        Err(rule) => return bad_request(shared, rule),
    };
    if let Some(supergroup) = shared.world().moved_to.filter(|_| sent.chat == Telegram::GROUP) {
        let words = "Bad Request: group chat was upgraded to a supergroup chat";
        return failure(400, words, json!({"parameters": {"migrate_to_chat_id": supergroup}}));
    }
    if sent.chat == Telegram::GROUP && shared.world().is_muted_in_group {
        shared.ledger.entries().attempts.push((sent.chat, sent.text));
        return failure(400, "Bad Request: not enough rights to send text messages", json!({}));
    }
    if let Some(words) = forbidden(shared, &sent) {
        return failure(400, &format!("Bad Request: {words}"), json!({}));
    }
    let fault = match shared.ledger.admit(&sent, &limits(sent.chat)).await {
        Ok(fault) => fault,
        Err(Refusal::Blocked) => {
            return failure(403, "Forbidden: bot was blocked by the user", json!({}));
        }
        Err(Refusal::RateLimited) => {
            let wait = json!({"parameters": {"retry_after": 1}});
            return failure(429, "Too Many Requests: retry after 1", wait);
        }
    };
    let message = shared.message(sent.chat, BOT, json!({"text": sent.text}));
    sent.id = message["message_id"].as_i64().unwrap();
    shared.ledger.entries().sent.push(sent);
    Fault::befall(fault, success(message)).await
}

fn forbidden(shared: &Shared, sent: &Sent) -> Option<&'static str> {
    let entries = shared.ledger.entries();
    match (sent.voice.is_some() && entries.forbids_voice, sent.chat == Telegram::GROUP) {
        (true, false) => Some("VOICE_MESSAGES_FORBIDDEN"),
        (true, true) => Some("not enough rights to send voice notes to the chat"),
        _ => (sent.sticker.is_some() && entries.forbids_stickers)
            .then_some("not enough rights to send stickers to the chat"),
    }
}

fn limits(chat: i64) -> Vec<Limit> {
    let group = Limit { of: format!("group {chat}"), burst: 20.0, per_second: 20.0 / 60.0 };
    let overall = Limit { of: "all".to_owned(), burst: 30.0, per_second: 30.0 };
    let own = Limit { of: format!("chat {chat}"), burst: 3.0, per_second: 1.0 };
    [own, overall].into_iter().chain((chat < 0).then_some(group)).collect()
}

fn addressed(json: &Value) -> Result<Sent, &'static str> {
    Ok(Sent {
        chat: json["chat_id"].as_i64().ok_or("chat_id is empty")?,
        reply_to: json["reply_parameters"]["message_id"].as_i64(),
        topic: json["message_thread_id"].as_i64(),
        ..Sent::default()
    })
}

fn read_voice(Body { json, file, upload }: Body) -> Result<Sent, &'static str> {
    let sound = upload.filter(|(field, ..)| field == "voice").zip(file);
    let ((.., bytes), (name, _)) = sound.ok_or("there is no voice in the request")?;
    let played = Played::of(&name, &bytes)?;
    if json["duration"].as_u64().is_none_or(|it| (it as f64 - played.seconds).abs() >= 1.0) {
        return Err("a duration that is not the voice message's, in whole seconds");
    }
    Ok(Sent { voice: Some(played), ..addressed(&json)? })
}

fn read_sticker(Body { json, .. }: Body) -> Result<Sent, &'static str> {
    let id = match &json["sticker"] {
        Value::String(id) => id.clone(),
        Value::Number(id) => id.to_string(),
        _ => return Err("there is no sticker in the request"),
    };
    Ok(Sent { sticker: Some(id), ..addressed(&json)? })
}

fn read(Body { json, file, .. }: Body) -> Result<Sent, &'static str> {
    let words = text(&json["text"]);
    let units: Vec<u16> = words.encode_utf16().collect();
    let rows = items(&json["reply_markup"]["inline_keyboard"]);
    let buttons = rows.iter().flat_map(items).map(|key| text(&key["callback_data"]).to_owned());
    let mut sent =
        Sent { text: words.to_owned(), buttons: buttons.collect(), file, ..addressed(&json)? };
    let entities = items(&json["entities"]);
    let rules = [
        (words.trim().is_empty() && sent.file.is_none(), "message text is empty"),
        (units.len() > 4096, "message is too long"),
        (entities.len() > 100, "ENTITIES_TOO_LONG"),
        (!json["parse_mode"].is_null(), "this stand-in reads entities, and no parse mode"),
        (sent.buttons.iter().any(|data| !(1..=64).contains(&data.len())), "BUTTON_DATA_INVALID"),
    ];
    if let Some((_, rule)) = rules.into_iter().find(|(is_broken, _)| *is_broken) {
        return Err(rule);
    }

    let mut outside_code = units.clone();
    for entity in entities {
        let number = |field| entity[field].as_u64().and_then(|n| usize::try_from(n).ok());
        let (offset, length) = number("offset").zip(number("length")).ok_or("bad entity")?;
        let covered = units.get(offset..offset + length).ok_or("entity is out of bounds")?;
        let covered = String::from_utf16(covered).map_err(|_| "entity splits a character")?;
        match text(&entity["type"]) {
            "bold" => sent.bold.push(covered),
            "code" | "pre" => outside_code[offset..offset + length].fill(b' '.into()),
            "text_mention" => sent.pinged.push(covered),
            "text_link" if text(&entity["url"]).starts_with("tg://user") => {
                sent.pinged.push(covered)
            }
            _ => {}
        }
    }
    let outside_code = String::from_utf16_lossy(&outside_code);
    let names =
        outside_code.split_whitespace().filter(|word| word.starts_with('@') && *word != "@");
    sent.pinged.extend(names.map(str::to_owned));
    Ok(sent)
}

fn set_menu(shared: &Shared, commands: &[Value]) -> Response {
    let is_described = |it: &Value| (1..=256).contains(&text(&it["description"]).chars().count());
    if !commands.iter().all(is_described) {
        return bad_request(shared, "command description is invalid");
    }
    let is_named = |it: &Value| regex::regex!("^[a-z0-9_]{1,32}$").is_match(text(&it["command"]));
    if commands.len() > 100 || !commands.iter().all(is_named) {
        return bad_request(shared, "BOT_COMMAND_INVALID");
    }
    shared.ledger.entries().menu = commands.iter().map(|it| text(&it["command"]).into()).collect();
    success(json!(true))
}

pub fn success(result: impl Serialize) -> Response {
    #[derive(Serialize)]
    struct Success<T> {
        ok: bool,
        result: T,
    }
    Json(Success { ok: true, result }).into_response()
}

pub fn bad_request(shared: &Shared, rule: &str) -> Response {
    shared.ledger.broke(rule);
    failure(400, &format!("Bad Request: {rule}"), json!({}))
}

pub fn failure(code: u16, description: &str, extra: Value) -> Response {
    let body = merged(json!({"ok": false, "error_code": code, "description": description}), extra);
    (StatusCode::from_u16(code).unwrap(), Json(body)).into_response()
}
