//! Tells a story to the mind, and keeps all that it does.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex},
};

pub use chrono::{Duration, Timelike};
use figment::{Figment, providers::Serialized};

pub use betimes::{
    chat::*,
    mind::{
        Event, Request,
        journal::{CallPurpose, Entry, Happening, Hold, Reason},
    },
};
use betimes::{
    config::Config,
    memory::{
        Embedding, Embeddings,
        search::{Found, Query},
    },
    mind::{CallId, Mind, SendId, SendRequest, admin, admin::AdminRequest},
    model::TextKind,
    runtime::{Observer, Outside, Simulation},
    store::Store,
};

pub const ANA: AccountId = AccountId::new(Platform::Telegram, 1);
pub const BO: AccountId = AccountId::new(Platform::Telegram, 2);
pub const CLUB: GroupId = GroupId::new(Platform::Telegram, -7);
/// Never contacted: the story answers in its place.
pub const MODEL: &str = "model.base_url = 'http://127.0.0.1:1/v1'\n";

const USUAL: &str = "
persona.timezone = 'UTC'
access = { people = '*', groups = '*' }
conversation = { debounce_ms = 0, read = false }
safety.ai_reminder_daily = false
memory.extract = false
life.reply_delay = 'none'";

pub const fn person(account: AccountId) -> PersonId {
    PersonId::first_met_on(account)
}

pub const fn dm(account: AccountId) -> Scope {
    Scope::Dm(person(account))
}

/// Day 0 is Monday 1 March 2027, and the clock is UTC.
pub fn day(number: i64, clock: &str) -> Time {
    format!("2027-03-01T{clock}:00Z").parse::<Time>().unwrap() + Duration::days(number)
}

/// The usual settings with `toml` laid over them. Loading the words is slow, so it is done once.
pub fn configs(toml: &str) -> Vec<Arc<Config>> {
    static LOADED: LazyLock<Mutex<HashMap<String, Vec<Arc<Config>>>>> =
        LazyLock::new(Mutex::default);
    let layer = |text| Serialized::defaults(toml::from_str::<toml::Table>(text).unwrap());
    let load = || Config::all(Figment::from(layer(USUAL)).merge(layer(toml)).extract().unwrap());
    let known = LOADED.lock().unwrap().get(toml).cloned();
    let configs = known.unwrap_or_else(|| load().unwrap().into_iter().map(Arc::new).collect());
    LOADED.lock().unwrap().insert(toml.to_owned(), configs.clone());
    configs
}

pub fn config(toml: &str) -> Arc<Config> {
    configs(toml).swap_remove(0)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    pub id: SendId,
    pub at: Time,
    /// The character's name.
    pub by: String,
    pub sent_as: SentAs,
    pub message: Outgoing,
}

/// `None` leaves the call unanswered.
type Model = dyn FnMut(&Request) -> Option<Result<String, ModelFailure>>;
/// `None` leaves the delivery hanging.
type Courier = dyn FnMut(&Sent) -> Option<Delivery>;

pub struct Surroundings {
    pub sent: Vec<Sent>,
    pub journal: Vec<Entry>,
    pub requests: Vec<Request>,
    /// For each request, the name of the character that made it.
    pub askers: Vec<String>,
    pub reactions: Vec<String>,
    speaking: String,
    pub statuses: Vec<String>,
    pub withdrawn: Vec<SendId>,
    pub abandoned: Vec<CallId>,
    pub model: Box<Model>,
    /// What the model calls in place of answering, if it is offered tools.
    pub wants: fn(&Request) -> Vec<ToolCall>,
    /// What the provider counts for each answer.
    pub bill: Option<Bill>,
    pub embedder: fn(&str) -> Option<Vec<f32>>,
    pub reranker: fn(&str) -> Option<f32>,
    /// The texts of each call for embeddings.
    pub embedded: Vec<Vec<String>>,

    pub platform: Box<Courier>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            sent: Vec::new(),
            journal: Vec::new(),
            requests: Vec::new(),
            askers: Vec::new(),
            reactions: Vec::new(),
            speaking: String::new(),
            statuses: Vec::new(),
            withdrawn: Vec::new(),
            abandoned: Vec::new(),
            wants: |_| Vec::new(),
            bill: None,
            embedder: |_| None,
            reranker: |_| None,
            embedded: Vec::new(),
            model: Box::new(|_| Some(Ok("I see.".to_owned()))),
            platform: Box::new(|_| Some(Delivery::Sent)),
        }
    }
}

impl Outside for Surroundings {
    fn turn_of(&mut self, config: &Arc<Config>) {
        self.speaking.clone_from(&config.settings.persona.name);
    }

    fn embed(&mut self, texts: &[String], _: TextKind) -> ModelResult<Embeddings> {
        self.embedded.push(texts.to_vec());
        let embed =
            |text: &String| (self.embedder)(text).map(|values| Embedding::quantise(&values));
        let vectors = texts.iter().map(embed).collect::<Option<_>>();
        Ok(Embeddings::uncounted(vectors.ok_or(ModelFailure::TimedOut)?, texts))
    }

