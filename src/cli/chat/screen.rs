//! What the chat has in place of a platform and a queue of calls.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use tokio::runtime::Runtime;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    chat::{Delivery, ModelResult, PersonaId, Time, Zone},
    cli::timeline,
    config::{Config, host_zone},
    memory::Embeddings,
    mind::{
        CallId, Request, SendRequest,
        journal::{Entry, Happening},
    },
    model::TextKind,
    platform::terminal::Terminal,
    runtime::{self, CastModels, Observer, Outside, Services},
};

pub struct Screen {
    pub terminal: Terminal,
    /// The character whose turn it is.
    pub speaker: Arc<Config>,
    pub zone: Zone,
    folder: PathBuf,
    pub models: CastModels,
    /// The calls that are yet to be made.
    pub waiting: Vec<(PersonaId, Request)>,
    /// Loads the built-in model while they type their first line.
    pub warming_up: Option<AbortOnDropHandle<()>>,
    pub threads: Runtime,
    /// Everything is shown, with its time, and each call is made at its moment.
    pub skipping: bool,
    briefs: bool,
}

impl Screen {
    pub fn open(
        configs: &[Arc<Config>],
        threads: Runtime,
        folder: PathBuf,
        briefs: bool,
    ) -> Result<Self> {
        let (speaker, models) =
            (configs[0].clone(), CastModels::new(configs.iter().map(|it| &**it))?);
        let (settings, reading) =
            (&speaker.settings, speaker.reading.prompt("hi".to_owned(), None));
        let writer = models
            .of(&speaker.cast.me)
            .models
            .built_in
            .filter(|_| settings.built_in_writer().is_some() && settings.conversation.read);
        let warming_up = writer.map(|model| {
            AbortOnDropHandle::new(
                threads.spawn(async move { drop(model.ask(&reading, Vec::new(), &|_| ()).await) }),
            )
        });
        Ok(Self {
            terminal: Terminal::open()?,
            speaker,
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

    fn own_models(&self) -> Services {
        self.models.of(&self.speaker.cast.me)
    }
}

impl Outside for Screen {
    fn turn_of(&mut self, config: &Arc<Config>) {
        self.speaker = config.clone();
    }

    fn send(&mut self, now: Time, request: SendRequest) -> Option<Delivery> {
        let name = &self.speaker.settings.persona.name;
        let speaker = match self.skipping {
            true => format!("{}  {name}", timeline::stamp(self.zone, now)),
            false => name.clone(),
        };
        self.terminal.show(&speaker, &request.message, &self.folder);
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        if !self.skipping {
            self.waiting.push((self.speaker.cast.me.clone(), request));
            return None;
        }
        Some(self.threads.block_on(runtime::call_model(
            &self.own_models(),
            &request,
            None,
            &|_| (),
        )))
    }

    fn embed(&mut self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings> {
        self.warming_up = None;
        self.threads.block_on(self.own_models().embed(texts, kind))
    }

    fn rerank(&mut self, query: &str, texts: &[String]) -> Option<Vec<f32>> {
        self.threads.block_on(self.own_models().rerank(query, texts))
    }
}

impl Observer for Screen {
    fn abandon(&mut self, call: CallId) {
        self.waiting.retain(|(who, it)| (who, it.id) != (&self.speaker.cast.me, call));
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
            let Config { cast, settings, .. } = &*self.speaker;
            let by = (cast.characters.len() > 1).then(|| format!("[{}] ", settings.persona.name));
            let line = by.unwrap_or_default() + &line;
            self.terminal.print(&format!("{}  {line}", timeline::stamp(self.zone, at)));
        }
    }
}
