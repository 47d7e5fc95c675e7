//! One life, played through the real mind in simulated time.

use anyhow::Result;
use betimes::{
    chat::{
        AccountId, ChatId, Completion, Delivery, Incoming, Message, MessageId, ModelFailure,
        ModelResult, Origin, Platform, Sender, Time,
    },
    memory::Embeddings,
    mind::{
        Event, Mind, Priority, Request, SendRequest,
        journal::{Entry, Happening, Hold, Source},
    },
    model::TextKind,
    runtime::{Observer, Outside, Simulation},
    store::Store,
};
use chrono::Duration;

use crate::{
    lives::{Life, Line, START},
    model::Model,
};

const ACCOUNT: AccountId = AccountId::new(Platform::Telegram, 1);
/// The model reads, extracts and words the openers. Replies would double the time, so each is this.
const REPLY: &str = "I see.";

pub struct Opener {
    pub at: Time,
    pub source: Source,
    pub text: String,
}

#[derive(Default)]
pub struct Played {
    pub openers: Vec<Opener>,
    pub declined: usize,
}

struct Surroundings<'m> {
    model: &'m mut Model,
    failure: Option<anyhow::Error>,
    played: Played,
}

pub fn play(life: &Life, seed: u64, model: &mut Model) -> Result<Played> {
    let mind = Mind::new(model.config.clone(), seed);
    let outside = Surroundings { model, failure: None, played: Played::default() };
    let first = life.says.first().map_or(START, |it| it.at);
    let mut simulation = Simulation::start(mind, Store::in_memory(), first, outside)?;
    let set_up =
        ["/timezone UTC", "/reachout on"].map(|text| Line { at: first, text: text.to_owned() });
    for (id, Line { at, text }) in (1..).zip(set_up.iter().chain(&life.says)) {
        simulation.run_until(*at)?;
        let from = Sender { id: ACCOUNT, name: "Sam".to_owned(), language: None };
        let message = Message::new(
            from,
            ChatId::Dm(ACCOUNT).into(),
            Origin::Typed(MessageId(id)),
            *at,
            text.clone(),
        );
        simulation.handle(Event::Incoming(Incoming::Message(message)))?;
    }
    simulation.run_until(START + Duration::days(life.days))?;
    let Surroundings { failure, played, .. } = simulation.outside;
    failure.map_or(Ok(played), Err)
}

impl Outside for Surroundings<'_> {
    fn send(&mut self, _: Time, _: SendRequest) -> Option<Delivery> {
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        if request.prompt.task.is_message() && request.priority != Priority::Background {
            return Some(Ok(Completion::of(REPLY)));
        }
        let answer =
            self.model.ask(&request.prompt).map_err(|failure| self.failure = Some(failure));
        Some(answer.map_err(|()| ModelFailure::TimedOut))
    }

    fn embed(&mut self, _: &[String], _: TextKind) -> ModelResult<Embeddings> {
        Err(ModelFailure::TimedOut)
    }
}

impl Observer for Surroundings<'_> {
    fn journal(&mut self, Entry { at, happening, .. }: Entry) {
        match happening {
            Happening::Sent { text, topic: Some(topic), .. } => {
                self.played.openers.push(Opener { at, source: topic.source, text })
            }
            Happening::Held { why: Hold::Declined, .. } => self.played.declined += 1,
            _ => {}
        }
    }
}
