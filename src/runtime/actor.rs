//! The one owner of the mind and the store. It commits, and only then acts.

use std::{collections::HashSet, os::unix::net::UnixStream, time::Duration};

use tokio::{
    sync::mpsc,
    time::{Instant, timeout},
};
use tracing::{info, warn};

use super::{
    clock, control,
    outbox::Outbox,
    stream::{Answer, Input},
    watchdog::Watchdog,
    workers::Workers,
};
use crate::{
    chat::{GroupId, Time},
    mind::{Action, Event, Mind, Recall},
    store::{Result, Store, StoreError},
};

/// Inputs that may share a commit, and as many timers.
const BATCH: usize = 256;
/// The monotonic clock does not see the wall clock jump, so the actor looks this often.
const LONGEST_NAP: Duration = Duration::from_secs(5);
const REFUSED_GROUPS_KEPT: usize = 10_000;

pub struct Actor {
    mind: Mind,
    store: Store,
    inputs: mpsc::Receiver<Input>,
    outbox: Outbox,
    workers: Workers,
    /// Decided, and waiting for the commit.
    actions: Vec<Action>,
    answers: Vec<Answer>,
    exports: Vec<UnixStream>,
    refused_groups: HashSet<GroupId>,
    watchdog: Option<Watchdog>,
    last_looked: Time,
}

impl Actor {
    pub fn start(
        mind: Mind,
        store: Store,
        inputs: mpsc::Receiver<Input>,
        outbox: Outbox,
        workers: Workers,
    ) -> Result<Self> {
        let (actions, answers, exports, refused_groups) = Default::default();
        let (watchdog, last_looked) = (Watchdog::from_environment(), clock::now());
        let mut actor = Self {
            mind,
            store,
            inputs,
            outbox,
            workers,
            actions,
            answers,
            exports,
            refused_groups,
            watchdog,
            last_looked,
        };
        actor.decide(Event::Started)?;
        actor.settle()?;
        Ok(actor)
    }

    /// Waits for inputs or a timer, and handles one batch. Dropping it while it waits loses nothing.
    pub async fn turn(&mut self) -> Result<()> {
        let next_wake = self.store.next_wake()?;
        let inputs = self.receive(self.nap(next_wake)).await;
        self.ring_timers(next_wake)?;
        self.take(inputs)?;
        self.settle()?;
        self.watchdog.iter_mut().for_each(Watchdog::feed);
        Ok(())
    }

    /// Starts nothing of its own accord, and lets messages that are on their way arrive.
    pub async fn wind_down(&mut self, still_listening: impl Fn() -> bool) -> Result<()> {
        self.workers.stop();
        while still_listening() || !self.outbox.is_empty() || !self.inputs.is_empty() {
            let inputs = self.receive(Duration::from_millis(20)).await;
            self.take(inputs)?;
            self.settle()?;
        }
        Ok(())
    }

    fn nap(&self, next_wake: Option<Time>) -> Duration {
        let until_due = next_wake.map(|at| (at - clock::now()).to_std().unwrap_or_default());
        let longest = self.watchdog.as_ref().map_or(LONGEST_NAP, |dog| dog.every.min(LONGEST_NAP));
        until_due.unwrap_or(longest).min(longest)
    }

    async fn receive(&mut self, patience: Duration) -> Vec<Input> {
        let mut inputs = Vec::new();
        let _napped = timeout(patience, self.inputs.recv_many(&mut inputs, BATCH)).await;
        inputs
    }

    fn ring_timers(&mut self, mut next_wake: Option<Time>) -> Result<()> {
        // No timer is due when the clock goes back, and yet the mind must hear of it.
        let now = clock::now();
        if now < std::mem::replace(&mut self.last_looked, now) {
            self.decide(Event::Wake)?;
        }
        for _ in 0..BATCH {
            if next_wake.is_none_or(|at| at > clock::now()) {
                break;
            }
            self.decide(Event::Wake)?;
            next_wake = self.store.next_wake()?;
        }
        Ok(())
    }

