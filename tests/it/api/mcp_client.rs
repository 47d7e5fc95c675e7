//! A plain MCP client, over either transport.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use super::Api;
use crate::harness::Bot;

pub const BINARY: &str = env!("CARGO_BIN_EXE_betimes");
pub const HEADERS: &str =
    "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n";

pub enum Client {
    Http(Api),
    Stdio(Child, BufReader<ChildStdout>),
}

impl Client {
    /// Starts `betimes mcp` in the bot's folder.
    pub fn start(bot: &Bot, options: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command.arg("mcp").args(options).env_clear().env("HOME", bot.path(""));
        command.current_dir(bot.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut client = Self::Stdio(process, output);
        let me = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me});
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "betimes");
        client
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let mut answer = String::new();
        match self {
            Self::Http(api) => {
                answer = api.send("POST /mcp", HEADERS, request.to_string().as_bytes()).2
            }
            Self::Stdio(process, output) => {
                writeln!(process.stdin.as_ref().unwrap(), "{request}").unwrap();
                output.read_line(&mut answer).unwrap();
            }
        }
        serde_json::from_str(&answer).expect(&answer)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }

    /// The error is what the model is told.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let answer = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = answer["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("{answer}"));
        match answer["result"]["isError"] == true {
            true => Err(text.to_owned()),
            false => Ok(answer["result"]["structuredContent"].clone()),
        }
    }

    /// Returns its id.
    #[track_caller]
    pub fn add(&mut self, group: &str, text: &str) -> Value {
        self.call("add_episode", json!({"group_id": group, "episode_body": text})).unwrap()["id"]
            .take()
    }

    pub fn find(&mut self, group: &str, query: &str) -> Result<Vec<Value>, String> {
        let found = self.call("search", json!({"group_id": group, "query": query}))?;
        Ok(found["episodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["episode_body"].clone())
            .collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Self::Stdio(process, _) = self {
            // This closes its stdin, which is how a client ends a server.
            let status = process.wait().unwrap();
            assert!(status.success() || std::thread::panicking());
        }
    }
}
