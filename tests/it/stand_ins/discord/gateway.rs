//! The gateway: one session at a time, which replays what a resuming client has missed.

use std::sync::Arc;

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket},
    },
    response::Response,
};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, WeakUnboundedSender, unbounded_channel};

use super::{BOT, Discord, Shared, user};
use crate::stand_ins::{Platform, server::text};

const MESSAGE_CONTENT: u64 = 1 << 15;

#[derive(Default)]
pub struct Gateway {
    /// In place of Discord's 41 s.
    pub heartbeat_ms: Option<u64>,
    pub sessions_begun: usize,
    pub resumes: usize,
    /// The bot's custom status.
    pub status: String,
    session: Option<Session>,
    /// The latest connection, which ends when this is dropped.
    link: Option<UnboundedSender<Message>>,
    /// The connection has signed in, and has not gone silent.
    is_live: bool,
    is_silent: bool,
}

struct Session {
    id: String,
    intents: u64,
    events: Vec<Value>,
}

impl Gateway {
    /// Cuts the connection without a word.
    pub fn drop_connection(&mut self) {
        (self.link, self.is_live) = (None, false);
    }

    /// Keeps the connection open, but sends nothing more over it.
    pub fn go_silent(&mut self) {
        (self.is_silent, self.is_live) = (true, false);
    }

    /// Cuts the connection, and refuses to resume.
    pub fn forget_session(&mut self) {
        self.drop_connection();
        self.session = None;
    }

    pub fn close_with(&mut self, code: u16) {
        if let Some(link) = &self.link {
            let _ = link.send(Message::Close(Some(CloseFrame { code, reason: "".into() })));
        }
        self.drop_connection();
    }

    pub fn send_garbage(&self) {
        for frame in [Message::binary(vec![0xff, 0]), Message::text("[7]"), Message::text("<html>")]
        {
            let _ = self.link.as_ref().unwrap().send(frame);
        }
    }

    pub fn has_session(&self) -> bool {
        self.session.is_some()
    }

    pub fn dispatch(&mut self, name: &str, data: Value) {
        let Some(session) = &mut self.session else { return };
        let event = json!({"op": 0, "t": name, "s": session.events.len() + 1, "d": data});
        session.events.push(event.clone());
        if self.is_live {
            self.send(&event);
        }
    }

    /// Whether the session has asked for the Message Content intent.
    pub fn may_read_all(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.intents & MESSAGE_CONTENT != 0)
    }

    fn send(&self, frame: &Value) {
        if let Some(link) = &self.link {
            let _ = link.send(Message::text(frame.to_string()));
        }
    }

    fn greet(&mut self, link: UnboundedSender<Message>) {
        (self.link, self.is_live, self.is_silent) = (Some(link), false, false);
        let interval = self.heartbeat_ms.unwrap_or(41_250);
        self.send(&json!({"op": 10, "s": null, "t": null, "d": {"heartbeat_interval": interval}}));
    }

    fn identify(&mut self, data: &Value, url: &str) {
        self.sessions_begun += 1;
        let id = format!("session-{}", self.sessions_begun);
        let ready = json!({
            "v": 10, "user": user(BOT), "guilds": [], "session_id": id, "resume_gateway_url": url,
            "application": {"id": BOT.to_string(), "flags": 0},
        });
        let intents = data["intents"].as_u64().unwrap();
        (self.session, self.is_live) = (Some(Session { id, intents, events: Vec::new() }), true);
        self.show(&data["presence"]);
        self.dispatch("READY", ready);
        self.dispatch("GUILD_CREATE", json!({"id": Discord::SERVER.to_string()}));
    }

    fn resume(&mut self, data: &Value) {
        let Some(session) = self.session.as_ref().filter(|it| data["session_id"] == it.id) else {
            return self.send(&json!({"op": 9, "d": false}));
        };
        let missed =
            session.events.iter().filter(|event| event["s"].as_u64() > data["seq"].as_u64());
        missed.for_each(|event| self.send(event));
        (self.resumes, self.is_live) = (self.resumes + 1, true);
        self.dispatch("RESUMED", json!({}));
    }

    fn show(&mut self, presence: &Value) {
        self.status = text(&presence["activities"][0]["state"]).to_owned();
    }
}

pub(super) async fn upgrade(
    State(shared): State<Arc<Shared>>,
    socket: WebSocketUpgrade,
) -> Response {
    socket.on_upgrade(|socket| converse(shared, socket))
}

async fn converse(shared: Arc<Shared>, mut socket: WebSocket) {
    let (link, mut outgoing) = unbounded_channel();
    let this_link = link.downgrade();
    shared.world().gateway.greet(link);
    loop {
        tokio::select! {
            frame = outgoing.recv() => match frame {
                Some(frame) => drop(socket.send(frame).await),
                None => return,
            },
            frame = socket.recv() => match frame {
                Some(Ok(frame)) => hear(&shared, &this_link, frame),
                _ => return,
            },
        }
    }
}

fn hear(shared: &Shared, link: &WeakUnboundedSender<Message>, frame: Message) {
    let is_token_revoked = shared.ledger.entries().is_token_revoked;
    let mut world = shared.world();
    let grants_message_content = world.grants_message_content;
    let url = world.gateway_url();
    let gateway = &mut world.gateway;
    if link.strong_count() == 0 || gateway.is_silent {
        return;
    }
    let frame: Value = match frame {
        Message::Text(frame) => serde_json::from_str(&frame).unwrap(),
        Message::Close(Some(CloseFrame { code: 1000 | 1001, .. })) => {
            return gateway.forget_session();
        }
        _ => return,
    };
    let data = &frame["d"];
    let wants_content = data["intents"].as_u64().is_some_and(|bits| bits & MESSAGE_CONTENT != 0);
    match frame["op"].as_u64() {
        Some(1) => gateway.send(&json!({"op": 11})),
        Some(2 | 6) if is_token_revoked || data["token"] != Discord::TOKEN => {
            gateway.close_with(4004)
        }
        Some(2) if wants_content && !grants_message_content => gateway.close_with(4014),
        Some(2) => {
            gateway.identify(data, &url);
            shared.ledger.entries().has_signed_in = true;
        }
        Some(3) if gateway.is_live => gateway.show(data),
        Some(6) => gateway.resume(data),
        _ => shared.ledger.broke(&format!("the gateway did not expect op {}", frame["op"])),
    }
}