    fn rerank(&mut self, _: &str, texts: &[String]) -> Option<Vec<f32>> {
        texts.iter().map(|text| (self.reranker)(text)).collect()
    }

    fn send(&mut self, now: Time, request: SendRequest) -> Option<Delivery> {
        let sent = Sent {
            id: request.id,
            at: now,
            by: self.speaking.clone(),
            sent_as: request.sent_as,
            message: request.message,
        };
        let outcome = (self.platform)(&sent);
        self.sent.push(sent);
        outcome
    }

    fn ask(&mut self, request: Request) -> Option<Result<Completion, ModelFailure>> {
        let answer = (self.model)(&request);
        let calls = request.prompt.tools.offer.as_ref().map(|_| (self.wants)(&request));
        self.requests.push(request);
        self.askers.push(self.speaking.clone());
        Some(answer?.map(|text| Completion {
            calls: calls.unwrap_or_default(),
            bill: self.bill,
            ..Completion::of(text)
        }))
    }
}

impl Observer for Surroundings {
    fn journal(&mut self, entry: Entry) {
        self.journal.push(entry);
    }

    fn react(&mut self, _: Place, _: MessageId, emoji: String) {
        self.reactions.push(emoji);
    }

    fn show_status(&mut self, text: String) {
        self.statuses.push(text);
    }

    fn withdraw(&mut self, send: SendId) {
        self.withdrawn.push(send);
    }

    fn abandon(&mut self, call: CallId) {
        self.abandoned.push(call);
    }
}

pub struct Story {
    simulation: Simulation<Surroundings>,
    configs: Vec<Arc<Config>>,
    messages: i64,
}

impl std::ops::Deref for Story {
    type Target = Surroundings;

    fn deref(&self) -> &Surroundings {
        &self.simulation.outside
    }
}

impl std::ops::DerefMut for Story {
    fn deref_mut(&mut self) -> &mut Surroundings {
        &mut self.simulation.outside
    }
}

impl Story {
    pub fn new(toml: &str) -> Self {
        Self::seeded(toml, 1, day(0, "09:00"))
    }

    pub fn seeded(toml: &str, seed: u64, start: Time) -> Self {
        Self::over(Store::in_memory(), toml, seed, start)
    }

    pub fn over(store: Store, toml: &str, seed: u64, start: Time) -> Self {
        let (configs, others) = (configs(toml), std::iter::repeat_with(Store::in_memory));
        let minds =
            configs.iter().zip(seed..).map(|(config, seed)| Mind::new(config.clone(), seed));
        let stores = [store].into_iter().chain(others).map(Store::audited);
        let simulation = Simulation::start_cast(minds.zip(stores), start, Surroundings::default());
        Self { simulation: simulation.unwrap(), configs, messages: 0 }
    }

    /// Ana is on UTC, and has said that it may write first.
    pub fn with_ana(mut self) -> Self {
        self.say(ANA, "/timezone UTC");
        self.say(ANA, "/reachout on");
        self
    }

    pub fn now(&self) -> Time {
        self.simulation.now()
    }

    #[track_caller]
    pub fn at(&mut self, time: Time) -> &mut Self {
        assert!(time >= self.now(), "the story is already at {}", self.now());
        self.simulation.run_until(time).unwrap();
        self
    }

    pub fn pass(&mut self, span: &str) -> &mut Self {
        self.at(self.now() + humantime::parse_duration(span).unwrap())
    }

