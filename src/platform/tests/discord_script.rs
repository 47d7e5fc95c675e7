//! Discord's side of a scripted talk: each connection is the test's to speak over.

use std::sync::Arc;

use axum::{
    Router,
    extract::{
        WebSocketUpgrade,
        ws::{CloseFrame, Message as Frame, WebSocket},
    },
    routing::get,
};
use serde_json::{Value, json};
use tokio::{sync::mpsc, time::timeout};

use super::rig::{Listening, PATIENCE, Script, merged, opening};
use crate::{
    chat::{Bookmark, ChatId, GroupId, MessageId, Platform},
    platform::{Adapter, Opening, discord::Discord},
};

pub const SERVER: GroupId = GroupId::new(Platform::Discord, 50);
pub const OPEN: i64 = 20;
pub const PRIVATE: i64 = 21;
pub const MESSAGE_CONTENT_GRANTED: u64 = 1 << 19;

pub struct Scene {
    pub script: Script,
    pub adapter: Arc<Discord>,
    pub connections: mpsc::UnboundedReceiver<WebSocket>,
}

pub struct Connection {
    socket: WebSocket,
    pub asks_for_content: bool,
}

impl Scene {
    pub async fn new() -> Self {
        let (script, (made, connections)) = (Script::default(), mpsc::unbounded_channel());
        let gateway = async move |upgrade: WebSocketUpgrade| {
            upgrade.on_upgrade(async move |socket| drop(made.send(socket)))
        };
        let settings = script.serve("a.b.c", Router::new().route("/", get(gateway))).await;
        let url = settings.api_url.as_ref().unwrap().as_str().replace("http", "ws");
        script.on("/gateway", json!({"url": url}));
        script.on("/callback", json!({}));
        script.on("/messages", json!([]));
        let scene =
            Self { script, adapter: Arc::new(Discord::new(&settings).unwrap()), connections };
        scene.set_flags(0);
        scene
    }

    pub fn set_flags(&self, flags: u64) {
        self.script.on("/applications/@me", json!({"id": "9", "flags": flags}));
    }

    pub fn listen(&self, opening: Opening) -> Listening {
        Listening::start(self.adapter.clone() as Arc<dyn Adapter>, opening)
    }

    /// The next one, once it has asked for a new session.
    pub async fn connection(&mut self) -> Connection {
        let mut socket = timeout(PATIENCE, self.connections.recv()).await.unwrap().unwrap();
        let hello = json!({"op": 10, "d": {"heartbeat_interval": 600_000}});
        socket.send(Frame::text(hello.to_string())).await.unwrap();
        let identify = socket.recv().await.unwrap().unwrap();
        let identify: Value = serde_json::from_str(identify.to_text().unwrap()).unwrap();
        let asks_for_content = identify["d"]["intents"].as_u64().unwrap() & 1 << 15 != 0;
        Connection { socket, asks_for_content }
    }

    pub async fn session(&mut self, flags: u64) -> Connection {
        let mut connection = self.connection().await;
        connection.ready(flags).await;
        connection.describe(false).await;
        connection
    }
}

impl Connection {
    pub async fn tell(&mut self, name: &str, data: Value) {
        let event = json!({"op": 0, "t": name, "s": 1, "d": data});
        self.socket.send(Frame::text(event.to_string())).await.unwrap();
    }

    pub async fn say(&mut self, message: Value) {
        self.tell("MESSAGE_CREATE", merged(message, json!({"guild_id": "50"}))).await;
    }

    pub async fn ready(&mut self, flags: u64) {
        let ready = json!({
            "v": 10, "user": user(9), "session_id": "s", "resume_gateway_url": "",
            "guilds": [{"id": "50", "unavailable": true}], "application": {"id": "9", "flags": flags},
        });
        self.tell("READY", ready).await;
    }

    /// Role 60 may manage the server, which 31 owns.
    pub async fn describe(&mut self, is_all_private: bool) {
        let roles =
            json!([{"id": "50", "permissions": "66560"}, {"id": "60", "permissions": "32"}]);
        let channels = [channel(OPEN, is_all_private), channel(PRIVATE, true)];
        let server = json!({"id": "50", "owner_id": "31", "roles": roles, "channels": channels});
        self.tell("GUILD_CREATE", server).await;
    }

    pub async fn close_with(&mut self, code: u16) {
        let close = Frame::Close(Some(CloseFrame { code, reason: "".into() }));
        self.socket.send(close).await.unwrap();
    }

    pub async fn until_closed(&mut self) {
        while let Some(Ok(_)) = timeout(PATIENCE, self.socket.recv()).await.unwrap() {}
    }
}

pub fn chat(channel: i64) -> ChatId {
    ChatId::Group(GroupId::new(Platform::Discord, channel))
}

pub fn after_downtime() -> Opening {
    let bookmark =
        Bookmark { within: vec![SERVER], last: Some(id(0)), ..Bookmark::unheard(chat(OPEN)) };
    Opening { bookmarks: vec![bookmark], ..opening() }
}

pub fn channel(id: i64, is_private: bool) -> Value {
    let denial = is_private.then(|| json!({"id": "50", "type": 0, "allow": "0", "deny": "1024"}));
    json!({"id": id.to_string(), "guild_id": "50", "type": 0, "permission_overwrites": Vec::from_iter(denial)})
}

pub fn user(id: i64) -> Value {
    json!({"id": id.to_string(), "username": format!("user{id}"), "bot": id < 10})
}

/// Ids rise with `number`, and are older than any session.
pub fn id(number: i64) -> MessageId {
    MessageId(1000 + number)
}

/// As a history has it.
pub fn message(id: MessageId, channel: i64, content: &str) -> Value {
    json!({"id": id.0.to_string(), "channel_id": channel.to_string(), "author": user(30), "content": content})
}

pub fn interaction(number: i64, channel: i64, permissions: u64, fields: Value) -> Value {
    let member = json!({
        "user": user(30), "roles": [], "deaf": false, "mute": false, "flags": 0,
        "permissions": permissions.to_string(),
    });
    let interaction = json!({
        "id": id(number).0.to_string(), "application_id": "9", "token": "t", "version": 1,
        "guild_id": "50", "channel_id": channel.to_string(), "member": member, "locale": "en-GB",
        "entitlements": [], "attachment_size_limit": 1,
    });
    merged(interaction, fields)
}

pub fn slash(name: &str, argument: &str) -> Value {
    let options = [json!({"name": "text", "type": 3, "value": argument})];
    json!({"type": 2, "data": {"id": "1", "name": name, "type": 1, "options": options}})
}
