//! The minds on one clock that jumps from wake to wake, for `chat`, `simulate` and the tests.

mod turn;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use self::turn::Turn;
use super::{
    household,
    interpreter::{self, Observer},
    stream::{Answer, Step},
};
use crate::{
    chat::{Delivery, ModelResult, PersonaId, Time},
    config::Config,
    memory::{
        Embeddings,
        search::{Found, Indexes},
    },
    mind::{Action, Event, Mind, Recall, Request, SendRequest, admin::AdminRequest},
    model::TextKind,
    store::{Result, Store},
};

/// What stands in for the platforms and the models. Time stands still while it acts.
pub trait Outside: Observer {
    /// All that it hears of until the next call is this character's doing.
    fn turn_of(&mut self, _: &Arc<Config>) {}

    /// `None` leaves the delivery hanging.
    fn send(&mut self, now: Time, request: SendRequest) -> Option<Delivery>;

    /// `None` leaves the call unanswered.
    fn ask(&mut self, request: Request) -> Option<ModelResult>;

    fn embed(&mut self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings>;

    /// `None` leaves the order as it is.
    fn rerank(&mut self, _query: &str, _texts: &[String]) -> Option<Vec<f32>> {
        None
    }

    /// Asked after each step, for settings to go on with.
    fn new_configs(&mut self) -> Vec<Arc<Config>> {
        Vec::new()
    }
}

/// A method that names no character is for the first.
pub struct Simulation<O> {
    pub outside: O,
    /// The first character's.
    pub store: Store,
    /// Those of the others.
    pub other_stores: BTreeMap<PersonaId, Store>,
    pub(super) steps: u64,
    characters: Vec<Character>,
    /// What has ended at this instant, and a mind has yet to hear of.
    events: VecDeque<(PersonaId, Event)>,
    now: Time,
}

struct Character {
    id: PersonaId,
    mind: Mind,
    indexes: Indexes,
}

impl<O: Outside> Simulation<O> {
    pub fn start(mind: Mind, store: Store, now: Time, outside: O) -> Result<Self> {
        Self::start_cast([(mind, store)], now, outside)
    }

    /// Hands each mind the readers of its household, and then starts them in this order.
    pub fn start_cast(
        cast: impl IntoIterator<Item = (Mind, Store)>,
        now: Time,
        outside: O,
    ) -> Result<Self> {
        let (characters, other_stores, events) = Default::default();
        let store = Store::in_memory();
        let mut this = Self { outside, store, other_stores, steps: 0, characters, events, now };
        for (mind, store) in household::introduce(Vec::from_iter(cast)) {
            let (id, indexes) =
                (mind.config().cast.me.clone(), Indexes::new(mind.config().clone()));
            match this.characters.is_empty() {
                true => this.store = store,
                false => drop(this.other_stores.insert(id.clone(), store)),
            }
            this.characters.push(Character { id, mind, indexes });
        }
        this.tell_all(|| Event::Started).map(|()| this)
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn characters(&self) -> impl Iterator<Item = (&Arc<Config>, &Store)> {
        self.characters.iter().map(|it| (it.mind.config(), self.store_of(&it.id)))
    }

    pub fn store_of(&self, who: &PersonaId) -> &Store {
        self.other_stores.get(who).unwrap_or(&self.store)
    }

    /// No timer rings on the way. Each mind is woken afterwards, as its actor would wake it.
    pub fn set_clock(&mut self, now: Time) -> Result<()> {
        self.now = now;
        self.tell_all(|| Event::Wake)
    }

    /// Rings every timer up to `end` at its own time, or at once if that has passed.
    pub fn run_until(&mut self, end: Time) -> Result<()> {
        while let Some((due, who)) = self.next_wake()?.filter(|it| it.0 <= end) {
            self.now = self.now.max(due);
            self.handle_as(&who, Event::Wake)?;
        }
        self.now = self.now.max(end);
        Ok(())
    }

    /// Handles the event, and all that follows from it at this instant. New settings go to the
    /// character whose they are.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        let who = match &event {
            Event::Reconfigured(config) => config.cast.me.clone(),
            _ => self.first(),
        };
        self.handle_as(&who, event)
    }

    /// What comes from a platform belongs to a host.
    pub fn handle_as(&mut self, who: &PersonaId, event: Event) -> Result<()> {
        self.events.push_back((who.clone(), event));
        self.follow()
    }

    pub fn request<T>(&mut self, request: impl AdminRequest<T>) -> Result<Option<T>> {
        self.request_as(&self.first(), request)
    }

    pub fn request_as<T>(
        &mut self,
        who: &PersonaId,
        request: impl AdminRequest<T>,
    ) -> Result<Option<T>> {
        let answer = self.step(who, |it| it.mind.carry_out(it.store, it.now, request))?;
        self.follow().map(|()| answer.flatten())
    }

    pub(super) fn take(&mut self, who: &PersonaId, step: Step) -> Result<Option<Answer>> {
        let answer = self.step(who, |it| {
            step(it.mind, it.store, it.now).map(|(actions, answer)| (answer, actions))
        })?;
        self.follow().map(|()| answer)
    }

    pub fn search(&mut self, recall: Recall) -> Result<Found> {
        self.turn(&self.first()).map_or(Ok(Found::default()), |mut it| it.search(recall))
    }

    fn first(&self) -> PersonaId {
        self.characters.first().map(|it| it.id.clone()).unwrap_or_default()
    }

    fn next_wake(&self) -> Result<Option<(Time, PersonaId)>> {
        let mut wakes = Vec::new();
        for Character { id, .. } in &self.characters {
            wakes.extend(self.store_of(id).next_wake()?.map(|due| (due, id)));
        }
        Ok(wakes.into_iter().min().map(|(due, id)| (due, id.clone())))
    }

    fn tell_all(&mut self, event: fn() -> Event) -> Result<()> {
        self.events.extend(self.characters.iter().map(|it| (it.id.clone(), event())));
        self.follow()
    }

    fn follow(&mut self) -> Result<()> {
        while let Some((who, event)) = self.events.pop_front() {
            self.step(&who, |it| Ok(((), it.decide(event)?)))?;
        }
        Ok(())
    }

    /// `None` if there is no such character.
    fn step<T>(
        &mut self,
        who: &PersonaId,
        decide: impl FnOnce(&mut Turn<O>) -> Result<(T, Vec<Action>)>,
    ) -> Result<Option<T>> {
        let Some(mut turn) = self.turn(who) else { return Ok(None) };
        let (answer, actions) = decide(&mut turn)?;
        interpreter::commit_and_act(&mut turn, actions)?;
        self.steps += 1;
        let configs = self.outside.new_configs().into_iter();
        self.events.extend(configs.map(|it| (it.cast.me.clone(), Event::Reconfigured(it))));
        Ok(Some(answer))
    }

    fn turn(&mut self, who: &PersonaId) -> Option<Turn<'_, O>> {
        let Character { id, mind, indexes } =
            self.characters.iter_mut().find(|it| it.id == *who)?;
        let store = self.other_stores.get_mut(who).unwrap_or(&mut self.store);
        let (outside, events, now) = (&mut self.outside, &mut self.events, self.now);
        outside.turn_of(mind.config());
        Some(Turn { id, mind, indexes, store, outside, events, now })
    }
}
