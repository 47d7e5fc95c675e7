//! An OpenAI-compatible server that echoes, unless a test has scripted its answer.
//! Readings are kept apart from all other requests, and find nothing unless they are scripted too.
//! So are the captions of photos, which all show a heron.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header::RETRY_AFTER},
    response::{AppendHeaders, IntoResponse},
    routing::{get, post},
};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{
    Troubles,
    server::{Body, Server, items, text},
};
use crate::harness::wait_until;

pub struct Model {
    server: Server,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared(Mutex<Script>);

#[derive(Default)]
struct Script {
    answers: Vec<(String, Answer)>,
    /// In place of the echo. With it, requests are counted and not kept.
    usual: Option<Answer>,
    rule: Option<Rule>,
    requests: Vec<Value>,
    readings: Vec<Value>,
    findings: Vec<(String, Answer)>,
    calls: usize,
    transcripts: VecDeque<Answer>,
    recordings: Vec<Recording>,
    synonyms: &'static [&'static str],
    broken_rules: Vec<&'static str>,
    /// `None` unless it counts tokens.
    counted: Option<Counted>,
}

type Rule = Box<dyn Fn(&Value) -> Option<Answer> + Send>;

/// The tokens of all its answers together. `prompt` includes `cached`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counted {
    pub prompt: u64,
    pub cached: u64,
    pub answer: u64,
    pub embedded: u64,
}

/// A request for a transcription.
#[derive(Clone, Debug)]
pub struct Recording {
    pub model: String,
    pub file_name: String,
    pub sound: String,
}

#[derive(Clone)]
pub struct Answer {
    status: StatusCode,
    body: String,
    retry_after: Option<u32>,
    delay: Duration,
    hold: Option<Hold>,
}

/// Keeps an answer back until the test lets it go.
#[derive(Clone, Default)]
pub struct Hold(CancellationToken);

impl Hold {
    pub fn release(&self) {
        self.0.cancel();
    }
}

impl Answer {
    pub fn text(content: &str) -> Self {
        Self::message(json!({"role": "assistant", "content": content}))
    }

    pub fn message(message: Value) -> Self {
        let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
        Self::raw(200, &json!({"object": "chat.completion", "choices": [choice]}).to_string())
    }

    pub fn transcript(words: &str) -> Self {
        Self::raw(200, &json!({"text": words}).to_string())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(status, &json!({"error": {"message": message, "code": status}}).to_string())
    }

    pub fn raw(status: u16, body: &str) -> Self {
        let status = StatusCode::from_u16(status).unwrap();
        Self { status, body: body.to_owned(), retry_after: None, delay: Duration::ZERO, hold: None }
    }

    /// With these fields of the choice besides.
    pub fn ending(content: &str, mut choice: Value) -> Self {
        choice["message"] = json!({"role": "assistant", "content": content});
        Self::raw(200, &json!({"choices": [choice]}).to_string())
    }

    pub fn retry_after(self, seconds: u32) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn held_by(self, hold: &Hold) -> Self {
        Self { hold: Some(hold.clone()), ..self }
    }
}

impl Model {
    pub fn start() -> Self {
        let model = Self::down();
        model.come_up();
        model
    }

    /// Refuses connections until [`Model::come_up`].
    pub fn down() -> Self {
        Self { server: Server::reserve(), shared: Arc::default() }
    }

    pub fn come_up(&self) {
        let router = Router::new()
            .route("/v1/chat/completions", post(complete))
            .route(
                "/v1/models",
                get(Json(json!({"data": [{"id": "other"}, {"id": "stand-in-2"}]}))),
            )
            .route("/v1/embeddings", post(embed))
            .route("/v1/audio/transcriptions", post(transcribe));
        self.server.serve(router.with_state(self.shared.clone()));
    }

    pub fn answering(words: &str) -> Self {
        let model = Self::start();
        model.shared.script().usual = Some(Answer::text(words));
        model
    }

    /// From now on each answer says how many tokens it took, by a rule that the bot cannot guess.
    pub fn counting(self) -> Self {
        self.shared.script().counted = Some(Counted::default());
        self
    }

    pub fn counted(&self) -> Counted {
        self.shared.script().counted.unwrap()
    }