    /// Goes on a minute at a time until something holds.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let limit = self.now() + Duration::days(14);
        while !holds(self) {
            assert!(self.now() < limit, "it never came about");
            self.pass("1m");
        }
        self
    }

    /// The process dies now, and starts again at `time`, which may lie in the past.
    pub fn restart_at(&mut self, time: Time) -> &mut Self {
        let store = std::mem::replace(&mut self.simulation.store, Store::in_memory());
        let outside = std::mem::take(&mut self.simulation.outside);
        let mut stores = std::mem::take(&mut self.simulation.other_stores);
        stores.insert(PersonaId::default(), store);
        let cast = self.configs.iter().map(|it| {
            (Mind::new(it.clone(), 2), stores.remove(&it.cast.me).unwrap_or_else(Store::in_memory))
        });
        self.simulation = Simulation::start_cast(cast, time, outside).unwrap();
        self.at(time)
    }

    /// The clock jumps, either way, under the running process.
    pub fn set_clock(&mut self, time: Time) -> &mut Self {
        self.simulation.set_clock(time).unwrap();
        self.at(time)
    }

    pub fn reconfigure(&mut self, toml: &str) {
        self.configs = configs(toml);
        for config in self.configs.clone() {
            self.handle(Event::Reconfigured(config));
        }
    }

    /// These settings apply from the next restart on.
    pub fn edit_settings(&mut self, toml: &str) -> &mut Self {
        self.configs = configs(toml);
        self
    }

    /// For a character that is a bot of its own.
    pub fn receive_as(&mut self, key: &str, message: Message) {
        let event = Event::Incoming(Incoming::Message(message));
        self.simulation.handle_as(&PersonaId(key.to_owned()), event).unwrap();
    }

    /// Returns all the text that goes out at once.
    pub fn handle(&mut self, event: Event) -> String {
        let before = self.sent.len();
        self.simulation.handle(event).unwrap();
        let lines = self.sent[before..].iter().flat_map(|sent| {
            [Some(&sent.message.text), sent.message.footer.as_ref()].into_iter().flatten().cloned()
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn message(&mut self, from: AccountId, chat: ChatId, text: &str) -> Message {
        self.messages += 1;
        let name =
            [(ANA, "Ana"), (BO, "Bo")].iter().find(|it| it.0 == from).map_or("Cy", |it| it.1);
        let from = Sender { id: from, name: name.to_owned(), language: None };
        let (origin, text) = (Origin::Typed(MessageId(self.messages)), text.to_owned());
        let addressing = if chat.is_dm() || Command::parse(&text).is_some() {
            Addressing::Direct
        } else {
            Addressing::Mention
        };
        Message { addressing, ..Message::new(from, chat.into(), origin, self.now(), text) }
    }

    pub fn receive(&mut self, message: Message) -> String {
        self.handle(Event::Incoming(Incoming::Message(message)))
    }

    pub fn say(&mut self, from: AccountId, text: &str) -> String {
        let message = self.message(from, ChatId::Dm(from), text);
        self.receive(message)
    }

    pub fn say_in_club(&mut self, from: AccountId, text: &str) -> String {
        let message = self.message(from, ChatId::Group(CLUB), text);
        self.receive(message)
    }

    pub fn take_in(&mut self, episodes: admin::Bring) -> admin::Brought {
        self.request(|cx| admin::bring(cx, episodes))
    }

    pub fn request<T>(&mut self, request: impl AdminRequest<T>) -> T {
        self.simulation.request(request).unwrap().unwrap()
    }

    pub fn search(&mut self, query: Query) -> Found {
        let recall = self.request(move |cx| admin::prepare_search(cx, query));
        self.simulation.search(recall).unwrap()
    }

    pub fn keys_about(&self, account: AccountId) -> Vec<String> {
        self.store().keys_about(person(account), &[], "", usize::MAX).unwrap()
    }

    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.simulation.store
    }

    pub fn store(&self) -> &Store {
        &self.simulation.store
    }

    pub fn answers(&mut self, answer: Result<&str, ModelFailure>) {
        let answer = answer.map(str::to_owned);
        self.model = Box::new(move |_| Some(answer.clone()));
    }

    pub fn answer_last_call(&mut self, answer: &str) -> String {
        let call = self.requests.last().unwrap().id;
        self.handle(Event::Answered { call, answer: Ok(Completion::of(answer)) })
    }

    pub fn sent_as(&self, kind: SentAs) -> Vec<Sent> {
        self.sent.iter().filter(|sent| sent.sent_as == kind).cloned().collect()
    }

    pub fn openers(&self) -> Vec<Sent> {
        self.sent_as(SentAs::Opener)
    }

    /// The openers that hold these words.
    pub fn openers_on(&self, words: &str) -> Vec<Sent> {
        self.openers().into_iter().filter(|sent| sent.message.text.contains(words)).collect()
    }

    /// When it held back for this reason, and until when.
    pub fn holds(&self, wanted: Hold) -> Vec<(Time, Option<Time>)> {
        let held = |entry: &Entry| match entry.happening {
            Happening::Held { why, retry_at, .. } if why == wanted => Some((entry.at, retry_at)),
            _ => None,
        };
        self.journal.iter().filter_map(held).collect()
    }

    pub fn calls(&self, wanted: CallPurpose) -> usize {
        let is_wanted = |entry: &&Entry| matches!(entry.happening, Happening::ModelCall { purpose } if purpose == wanted);
        self.journal.iter().filter(is_wanted).count()
    }

    pub fn last_prompt(&self) -> String {
        text_of(self.requests.last().unwrap())
    }

    /// Everything stored, as a backup holds it.
    pub fn stored(&self) -> String {
        let mut bytes = Vec::new();
        for (_, store) in self.simulation.characters() {
            store.export(&mut bytes).unwrap();
        }
        String::from_utf8(bytes).unwrap()
    }
}

pub fn text_of(request: &Request) -> String {
    let turns = request.prompt.turns.iter().map(|turn| turn.text.as_str());
    let results = request.prompt.tools.results.iter().map(|it| it.text.as_str());
    std::iter::once(request.prompt.system.as_str())
        .chain(turns)
        .chain(results)
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, words: &str) {
    assert!(!text.contains(words), "{words:?} in:\n{text}");
}
