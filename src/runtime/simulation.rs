//! The mind on a clock that jumps from wake to wake, for `chat`, `simulate` and the tests.

use std::{collections::VecDeque, sync::Arc};

use super::{
    librarian::Librarian,
    stream::{Answer, Obey},
};
use crate::{
    chat::{ModelFailure, Time},
    config::ConfigError,
    memory::{
        Embedding,
        search::{Found, Library, Query},
    },
    mind::{Action, Event, Mind, Recall},
    store::{Result, Store},
};

/// What stands in for the platforms and the workers. Time stands still while it acts.
pub trait Outside {
    /// Returns the event in which the action ends, if it ends at once.
    fn perform(&mut self, now: Time, action: Action) -> Option<Event>;

    fn embed(&mut self, texts: &[String]) -> Result<Vec<Embedding>, ModelFailure>;
}

pub struct Simulation<O> {
    pub outside: O,
    pub store: Store,
    mind: Mind,
    library: Library,
    now: Time,
    steps: u64,
}

impl<O: Outside> Simulation<O> {
    pub fn start(mind: Mind, store: Store, now: Time, outside: O) -> Result<Self> {
        let library = Library::new(mind.config().clone());
        let mut simulation = Self { outside, store, mind, library, now, steps: 0 };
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
        self.follow(VecDeque::from([event]))
    }

    pub fn order<R: crate::mind::admin_requests::AdminRequest>(
        &mut self,
        order: R,
    ) -> Result<R::Answer> {
        let (answer, actions) = self.mind.obey(&mut self.store, self.now, order)?;
        let events = self.commit_and_act(actions)?;
        self.follow(events.into()).map(|()| answer)
    }

    pub(super) fn obey(&mut self, obey: Obey) -> Result<Answer> {
        let (actions, answer) = obey(&mut self.mind, &mut self.store, self.now)?;
        let events = self.commit_and_act(actions)?;
        self.follow(events.into()).map(|()| answer)
    }

    /// Of the store as it is now.
    pub(super) fn librarian(&self) -> Result<Arc<Librarian>, ConfigError> {
        Librarian::new(self.mind.config().clone(), &self.store)
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub fn search(&mut self, Recall { query, embed }: Recall) -> Result<Found> {
        let embedding = embed.and_then(|text| self.outside.embed(&[text]).ok()?.pop());
        self.library.search(&self.store, &Query { embedding, ..query })
    }

    fn follow(&mut self, mut events: VecDeque<Event>) -> Result<()> {
        while let Some(event) = events.pop_front() {
            if let Event::Reconfigured(config) = &event {
                self.library = Library::new(config.clone());
            }
            let actions = self.mind.handle(&mut self.store, self.now, event)?;
            events.extend(self.commit_and_act(actions)?);
        }
        Ok(())
    }

    fn commit_and_act(&mut self, actions: Vec<Action>) -> Result<Vec<Event>> {
        self.store.commit()?;
        self.steps += 1;
        let mut events = Vec::new();
        for action in actions {
            match action {
                Action::Reindex(scope, news) => self.library.tell(scope, news),
                Action::Recall { call, recall } => {
                    events.push(Event::Recalled { call, found: self.search(*recall)? })
                }
                Action::Embed { call, texts } => {
                    events.push(Event::Embedded { call, answer: self.outside.embed(&texts) })
                }
                Action::Survey(survey) => {
                    events.push(Event::Surveyed(survey.run(&self.store, self.mind.config())))
                }
                Action::Rewrite => {
                    self.store.rewrite()?;
                    events.insert(0, Event::Rewritten);
                }
                action => events.extend(self.outside.perform(self.now, action)),
            }
        }
        Ok(events)
    }
}