    pub fn calls(&self) -> usize {
        self.shared.script().calls
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.server.address)
    }

    pub fn troubles(&self) -> &Troubles {
        &self.server.troubles
    }

    /// Its table in the configuration.
    pub fn config(&self) -> String {
        format!("[model]\nbase_url = {:?}\nname = \"stand-in\"\n", self.url())
    }

    /// Each answer goes, in turn, to one request whose unanswered turns hold `words`.
    pub fn on(&self, words: &str, answers: impl IntoIterator<Item = Answer>) {
        let answers = answers.into_iter().map(|answer| (words.to_owned(), answer));
        self.shared.script().answers.extend(answers);
    }

    /// The same as [`Model::on`], for a reading.
    pub fn on_reading(&self, words: &str, answer: Answer) {
        self.shared.script().findings.push((words.to_owned(), answer));
    }

    pub fn readings(&self) -> Vec<Value> {
        self.shared.script().readings.clone()
    }

    /// The rule sees every request for a completion or for embeddings first.
    pub fn rules(&self, rule: impl Fn(&Value) -> Option<Answer> + Send + 'static) {
        self.shared.script().rule = Some(Box::new(rule));
    }

    /// Each answer goes, in turn, to one request for a transcription.
    pub fn on_sound(&self, answers: impl IntoIterator<Item = Answer>) {
        self.shared.script().transcripts.extend(answers);
    }

    /// Texts with any of these words get one embedding, and all other texts another.
    pub fn knows_as_one(&self, synonyms: &'static [&'static str]) {
        self.shared.script().synonyms = synonyms;
    }

    pub fn recordings(&self) -> Vec<Recording> {
        self.shared.script().recordings.clone()
    }

    pub fn requests(&self) -> Vec<Value> {
        self.shared.script().requests.clone()
    }

    /// The requests whose unanswered turns hold `words`.
    pub fn requests_about(&self, words: &str) -> Vec<Value> {
        self.requests().into_iter().filter(|request| unanswered(request).contains(words)).collect()
    }

    #[track_caller]
    pub fn wait_for_request(&self, words: &str) {
        wait_until(&format!("a prompt with {words:?}"), || !self.requests_about(words).is_empty());
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        let broken = &self.shared.script().broken_rules;
        assert!(thread::panicking() || broken.is_empty(), "the model was sent {broken:?}");
    }
}

