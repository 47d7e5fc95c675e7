//! The HTTP API: channels, messages with their nonces, commands and interactions.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{Path, Query, Request, State},
    http::{HeaderMap, StatusCode, Uri},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{get, patch, post, put},
};
use serde_json::{Value, json};

use super::{
    BOT, Discord, Guild, Shared, channel_of, chat_of, is_in_server, limits, rules, user,
    without_content,
};
use crate::stand_ins::{
    Fault, Platform, Upload,
    ledger::{Limit, Refusal},
    server::{Body, items, text},
};

pub(super) type App = State<Arc<Shared>>;
type Answer = Result<Response, Failure>;

/// The status, and Discord's own code and words.
struct Failure(u16, u32, &'static str);

const UNKNOWN_CHANNEL: Failure = Failure(404, 10003, "Unknown Channel");
const MISSING_ACCESS: Failure = Failure(403, 50001, "Missing Access");

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self(status, code, message) = self;
        let body = match status {
            429 => json!({"message": message, "retry_after": 1.0, "global": false}),
            _ => json!({"message": message, "code": code}),
        };
        (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
    }
}

pub fn router(shared: Arc<Shared>) -> Router<Arc<Shared>> {
    let limit = from_fn_with_state(shared.clone(), limits::enforce);
    let api = Router::new()
        .route("/users/@me", get(async || Json(user(BOT))))
        .route("/users/@me/channels", post(open_dm))
        .route("/oauth2/applications/@me", get(application))
        .route("/applications/9/commands", put(publish))
        .route("/guilds/50/roles", get(async || Json(Guild::roles())))
        .route("/guilds/50/members/{person}", get(member))
        .route("/users/{person}", get(async |Path(person)| Json(user(person))))
        .route("/channels/{channel}/messages/{message}/reactions/{emoji}/@me", put(react))
        .route("/channels/{channel}", get(channel))
        .route("/channels/{channel}/typing", post(typing))
        .route("/channels/{channel}/messages", get(history).post(create_message).layer(limit))
        .route_layer(from_fn_with_state(shared, authorize))
        .route(
            "/gateway",
            get(async |State(it): App| Json(json!({"url": it.world().gateway_url()}))),
        )
        .route("/interactions/{id}/{token}/callback", post(defer))
        .route("/webhooks/9/{token}/messages/@original", patch(edit_original))
        .route("/webhooks/9/{token}", post(follow_up));
    Router::new().route("/attachments/{name}", get(attachment)).nest("/api/v10", api).fallback(
        async |State(shared): App, uri: Uri| {
            shared.ledger.broke(&format!("no route {uri}"));
            Failure(404, 0, "404: Not Found")
        },
    )
}

async fn authorize(State(shared): App, request: Request, next: Next) -> Answer {
    let expected = format!("Bot {}", Discord::TOKEN);
    let is_known = request.headers().get("authorization").is_some_and(|it| *it == expected);
    if !is_known || shared.ledger.entries().is_token_revoked {
        return Err(Failure(401, 0, "401: Unauthorized"));
    }
    Ok(next.run(request).await)
}

async fn application(State(shared): App) -> Json<Value> {
    let flags = shared.world().application_flags();
    Json(json!({"id": BOT.to_string(), "name": "Wren", "flags": flags}))
}

async fn open_dm(State(shared): App, body: Body) -> Json<Value> {
    let person = text(&body.json["recipient_id"]).parse().unwrap();
    let mut world = shared.world();
    world.dms_opened.push(person);
    world.foreign_dms.remove(&person);
    Json(json!({"id": channel_of(person).to_string(), "type": 1, "recipients": [user(person)]}))
}

async fn publish(State(shared): App, body: Body) -> Answer {
    let commands = items(&body.json);
    commands.iter().try_for_each(rules::check_command).map_err(|rule| invalid(&shared, rule))?;
    shared.world().commands = commands.to_vec();
    shared.ledger.entries().menu = commands.iter().map(|it| text(&it["name"]).into()).collect();
    Ok(Json(commands).into_response())
}

