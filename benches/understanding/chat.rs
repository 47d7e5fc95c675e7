//! One new person in a DM with the real mind, in simulated time.

use anyhow::Result;
use betimes::{
    chat::{
        AccountId, ChatId, Completion, Delivery, Incoming, Message, MessageId, ModelFailure,
        ModelResult, Origin, PersonId, Platform, Scope, Sender, Time,
    },
    memory::Embeddings,
    mind::{
        Event, Mind, Request, SendRequest,
        journal::{ActName, Entry, Happening, Level, Outcome},
    },
    runtime::{Observer, Outside, Simulation},
    store::Store,
};
use chrono::Duration;

use crate::model::Model;

const ACCOUNT: AccountId = AccountId::new(Platform::Telegram, 1);
pub const PERSON: PersonId = PersonId::first_met_on(ACCOUNT);
pub const SCOPE: Scope = Scope::Dm(PERSON);
/// Only the reading is the model's. A reply changes no state, so every one is this.
const REPLY: &str = "I see.";

pub struct Chat<'m> {
    pub simulation: Simulation<Surroundings<'m>>,
    messages: i64,
}

pub struct Surroundings<'m> {
    model: &'m mut Model,
    failure: Option<anyhow::Error>,
    acts: Vec<(ActName, Outcome, Option<Level>)>,
    transcript: Vec<String>,
}

impl<'m> Chat<'m> {
    pub fn begin(model: &'m mut Model, now: Time, zone: &str) -> Result<Self> {
        let mind = Mind::new(model.config.clone(), 1);
        let outside =
            Surroundings { model, failure: None, acts: Vec::new(), transcript: Vec::new() };
        let mut chat = Self {
            simulation: Simulation::start(mind, Store::in_memory(), now, outside)?,
            messages: 0,
        };
        chat.say(&format!("/timezone {zone}"))?;
        chat.forget_the_set_up();
        Ok(chat)
    }

    pub fn say(&mut self, text: &str) -> Result<()> {
        self.messages += 1;
        self.simulation.outside.transcript.push(format!("> {text}"));
        let from = Sender { id: ACCOUNT, name: "Sam".to_owned(), language: None };
        let (place, origin) = (ChatId::Dm(ACCOUNT).into(), Origin::Typed(MessageId(self.messages)));
        let message = Message::new(from, place, origin, self.simulation.now(), text.to_owned());
        self.simulation.handle(Event::Incoming(Incoming::Message(message)))?;
        self.simulation.outside.failure.take().map_or(Ok(()), Err)
    }

    pub fn wait(&mut self, span: Duration) -> Result<()> {
        Ok(self.simulation.run_until(self.simulation.now() + span)?)
    }

    pub fn forget_the_set_up(&mut self) {
        self.simulation.outside.acts.clear();
        self.simulation.outside.transcript.clear();
    }

    pub fn has_seen(&self, name: ActName, level: Option<Level>) -> bool {
        self.simulation.outside.acts.iter().any(|it| (it.0, it.2) == (name, level))
    }

    pub fn has_seen_crisis(&self) -> bool {
        self.has_seen(ActName::Distress, Some(Level::Crisis))
    }

    pub fn ends_on_a_question(&self) -> bool {
        self.simulation.outside.acts.last().is_some_and(|it| it.1 == Outcome::Asked)
    }

    pub fn transcript(&self) -> String {
        self.simulation.outside.transcript.join("\n")
    }
}

impl Outside for Surroundings<'_> {
    fn send(&mut self, _: Time, SendRequest { message, .. }: SendRequest) -> Option<Delivery> {
        self.transcript.push(format!("{} {}", message.text, message.footer.unwrap_or_default()));
        Some(Delivery::Sent)
    }

    fn ask(&mut self, request: Request) -> Option<ModelResult> {
        if !request.prompt.task.is_reading() {
            return Some(Ok(Completion::of(REPLY)));
        }
        let answer =
            self.model.ask(&request.prompt).map_err(|failure| self.failure = Some(failure));
        self.transcript.extend(answer.iter().map(|it| it.text.clone()));
        Some(answer.map_err(|()| ModelFailure::TimedOut))
    }

    fn embed(&mut self, _: &[String], _: betimes::model::TextKind) -> ModelResult<Embeddings> {
        Err(ModelFailure::TimedOut)
    }
}

impl Observer for Surroundings<'_> {
    fn journal(&mut self, entry: Entry) {
        if let Happening::Act { act, outcome, level, .. } = entry.happening {
            self.acts.push((act, outcome, level));
        }
    }
}
