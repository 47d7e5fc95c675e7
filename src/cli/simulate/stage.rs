//! What a scenario has in place of platforms: it makes the model calls, and prints what happens.

use std::{
    io::{self, BufWriter, Stdout, Write},
    sync::Arc,
};

use anyhow::Result;
use serde::Serialize;
use tracing::warn;

use super::Options;
use crate::{
    chat::{
        Bill, ChatId, Delivery, MemberId, ModelFailure, ModelResult, PersonId, PersonaId, SentAs,
        Time, Zone,
    },
    cli::{
        scenario::{Line, Names},
        threads, timeline,
    },
    config::Config,
    memory::Embeddings,
    mind::{
        Request, SendRequest,
        journal::{Entry, Happening},
    },
    model::TextKind,
    platform::terminal::printable,
    runtime::{self, CastModels, Observer, Outside},
};

pub struct Stage {
    out: BufWriter<Stdout>,
    /// The first failure to print, which ends the run at its next line.
    failed: Option<io::Error>,
    json: bool,
    briefs: bool,
    names: Names,
    /// The character whose turn it is.
    speaker: Arc<Config>,
    zone: Zone,
    models: CastModels,
    pub threads: tokio::runtime::Runtime,
    max_calls: u32,
    /// These take over once the calls are spent.
    without_model: Vec<Arc<Config>>,
    calls: u32,
    openers: u32,
    /// What the providers have counted.
    bill: Bill,
}

#[derive(Serialize)]
struct JsonEntry<'a> {
    at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    persona: Option<&'a str>,
    #[serde(flatten)]
    happening: &'a Happening,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chat: Option<&'a str>,
}

impl Outside for Stage {
    fn turn_of(&mut self, config: &Arc<Config>) {
        self.speaker = config.clone();
    }

    fn send(&mut self, _: Time, _: SendRequest) -> Option<Delivery> {
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        let allowed = self.count_call();
        let models = self.models.of(&self.speaker.cast.me);
        let call = runtime::call_model(&models, &request, None, &|_| ());
        let answer = allowed.and_then(|()| self.threads.block_on(call));
        let counted = answer.as_ref().map_or_else(ModelFailure::bill, |it| it.bill);
        self.bill = self.bill + counted.unwrap_or_default();
        Some(answer)
    }

    fn embed(&mut self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings> {
        self.count_call()?;
        let answer =
            self.threads.block_on(self.models.of(&self.speaker.cast.me).embed(texts, kind));
        answer.inspect(|it| self.bill = self.bill + it.bill)
    }

    fn rerank(&mut self, query: &str, texts: &[String]) -> Option<Vec<f32>> {
        self.threads.block_on(self.models.of(&self.speaker.cast.me).rerank(query, texts))
    }

    fn new_configs(&mut self) -> Vec<Arc<Config>> {
        if self.calls < self.max_calls || self.without_model.is_empty() {
            return Vec::new();
        }
        warn!("--max-calls is reached; the rest is played without a model");
        std::mem::take(&mut self.without_model)
    }
}

impl Observer for Stage {
    fn journal(&mut self, entry: Entry) {
        let is_opener = matches!(entry.happening, Happening::Sent { sent_as: SentAs::Opener, .. });
        self.openers += u32::from(is_opener);
        if let Err(error) = self.show_entry(&entry) {
            self.failed.get_or_insert(error);
        }
    }
}

impl Stage {
    pub fn new(
        options: &Options,
        names: Names,
        configs: &[Arc<Config>],
        without_model: Vec<Arc<Config>>,
    ) -> Result<Self> {
        Ok(Self {
            out: BufWriter::new(io::stdout()),
            failed: None,
            json: options.json,
            briefs: options.briefs,
            names,
            speaker: configs[0].clone(),
            zone: Zone::Named(configs[0].settings.persona.timezone),
            models: CastModels::new(configs.iter().map(|it| &**it))?,
            threads: threads::start()?,
            max_calls: options.max_calls,
            without_model,
            calls: 0,
            openers: 0,
            bill: Bill::default(),
        })
    }

    fn count_call(&mut self) -> ModelResult<()> {
        if self.calls >= self.max_calls || self.failed.is_some() {
            return Err(ModelFailure::Refused("the run may make no more calls".to_owned()));
        }
        self.calls += 1;
        self.failed = self.out.flush().err();
        Ok(())
    }

    fn group(&self, chat: ChatId) -> Option<&str> {
        match chat {
            ChatId::Group(group) | ChatId::Server(group) => Some(self.names.name(group.number)),
            ChatId::Dm(_) => None,
        }
    }

    fn whom(&self, member: MemberId) -> String {
        let name = self.names.name(member.account().number);
        self.group(member.chat).map_or(name.to_owned(), |group| format!("{name} in {group}"))
    }

    pub fn show_line(&mut self, Line { message, bot }: &Line) -> io::Result<()> {
        self.failed.take().map_or(Ok(()), Err)?;
        if self.json {
            return Ok(());
        }
        let who = self.whom(MemberId {
            person: PersonId::first_met_on(message.from.id),
            chat: message.place.chat,
        });
        let bot = self.speaker.cast.get(bot).filter(|it| it.id != PersonaId::default());
        let to = bot.map(|it| format!(", to {}", it.name)).unwrap_or_default();
        self.print(message.sent_at, &format!("{who}{to}: {}", timeline::indented(&message.text)))
    }

    fn show_entry(&mut self, Entry { at, member, happening, .. }: &Entry) -> io::Result<()> {
        if matches!(happening, Happening::Brief(_)) && !self.briefs {
            return Ok(());
        }
        let speaker = Some(&self.speaker).filter(|it| it.cast.characters.len() > 1);
        if !self.json {
            let by =
                speaker.map(|it| format!("[{}] ", it.settings.persona.name)).unwrap_or_default();
            let whom = member.map(|member| self.whom(member)).unwrap_or_default();
            return self.print(*at, &(by + &timeline::describe(happening, &whom, self.zone)));
        }
        let to = member.map(|member| self.names.name(member.account().number));
        let entry = JsonEntry {
            at: *at,
            persona: speaker.map(|it| it.key_or_name()),
            happening,
            to,
            chat: member.and_then(|member| self.group(member.chat)),
        };
        let line = serde_json::to_string(&entry)?;
        writeln!(self.out, "{line}")
    }

    fn print(&mut self, at: Time, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}  {}", timeline::stamp(self.zone, at), printable(text))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.failed.take().map_or(Ok(()), Err)?;
        if !self.json {
            let Self { openers, calls, zone, .. } = self;
            writeln!(self.out, "\nOpeners: {openers}. Model calls: {calls}. Times are in {zone}.")?;
            if let bill @ Bill { tokens: 1.., cached, output, cost, .. } = self.bill {
                let cost = self.speaker.settings.model.price.map(|_| format!(" Cost: {cost}."));
                let (input, cost) = (bill.input(), cost.unwrap_or_default());
                writeln!(self.out, "Tokens: {input} in, {cached} cached, {output} out.{cost}")?;
            }
        }
        self.out.flush()
    }
}