impl Shared {
    fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Script {
    fn answer(&mut self, request: Value) -> Answer {
        let (asked, fault) = (unanswered(&request), fault_in(&request));
        self.calls += 1;
        let ruled = self.ruled(&request);
        if request["response_format"]["json_schema"]["name"] == "reading" && fault.is_none() {
            self.readings.extend(self.usual.is_none().then_some(request));
            let message = asked.rsplit("New message: ").next().unwrap_or_default();
            let scripted = self.findings.iter().position(|(words, _)| message.contains(words));
            let scripted = || scripted.map(|index| self.findings.remove(index).1);
            return ruled.or_else(scripted).unwrap_or(Answer::text("{}"));
        }
        if words(&request["messages"][0]).starts_with("You describe photos") && fault.is_none() {
            return ruled.unwrap_or(Answer::text("A heron on a jetty."));
        }
        self.requests.extend(self.usual.is_none().then_some(request));
        if let Some(fault) = fault {
            self.broken_rules.push(fault);
            return Answer::error(400, fault);
        }
        let echo = || Answer::text(&format!("You said {}", without_notes(&asked)));
        ruled.or_else(|| self.scripted(&asked)).or_else(|| self.usual.clone()).unwrap_or_else(echo)
    }

    /// The last text's comes first, as the route allows.
    fn embeddings(&mut self, input: &Value) -> Answer {
        let data = items(input).iter().enumerate().rev().map(|(index, said)| {
            let is_known = self.synonyms.iter().any(|word| text(said).contains(word));
            json!({"index": index, "embedding": if is_known { [1.0, 0.0] } else { [0.0, 1.0] }})
        });
        let usual = Answer::raw(200, &json!({"data": Vec::from_iter(data)}).to_string());
        self.scripted(&input.to_string()).unwrap_or(usual)
    }

    fn count(&mut self, request: &Value, answer: Answer) -> Answer {
        let Some(counted) = self.counted.as_mut().filter(|_| answer.status == 200) else {
            return answer;
        };
        let mut body: Value = serde_json::from_str(&answer.body).unwrap();
        let prompt = request.to_string().len() as u64 / 7;
        if request["input"].is_null() {
            let (cached, written) = (prompt / 3, answer.body.len() as u64 / 5);
            (counted.prompt, counted.cached) = (counted.prompt + prompt, counted.cached + cached);
            counted.answer += written;
            body["usage"] = json!({
                "prompt_tokens": prompt, "completion_tokens": written, "total_tokens": prompt + written,
                "prompt_tokens_details": {"cached_tokens": cached},
            });
        } else {
            counted.embedded += prompt;
            body["usage"] = json!({"prompt_tokens": prompt, "total_tokens": prompt});
        }
        Answer { body: body.to_string(), ..answer }
    }

    fn ruled(&self, request: &Value) -> Option<Answer> {
        self.rule.as_ref()?(request)
    }

    fn scripted(&mut self, asked: &str) -> Option<Answer> {
        let index = self.answers.iter().position(|(words, _)| asked.contains(words))?;
        Some(self.answers.remove(index).1)
    }
}

async fn complete(State(shared): State<Arc<Shared>>, body: Body) -> impl IntoResponse {
    let answer = shared.script().answer(body.json.clone());
    let answer = shared.script().count(&body.json, answer);
    give(answer).await
}

async fn embed(State(shared): State<Arc<Shared>>, body: Body) -> impl IntoResponse {
    let ruled = shared.script().ruled(&body.json);
    let answer = ruled.unwrap_or_else(|| shared.script().embeddings(&body.json["input"]));
    let answer = shared.script().count(&body.json, answer);
    give(answer).await
}

async fn transcribe(State(shared): State<Arc<Shared>>, body: Body) -> impl IntoResponse {
    let (model, (file_name, sound)) = (text(&body.json["model"]).to_owned(), body.file.unwrap());
    shared.script().recordings.push(Recording { model, file_name, sound });
    let answer = shared.script().transcripts.pop_front();
    give(answer.unwrap_or_else(|| Answer::error(400, "Invalid file format."))).await
}

async fn give(answer: Answer) -> impl IntoResponse {
    if let Some(Hold(released)) = answer.hold {
        released.cancelled().await;
    }
    // Even a sleep of no time waits for the timer's next millisecond.
    if !answer.delay.is_zero() {
        tokio::time::sleep(answer.delay).await;
    }
    (answer.status, AppendHeaders(answer.retry_after.map(|it| (RETRY_AFTER, it))), answer.body)
}

/// Beside pictures, the words are the first part of the content.
fn words(turn: &Value) -> &str {
    turn["content"].as_str().unwrap_or_else(|| text(&turn["content"][0]["text"]))
}

/// The user's turns since the model last spoke.
fn unanswered(request: &Value) -> String {
    let turns = items(&request["messages"]);
    let start = turns.iter().rposition(|turn| turn["role"] != "user").map_or(0, |last| last + 1);
    turns[start..].iter().map(words).collect::<Vec<_>>().join("\n")
}

/// On one line, and without the instructions that came with it.
fn without_notes(turns: &str) -> String {
    let pieces = turns.split("<note>").map(|it| it.split_once("</note>").map_or(it, |it| it.1));
    String::from_iter(pieces).trim().replace('\n', " ")
}

/// What one real provider or another rejects.
fn fault_in(request: &Value) -> Option<&'static str> {
    let turns = items(&request["messages"]);
    if turns.iter().skip(1).any(|turn| turn["role"] == "system") {
        return Some("a second system message");
    }
    let is_unasked = |pair: &[Value]| {
        pair[1]["role"] == "tool" && pair[1]["tool_call_id"] != pair[0]["tool_calls"][0]["id"]
    };
    if turns.windows(2).any(is_unasked) {
        return Some("a tool's result without its call");
    }
    if turns.iter().any(|turn| words(turn).trim().is_empty() && turn["tool_calls"].is_null()) {
        return Some("an empty turn");
    }
    turns.iter().all(|turn| turn["role"] != "user").then_some("no user turn")
}
