//! A character to try out: its real settings and models, with a mind and a store that are thrown away.

use std::sync::{Arc, mpsc};

use chrono::Duration;
use parking_lot::Mutex;
use tokio::{runtime, sync::watch};
use tracing::warn;

use super::{Handle, Observer, Outside, Services, Simulation, call_model};
use crate::{
    chat::{
        AccountId, Button, ChatId, Delivery, Duty, Incoming, Message, ModelFailure, ModelResult,
        Origin, Platform, Sender, SentAs, Time, Zone,
    },
    config::Config,
    memory::Embeddings,
    mind::{
        Event, Mind, Request, SendRequest,
        admin::{self, Refusal},
        journal::{Entry, Happening},
    },
    model::TextKind,
    store::Store,
    tools::Tools,
};

const VISITOR: AccountId = AccountId::new(Platform::Local, 0);
/// Its memory is given back after this.
const IDLE_FOR: std::time::Duration = std::time::Duration::from_secs(3600);
const LINES_KEPT: usize = 200;

pub enum Move {
    Say(String),
    Skip(Duration),
}

#[derive(Clone)]
pub enum Line {
    Said(String),
    Sent {
        text: String,
        footer: Option<String>,
        buttons: Vec<Button>,
    },
    /// A brief, an act, a look-up, a failure or a decision.
    Noted(Box<Entry>),
    /// What follows answers nothing.
    Unasked {
        at: Time,
        is_reminder: bool,
    },
    /// The real bot would not pay for a call.
    Refused(Refusal),
    /// A model's own words for it.
    Failed(String),
    Skipped {
        to: Time,
    },
}

#[derive(Clone, Default)]
pub struct Transcript {
    pub lines: Vec<Line>,
    /// It takes one move at a time.
    pub is_busy: bool,
}

/// It starts no thread until the first move.
#[derive(Clone, Default)]
pub struct Sandbox(Arc<Mutex<Option<Sitting>>>);

struct Sitting {
    moves: mpsc::Sender<Move>,
    transcript: watch::Sender<Transcript>,
}

impl Sitting {
    /// Its thread holds the only other end.
    fn is_over(&self) -> bool {
        self.transcript.sender_count() == 1
    }
}

impl Sandbox {
    pub fn transcript(&self) -> watch::Receiver<Transcript> {
        let mut sitting = self.0.lock();
        sitting.take_if(|it| it.is_over());
        sitting
            .as_ref()
            .map_or_else(|| watch::channel(<_>::default()).1, |it| it.transcript.subscribe())
    }

    /// Returns false, and does nothing, while it is busy with the last.
    pub fn play(&self, bot: &Handle, next: Move) -> bool {
        let mut sitting = self.0.lock();
        sitting.take_if(|it| it.is_over());
        let Sitting { moves, transcript } = sitting.get_or_insert_with(|| begin(bot.clone()));
        let is_free = transcript.send_if_modified(|it| !std::mem::replace(&mut it.is_busy, true));
        is_free && moves.send(next).is_ok()
    }

    pub fn clear(&self) {
        self.0.lock().take();
    }
}

fn begin(bot: Handle) -> Sitting {
    let ((moves, waiting), transcript) = (mpsc::channel(), watch::Sender::default());
    let stage = Stage { bot, transcript: transcript.clone(), threads: runtime::Handle::current() };
    std::thread::spawn(move || {
        play_all(stage, &waiting).unwrap_or_else(|fault| warn!("the sandbox: {fault}"));
    });
    Sitting { moves, transcript }
}

