//! What the chat has in place of a platform and a queue of calls.

use std::path::PathBuf;

use anyhow::Result;
use tokio::runtime::Runtime;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    chat::{Delivery, ModelResult, Time, Zone},
    cli::timeline,
    config::{Config, host_zone},
    memory::Embedding,
    mind::{
        CallId, Request, SendRequest,
        journal::{Entry, Happening},
    },
    model::{Models, TextKind},
    platform::terminal::Terminal,
    runtime::{self, Observer, Outside},
};

pub struct Screen {
    pub terminal: Terminal,
    pub name: String,
    pub zone: Zone,
    folder: PathBuf,
    pub models: Models,
    /// The calls that are yet to be made.
    pub waiting: Vec<Request>,
    /// Loads the built-in model while they type their first line.
    pub warming_up: Option<AbortOnDropHandle<()>>,
    pub threads: Runtime,
    /// Everything is shown, with its time, and each call is made at its moment.
    pub skipping: bool,
    briefs: bool,
}

impl Screen {
    pub fn open(config: &Config, threads: Runtime, folder: PathBuf, briefs: bool) -> Result<Self> {
        let settings = &config.settings;
        let (models, reading) =
            (Models::new(settings)?, config.reading.prompt("hi".to_owned(), None));
        let writer = models
            .built_in
            .clone()
            .filter(|_| settings.built_in_writer().is_some() && settings.conversation.read);
        let warming_up = writer.map(|model| {
            AbortOnDropHandle::new(
                threads.spawn(async move { drop(model.ask(&reading, Vec::new(), &|_| ()).await) }),
            )
        });
        Ok(Self {
            terminal: Terminal::open()?,
            name: settings.persona.name.clone(),
            zone: Zone::Named(host_zone()),
            folder,
            models,
            waiting: Vec::new(),
            warming_up,
            threads,
            skipping: false,
            briefs,
        })
    }
}

impl Outside for Screen {
    fn send(&mut self, now: Time, request: SendRequest) -> Option<Delivery> {
        let speaker = match self.skipping {
            true => format!("{}  {}", timeline::stamp(self.zone, now), self.name),
            false => self.name.clone(),
        };
        self.terminal.show(&speaker, &request.message, &self.folder);
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        if !self.skipping {
            self.waiting.push(request);
            return None;
        }
        Some(self.threads.block_on(runtime::call_model(&self.models, &request, None, &|_| ())))
    }

    fn embed(&mut self, texts: &[String], kind: TextKind) -> ModelResult<Vec<Embedding>> {
        self.warming_up = None;
        self.threads.block_on(self.models.embed(texts, kind))
    }

    fn rerank(&mut self, query: &str, texts: &[String]) -> Option<Vec<f32>> {
        self.threads.block_on(self.models.rerank(query, texts))
    }
}

impl Observer for Screen {
    fn abandon(&mut self, call: CallId) {
        self.waiting.retain(|it| it.id != call);
    }

    fn journal(&mut self, Entry { at, happening, .. }: Entry) {
        let shown = match happening {
            Happening::Sent { .. } | Happening::ModelCall { .. } => false,
            Happening::Brief(_) | Happening::Collected { .. } | Happening::Act { .. } => {
                self.briefs
            }
            _ => self.skipping,
        };
        if shown {
            let line = timeline::describe(&happening, "you", self.zone);
            self.terminal.print(&format!("{}  {line}", timeline::stamp(self.zone, at)));
        }
    }
}
