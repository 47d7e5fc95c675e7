//! The memory as another agent uses it.

mod mcp;
mod mcp_client;
mod openapi;
mod routes;
mod tokens;

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::{
    harness::{Bot, wait_for, wait_until},
    stand_ins::{Answer, Model},
};

const TOKEN: &str = "the-token-of-this-test";
pub const WEB: &str = "[web]\ntoken = 'the-token-of-this-test'\n";

pub struct Api {
    address: String,
    token: String,
}

impl Api {
    /// Starts the bot, or starts it again.
    pub fn start(bot: &mut Bot) -> Self {
        let earlier = bot.log().len();
        bot.start();
        let address = wait_for("the port in the log", || {
            let log = bot.log();
            Some(log[earlier..].split_once("listening on http://")?.1.split_once('\n')?.0.into())
        });
        Self { address, token: TOKEN.to_owned() }
    }

    /// With the token that [`token`] gave this name.
    fn of(&self, name: &str) -> Self {
        Self { address: self.address.clone(), token: format!("the-token-that-is-for-{name}") }
    }

    /// `request` is a method and a path. Returns the status, the head and the body.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> (u16, String, String) {
        let Self { address, token } = self;
        // As behind a proxy, which passes on a name that the bot has never heard of.
        let head = format!(
            "{request} HTTP/1.1\r\nHost: memory.example\r\nAuthorization: Bearer {token}\r\n\
             {headers}Connection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
        // A refusal may close the connection before all of the body is sent.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    /// Every answer must be JSON.
    pub fn ask(&self, request: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        let (status, head, body) = self.send(request, "", body.as_ref());
        (status, serde_json::from_str(&body).expect(&head))
    }

    #[track_caller]
    fn get(&self, route: &str) -> Value {
        let (status, answer) = self.ask(&format!("GET /v1/{route}"), "");
        assert_eq!(status, 200, "{answer}");
        answer
    }

    #[track_caller]
    pub fn post(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.ask(&format!("POST /v1/{route}"), body.to_string());
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// On a day of January 2024. Returns the episode's path.
    fn add(&self, group: &str, day: u8, text: &str) -> String {
        let at = format!("2024-01-{day:02}");
        let added =
            self.post("episodes", json!({"group_id": group, "episode_body": text, "at": at}));
        format!("/v1/episodes/{}", added["id"].as_str().unwrap())
    }

    fn search(&self, search: Value) -> Vec<Value> {
        let found = self.post("search", search);
        found["episodes"].as_array().unwrap().iter().map(|it| it["episode_body"].clone()).collect()
    }

    pub fn find(&self, group: &str, query: &str) -> Vec<Value> {
        self.search(json!({"group_id": group, "query": query}))
    }
}

fn serve(more: &str) -> (Bot, Api) {
    let mut bot = Bot::new(&format!("{WEB}{more}"));
    let api = Api::start(&mut bot);
    (bot, api)
}

/// The table of a limited token. `more` goes on from its end.
fn token(name: &str, more: &str) -> String {
    format!("[web.tokens.{name}]\ntoken = 'the-token-that-is-for-{name}'\n{more}\n")
}

/// In the scope `g`: a home that has ended, the next one, and a decision that has stalled.
fn with_a_past(more: &str) -> (Bot, Api, Model) {
    let model = Model::start();
    let home = |town| {
        let sentence = format!("They live in {town}.");
        json!({"line": 1, "subject": "I", "relation": "lives_in", "object": town, "sentence": sentence})
    };
    let weeks_ago = (Utc::now() - TimeDelta::days(40)).to_rfc3339();
    let decision = json!({"line": 1, "kind": "decision", "text": "sell the piano"});
    let (bot, api) = serve(&format!("{more}[memory]\nlull = '1s'\n{}", model.config()));
    for (text, at, found, route, word) in [
        ("I moved to Lisbon", "2024-01-05", json!({"facts": [home("Lisbon")]}), "facts", "Lisbon"),
        ("Porto is my home now", "2024-01-20", json!({"facts": [home("Porto")]}), "facts", "Porto"),
        (
            "I have decided to sell the piano",
            &weeks_ago,
            json!({"loops": [decision]}),
            "loops",
            "piano",
        ),
    ] {
        model.on(text, [Answer::text(&found.to_string())]);
        api.post("episodes", json!({"group_id": "g", "episode_body": text, "at": at}));
        wait_until(word, || api.get(&format!("{route}?group_id=g")).to_string().contains(word));
    }
    (bot, api, model)
}