fn play_all(stage: Stage, moves: &mpsc::Receiver<Move>) -> anyhow::Result<()> {
    let (bot, mut ahead) = (stage.bot.clone(), Duration::zero());
    let mut real = bot.config();
    let zone = Zone::Named(real.settings.persona.timezone);
    let mind = Mind::new(Arc::new(Config::for_sandbox(&real)), rand::random()).assuming_zone(zone);
    let mut sandbox = Simulation::start(mind, Store::in_memory(), bot.now(), stage)?;
    while let Ok(next) = moves.recv_timeout(IDLE_FOR) {
        let earlier = std::mem::replace(&mut real, bot.config());
        if !Arc::ptr_eq(&earlier, &real) {
            sandbox.handle(Event::Reconfigured(Arc::new(Config::for_sandbox(&real))))?;
        }
        match next {
            Move::Say(text) => {
                sandbox.run_until(bot.now() + ahead)?;
                sandbox.outside.show(Line::Said(text.clone()));
                let from = Sender { id: VISITOR, name: "Sam".to_owned(), language: None };
                let (place, now) = (ChatId::Dm(VISITOR).into(), sandbox.now());
                let message = Message::new(from, place, Origin::Button, now, text);
                sandbox.handle(Event::Incoming(Incoming::Message(message)))?;
                sandbox.run_until(now)?;
            }
            Move::Skip(span) => {
                ahead += span;
                sandbox.run_until(bot.now() + ahead)?;
                sandbox.outside.show(Line::Skipped { to: sandbox.now() });
            }
        }
        sandbox.outside.transcript.send_modify(|it| it.is_busy = false);
    }
    Ok(())
}

struct Stage {
    bot: Handle,
    transcript: watch::Sender<Transcript>,
    threads: runtime::Handle,
}

impl Stage {
    fn show(&self, line: Line) {
        self.transcript.send_modify(|Transcript { lines, .. }| {
            lines.push(line);
            lines.drain(..lines.len().saturating_sub(LINES_KEPT));
        });
    }

    /// The real bot pays for it, and so holds it to its caps.
    async fn call(&self, mut request: Request) -> ModelResult {
        let tools = Tools::new(&self.bot.config().settings.tools.without_servers());
        let services = Services { models: self.bot.models(), tools };
        if Duty::of(&request.prompt.task).is_none() {
            return call_model(&services, &request, None, &|_| ()).await;
        }
        let (prompt, stopping) =
            (request.prompt.clone(), |it| ModelFailure::Refused(format!("{it}")));
        let call;
        (call, request.host) =
            match self.bot.request(move |cx| admin::begin_trial(cx, &prompt)).await {
                Ok(Ok(granted)) => granted,
                Ok(Err(refusal)) => {
                    self.show(Line::Refused(refusal));
                    return Err(ModelFailure::TimedOut);
                }
                Err(fault) => return Err(stopping(fault)),
            };
        let answer = call_model(&services, &request, None, &|_| ()).await;
        let answer = self.bot.request(move |cx| admin::end_trial(cx, &call, answer)).await;
        answer.map_err(stopping)?.inspect_err(|failure| self.show(Line::Failed(failure.cause())))
    }
}

impl Outside for Stage {
    fn send(
        &mut self,
        at: Time,
        SendRequest { message, sent_as, .. }: SendRequest,
    ) -> Option<Delivery> {
        if matches!(sent_as, SentAs::Opener | SentAs::Reminder) {
            self.show(Line::Unasked { at, is_reminder: sent_as == SentAs::Reminder });
        }
        if !message.text.is_empty() {
            self.show(Line::Sent {
                text: message.text,
                footer: message.footer,
                buttons: message.buttons,
            });
        }
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        // Once it has been cleared, nobody would see what the rest of a skip costs.
        let is_watched = self.transcript.sender_count() > 1;
        is_watched.then(|| self.threads.block_on(self.call(request)))
    }

    /// Its settings name no model for this.
    fn embed(&mut self, _: &[String], _: TextKind) -> ModelResult<Embeddings> {
        Err(ModelFailure::TimedOut)
    }
}

impl Observer for Stage {
    fn journal(&mut self, entry: Entry) {
        use Happening::*;
        match &entry.happening {
            Reacted { emoji } => {
                self.show(Line::Sent { text: emoji.clone(), footer: None, buttons: Vec::new() })
            }
            Brief(_) | Act { .. } | LookedUp { .. } | Held { .. } | ReplyFailed { .. } => {
                self.show(Line::Noted(Box::new(entry)))
            }
            _ => {}
        }
    }
}
