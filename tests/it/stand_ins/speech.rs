//! A server for `/audio/speech`, which says "Hello there" whatever it is given.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::json;

use super::{
    Played, Troubles,
    server::{Body, Server, text},
};

pub struct Speech {
    server: Server,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Script {
    habit: Habit,
    orders: Vec<Order>,
}

/// What a server makes of a request for Opus.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Habit {
    #[default]
    Obeys,
    /// A whole stream for each of three sentences.
    Chains,
    /// It has only MP3.
    Refuses,
    /// It sends another format, though MP3 it does have.
    SendsWav,
    /// It knows no such voice, and quotes the text and the key.
    Complains,
}

#[derive(Clone, Debug)]
pub struct Order {
    pub model: String,
    pub voice: String,
    pub input: String,
    pub format: String,
    pub authorization: Option<String>,
}

impl Speech {
    pub const ROUTE: &str = "/audio/speech post";

    pub fn start(habit: Habit) -> Self {
        let (server, script) = (Server::reserve(), Script { habit, orders: Vec::new() });
        let script = Arc::new(Mutex::new(script));
        server
            .serve(Router::new().route("/v1/audio/speech", post(speak)).with_state(script.clone()));
        Self { server, script }
    }

    /// Its keys in `[model]`.
    pub fn config(&self) -> String {
        format!("speech = \"tts\"\nspeech_url = \"http://{}/v1\"\n", self.server.address)
    }

    pub fn troubles(&self) -> &Troubles {
        &self.server.troubles
    }

    pub fn orders(&self) -> Vec<Order> {
        locked(&self.script).orders.clone()
    }
}

fn locked(script: &Mutex<Script>) -> MutexGuard<'_, Script> {
    script.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn speak(
    State(script): State<Arc<Mutex<Script>>>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let [model, voice, input, format] =
        ["model", "voice", "input", "response_format"].map(|it| text(&body.json[it]).to_owned());
    let authorization = headers.get("authorization").map(|it| it.to_str().unwrap().to_owned());
    let (mut script, order) =
        (locked(&script), Order { model, voice, input, format, authorization });
    script.orders.push(order.clone());
    let refusal =
        |words: String| (StatusCode::UNPROCESSABLE_ENTITY, Json(json!({"detail": words})));
    match (script.habit, &*order.format) {
        (Habit::Complains, _) => {
            let (input, key) = (order.input, order.authorization.unwrap_or_default());
            refusal(format!("No such voice to say {input} for {key}")).into_response()
        }
        (_, "mp3") => Played::mp3_frame().repeat(50).into_response(),
        (Habit::Obeys, _) => Played::HELLO.into_response(),
        (Habit::Chains, _) => Played::HELLO.repeat(3).into_response(),
        (Habit::Refuses, _) => refusal("Input should be 'mp3' or 'wav'".to_owned()).into_response(),
        (Habit::SendsWav, _) => b"RIFF\0\0\0\0WAVEfmt ".into_response(),
    }
}