    fn take(&mut self, inputs: Vec<Input>) -> Result<()> {
        for input in inputs {
            match input {
                Input::Event(event) => self.decide(event)?,
                Input::Barrier(barrier) => {
                    self.answers.push(Box::new(move || _ = barrier.send(())));
                }
                Input::Export(client) => self.exports.push(client),
                Input::AdminRequest(obey) => {
                    let (actions, answer) = obey(&mut self.mind, &mut self.store, clock::now())?;
                    self.actions.extend(actions);
                    self.answers.push(answer);
                }
                Input::Reload(config, model) => {
                    self.workers.reconfigure(&config, model);
                    self.decide(Event::Reconfigured(config))?;
                }
            }
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<()> {
        self.recall_at_once()?;
        self.store.commit()?;
        let rewrites = self.actions.iter().any(|action| matches!(action, Action::Rewrite));
        for action in std::mem::take(&mut self.actions) {
            self.perform(action);
        }
        self.outbox.dispatch();
        self.workers.dispatch();
        self.answers.drain(..).for_each(|answer| answer());
        self.exports.drain(..).for_each(|client| control::export_to(client, &self.store));
        if rewrites { self.rewrite() } else { Ok(()) }
    }

    /// Nothing is decided meanwhile, but calls and sends go on, and messages queue up.
    fn rewrite(&mut self) -> Result<()> {
        let began = Instant::now();
        match self.store.rewrite() {
            Err(fault @ StoreError::NotRewritten(_)) => warn!("{fault}; it will be tried again"),
            Err(fatal) => return Err(fatal),
            Ok(()) => {
                self.decide(Event::Rewritten)?;
                self.settle()?;
                info!(
                    "the store was rewritten without what was erased, in {:.2?}",
                    began.elapsed()
                );
            }
        }
        Ok(())
    }

    fn decide(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::Answered { call, .. }
            | Event::Recalled { call, .. }
            | Event::Embedded { call, .. } => self.workers.forget(*call),
            Event::Surveyed(report) => self.workers.surveyed(report.scope),
            Event::Delivered { send, .. } => self.outbox.finished(*send),
            _ => {}
        }
        self.actions.extend(self.mind.handle(&mut self.store, clock::now(), event)?);
        Ok(())
    }

    /// Most searches take less time than handing them over would, and need no commit of their own.
    /// They wait for the batch's end, so that no call is paid for which a later input cuts off.
    fn recall_at_once(&mut self) -> Result<()> {
        let mut recalled = Vec::new();
        for action in std::mem::take(&mut self.actions) {
            match self.search_if_quick(&action) {
                Some(event) => recalled.push(event),
                None => self.actions.push(action),
            }
        }
        recalled.into_iter().try_for_each(|event| self.decide(event))
    }

    fn search_if_quick(&self, action: &Action) -> Option<Event> {
        let Action::Recall { call, recall } = action else { return None };
        let Recall { query, embed: None } = &**recall else { return None };
        let found = self.workers.librarian().library.search_if_quick(&self.store, query)?;
        // Beside the actor, a failure is logged and the reply goes on.
        Some(Event::Recalled { call: *call, found: found.ok()? })
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Send(request) => self.outbox.push(request),
            Action::Withdraw(send) => self.outbox.withdraw(send),
            Action::Ask(request) => self.workers.push(request),
            Action::Recall { call, recall } => self.workers.recall(call, *recall),
            Action::Embed { call, texts } => self.workers.embed(call, texts),
            Action::Survey(survey) => self.workers.survey(survey),
            Action::Reindex(scope, news) => self.workers.librarian().library.tell(scope, news),
            Action::Abandon(call) => self.workers.forget(call),
            Action::GroupRefused { group, within } => self.log_refused(group, &within),
            Action::Typing(place) => self.outbox.typing(place),
            Action::ShowStatus(text) => self.outbox.show_status(&text),
            Action::Warn(line) => warn!("{line}"),
            Action::Journal(_) | Action::Rewrite | Action::Scan(_) => {}
        }
    }

    fn log_refused(&mut self, group: GroupId, within: &[GroupId]) {
        if self.refused_groups.len() < REFUSED_GROUPS_KEPT && self.refused_groups.insert(group) {
            let wider: String =
                within.iter().map(|id| format!(" (or \"{id}\", which holds it)")).collect();
            warn!(
                "addressed in a group that is not admitted; to admit it, add \"{group}\"{wider} to groups under [access]"
            );
        }
    }
}