async fn member(State(shared): App, Path(person): Path<i64>) -> Json<Value> {
    Json(shared.world().guild.member(person))
}

async fn react(
    State(shared): App,
    Path((channel, id, emoji)): Path<(String, String, String)>,
) -> Answer {
    if emoji == "\u{2764}" || emoji.is_ascii() {
        return Err(invalid(&shared, "an emoji that is not in Discord's own form"));
    }
    let mut world = shared.world();
    if !world.history.iter().any(|it| it["id"] == id && it["channel_id"] == channel) {
        return Err(Failure(404, 10008, "Unknown Message"));
    }
    world.reactions.push((id, emoji));
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn attachment(State(shared): App, Path(name): Path<String>, headers: HeaderMap) -> Response {
    if headers.contains_key("authorization") {
        shared.ledger.broke("the token was sent to the file server");
    }
    shared.ledger.entries().downloads += 1;
    if name == "message.txt" { Discord::PASTE.into_response() } else { Upload::serve(&name) }
}

async fn channel(State(shared): App, Path(id): Path<i64>) -> Json<Value> {
    shared.world().channel_look_ups += 1;
    if let Some(person) = chat_of(id).filter(|chat| !is_in_server(*chat)) {
        return Json(json!({"id": id.to_string(), "type": 1, "recipients": [user(person)]}));
    }
    Json(shared.world().guild.channel(id))
}

async fn typing(State(shared): App, Path(channel): Path<i64>) -> StatusCode {
    shared.ledger.entries().typing_in.extend(chat_of(channel));
    StatusCode::NO_CONTENT
}

/// The messages that come next after `after`, or else the latest. The newest is always first.
async fn history(
    State(shared): App,
    Path(channel): Path<String>,
    Query(query): Query<HashMap<String, usize>>,
) -> Answer {
    if query["limit"] > 100 {
        return Err(invalid(&shared, "a page of more than 100 messages"));
    }
    let chat = chat_in(&shared, channel.parse().unwrap())?;
    let mut world = shared.world();
    world.histories_asked.push(chat);
    match world.failing_histories.get(&chat) {
        Some(403) => return Err(MISSING_ACCESS),
        Some(&status) => return Err(Failure(status, 0, "Server Error")),
        None => {}
    }
    let (after, before) = (query.get("after").copied(), query.get("before").copied());
    let ids = after.map_or(0, |after| after + 1)..before.unwrap_or(usize::MAX);
    let is_wanted = |message: &&Value| {
        message["channel_id"] == channel && ids.contains(&text(&message["id"]).parse().unwrap())
    };
    let mut page: Vec<_> = world.history.iter().filter(is_wanted).collect();
    if after.is_some() {
        page.truncate(query["limit"]);
    }
    page.reverse();
    page.truncate(query["limit"]);
    // Here the application's switch counts, and not what a session has asked for.
    let shown =
        |it: &Value| if world.grants_message_content { it.clone() } else { without_content(it) };
    Ok(Json(Vec::from_iter(page.into_iter().map(shown))).into_response())
}

async fn create_message(State(shared): App, Path(channel): Path<i64>, body: Body) -> Answer {
    let chat = chat_in(&shared, channel)?;
    let mut sent = rules::read_message(chat, &body).map_err(|rule| invalid(&shared, rule))?;
    if sent.reply_to.is_some() && shared.world().forbids_replies {
        return Err(Failure(400, 160_002, "Cannot reply without permission to read history"));
    }
    if sent.voice.is_some() && shared.ledger.entries().forbids_voice {
        return Err(match is_in_server(chat) {
            true => Failure(403, 50013, "Missing Permissions"),
            false => Failure(400, 50173, "Cannot send voice messages in this channel"),
        });
    }
    if sent.sticker.is_some() && shared.ledger.entries().forbids_stickers {
        return Err(Failure(400, 50081, "Cannot use this sticker"));
    }
    let limits = [
        Limit { of: format!("channel {channel}"), burst: 5.0, per_second: 1.0 },
        Limit { of: "all".to_owned(), burst: 50.0, per_second: 50.0 },
    ];
    let fault = shared.ledger.admit(&sent, &limits).await.map_err(|refusal| match refusal {
        Refusal::Blocked => Failure(403, 50007, "Cannot send messages to this user"),
        Refusal::RateLimited => Failure(429, 0, "You are being rate limited."),
    })?;
    let nonce = body.json["nonce"].as_str().filter(|_| body.json["enforce_nonce"] == true);
    let message = {
        let mut world = shared.world();
        nonce.and_then(|nonce| world.nonces.get(nonce).cloned()).unwrap_or_else(|| {
            let message = world.post(chat, BOT, json!({"content": sent.text}));
            world.nonces.extend(nonce.map(|nonce| (nonce.to_owned(), message.clone())));
            sent.id = text(&message["id"]).parse().unwrap();
            shared.ledger.entries().sent.push(sent);
            message
        })
    };
    let confirmation = shared.world().confirmation.map_or(message.to_string(), str::to_owned);
    let answer = ([("content-type", "application/json")], confirmation).into_response();
    Ok(Fault::befall(fault, answer).await)
}

async fn defer(State(shared): App, Path((_, token)): Path<(i64, String)>, body: Body) -> Answer {
    let mut world = shared.world();
    let interaction = world.interactions.get_mut(&token).unwrap();
    if interaction.began.elapsed() > Duration::from_secs(3) {
        shared.ledger.broke("an interaction waited more than 3 s");
        return Err(Failure(404, 10062, "Unknown interaction"));
    }
    if body.json["type"] != 5 || interaction.is_ephemeral.is_some() {
        return Err(invalid(&shared, "an interaction must be deferred, and once"));
    }
    interaction.is_ephemeral = Some(rules::is_ephemeral(&body.json["data"]));
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn edit_original(State(shared): App, Path(token): Path<String>, body: Body) -> Answer {
    let (chat, is_ephemeral) = deferred(&shared, &token)?;
    let mut sent = rules::read_message(chat, &body).map_err(|rule| invalid(&shared, rule))?;
    let mut world = shared.world();
    let (message, id) = (world.message(chat, BOT, json!({"content": sent.text})), world.next_id());
    sent.id = *world.interactions.get_mut(&token).unwrap().original.get_or_insert(id);
    sent.is_ephemeral = is_ephemeral;
    let mut entries = shared.ledger.entries();
    entries.sent.retain(|earlier| earlier.id != sent.id);
    entries.sent.push(sent);
    Ok(Json(message).into_response())
}

async fn follow_up(State(shared): App, Path(token): Path<String>, body: Body) -> Answer {
    let (chat, _) = deferred(&shared, &token)?;
    let mut sent = rules::read_message(chat, &body).map_err(|rule| invalid(&shared, rule))?;
    let message = shared.world().message(chat, BOT, json!({"content": sent.text}));
    sent.id = text(&message["id"]).parse().unwrap();
    shared.ledger.entries().sent.push(sent);
    Ok(Json(message).into_response())
}

fn chat_in(shared: &Shared, channel: i64) -> Result<i64, Failure> {
    let chat = chat_of(channel).ok_or(UNKNOWN_CHANNEL)?;
    let is_shut_out = chat == Discord::GROUP_DM || shared.world().foreign_dms.contains(&chat);
    if is_shut_out { Err(MISSING_ACCESS) } else { Ok(chat) }
}

/// The interaction's chat, and whether its first answer is ephemeral.
fn deferred(shared: &Shared, token: &str) -> Result<(i64, bool), Failure> {
    let world = shared.world();
    if world.expires_tokens {
        return Err(Failure(401, 50027, "Invalid Webhook Token"));
    }
    let interaction = &world.interactions[token];
    let is_ephemeral =
        interaction.is_ephemeral.ok_or_else(|| invalid(shared, "an early answer"))?;
    Ok((interaction.chat, is_ephemeral))
}

fn invalid(shared: &Shared, rule: &str) -> Failure {
    shared.ledger.broke(rule);
    Failure(400, 50035, "Invalid Form Body")
}
