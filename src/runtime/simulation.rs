//! The mind on a clock that jumps from wake to wake, for `chat`, `simulate` and the tests.

use std::{collections::VecDeque, sync::Arc};

use super::{
    interpreter::{self, Driver, Observer},
    stream::{Answer, Step},
};
use crate::{
    chat::{Delivery, ModelResult, Time},
    config::Config,
    memory::{
        Embedding, Scope,
        search::{Found, Indexes, News, Query, Reranking},
    },
    mind::{
        Action, CallId, Event, Mind, Recall, Request, Scan, SendRequest, Survey,
        admin::AdminRequest,
    },
    model::TextKind,
    store::{Result, Store},
};

/// What stands in for the platforms and the models. Time stands still while it acts.
pub trait Outside: Observer {
    /// `None` leaves the delivery hanging.
    fn send(&mut self, now: Time, request: SendRequest) -> Option<Delivery>;

    /// `None` leaves the call unanswered.
    fn ask(&mut self, request: Request) -> Option<ModelResult>;

    fn embed(&mut self, texts: &[String], kind: TextKind) -> ModelResult<Vec<Embedding>>;

    /// `None` leaves the order as it is.
    fn rerank(&mut self, _query: &str, _texts: &[String]) -> Option<Vec<f32>> {
        None
    }

    /// Asked after each step, for settings to go on with.
    fn new_config(&mut self) -> Option<Arc<Config>> {
        None
    }
}

pub struct Simulation<O> {
    pub outside: O,
    pub store: Store,
    pub(super) mind: Mind,
    pub(super) steps: u64,
    indexes: Indexes,
    /// What has ended at this instant, and the mind has yet to hear of.
    events: VecDeque<Event>,
    now: Time,
}

impl<O: Outside> Simulation<O> {
    pub fn start(mind: Mind, store: Store, now: Time, outside: O) -> Result<Self> {
        let (indexes, events) = (Indexes::new(mind.config().clone()), VecDeque::new());
        let mut simulation = Self { outside, store, mind, steps: 0, indexes, events, now };
        simulation.handle(Event::Started)?;
        Ok(simulation)
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// No timer rings on the way. The mind is woken afterwards, as the actor would wake it.
    pub fn set_clock(&mut self, now: Time) -> Result<()> {
        self.now = now;
        self.handle(Event::Wake)
    }

    /// Rings every timer up to `end` at its own time, or at once if that has passed.
    pub fn run_until(&mut self, end: Time) -> Result<()> {
        while let Some(due) = self.store.next_wake()?.filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.handle(Event::Wake)?;
        }
        self.now = self.now.max(end);
        Ok(())
    }

    /// Handles the event, and all that follows from it at this instant.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        let actions = self.decide(event)?;
        self.follow(actions)
    }

    pub fn request<T>(&mut self, request: impl AdminRequest<T>) -> Result<Option<T>> {
        let (answer, actions) = self.mind.carry_out(&mut self.store, self.now, request)?;
        self.follow(actions).map(|()| answer)
    }

    pub(super) fn take(&mut self, step: Step) -> Result<Answer> {
        let (actions, answer) = step(&mut self.mind, &mut self.store, self.now)?;
        self.follow(actions).map(|()| answer)
    }

    pub fn search(&mut self, Recall { query, embed }: Recall) -> Result<Found> {
        let embedding =
            embed.and_then(|text| self.outside.embed(&[text], TextKind::Query).ok()?.pop());
        let (query, reranking) = Reranking::widen(self.mind.config(), Query { embedding, ..query });
        let found = self.indexes.search(&self.store, &query)?;
        let Some(reranking) = reranking.filter(|_| !found.episodes.is_empty()) else {
            return Ok(found);
        };
        let scores =
            self.outside.rerank(&reranking.query, &reranking.passages(self.mind.config(), &found));
        Ok(reranking.finish(found, &scores.unwrap_or_default()))
    }

    fn decide(&mut self, event: Event) -> Result<Vec<Action>> {
        if let Event::Reconfigured(config) = &event {
            self.indexes = Indexes::new(config.clone());
        }
        self.mind.handle(&mut self.store, self.now, event)
    }

    fn follow(&mut self, mut actions: Vec<Action>) -> Result<()> {
        loop {
            interpreter::commit_and_act(self, actions)?;
            self.steps += 1;
            self.events.extend(self.outside.new_config().map(Event::Reconfigured));
            let Some(event) = self.events.pop_front() else { return Ok(()) };
            actions = self.decide(event)?;
        }
    }
}

impl<O: Outside> Driver for Simulation<O> {
    fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    fn observer(&mut self) -> &mut impl Observer {
        &mut self.outside
    }

    fn send(&mut self, mut request: SendRequest) {
        let (send, file) =
            (request.id, request.export.as_ref().zip(request.message.attachment.as_mut()));
        let read = file.map(|(export, file)| export.read(&self.store).map(|it| file.content = it));
        let outcome = match read {
            Some(Err(fault)) => {
                self.outside.warn(format!("an export could not be read: {fault}"));
                Some(Delivery::Dropped)
            }
            _ => self.outside.send(self.now, request),
        };
        self.events.extend(outcome.map(|outcome| Event::Delivered { send, outcome }));
    }

    fn ask(&mut self, request: Request) {
        let call = request.id;
        self.events
            .extend(self.outside.ask(request).map(|answer| Event::Answered { call, answer }));
    }

    fn recall(&mut self, call: CallId, recall: Recall) -> Result<()> {
        self.search(recall).map(|found| self.events.push_back(Event::Recalled { call, found }))
    }

    fn embed(&mut self, call: CallId, texts: Vec<String>) {
        self.events.push_back(Event::Embedded {
            call,
            answer: self.outside.embed(&texts, TextKind::Episode),
        });
    }

    fn survey(&mut self, survey: Survey) {
        self.events.push_back(Event::Surveyed(survey.run(&self.store, self.mind.config())));
    }

    fn scan(&mut self, scan: Scan) {
        self.events.push_back(scan.run(&self.store));
    }

    fn reindex(&mut self, scope: Scope, news: News) {
        self.indexes.tell(scope, news);
    }

    fn rewrite(&mut self) -> Result<()> {
        self.store.rewrite()?;
        self.events.push_front(Event::Rewritten);
        Ok(())
    }
}
