//! The one owner of a persona's mind and store. It decides for a few milliseconds, commits, and
//! only then acts.

mod driver;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};

use super::{
    clock, interpreter,
    long_jobs::LongJobs,
    model_queue::{ModelLines, ModelQueue},
    outbox::Outbox,
    search_service::SearchService,
    stream::{Answer, Input, Inputs, Job, Stream},
};
use crate::{
    chat::{GroupId, PersonaId, Time},
    config::Config,
    mind::{Action, Event, Mind},
    platform::Adapters,
    runtime::Services,
    store::{Result, Store},
};

/// The work that shares a commit.
const TURN: Duration = Duration::from_millis(10);
/// Within a turn, due timers and inputs each get this long before the others do.
const SHARE: Duration = Duration::from_millis(2);
/// Most searches end within this, and what follows from them then needs no commit of its own.
const SEARCH_WAIT: Duration = Duration::from_millis(1);
/// The monotonic clock does not see the wall clock jump, so the actor looks this often.
const LONGEST_NAP: Duration = Duration::from_secs(5);
/// For the sends that are under way. The systemd unit allows a stop 15 s.
const WIND_DOWN: Duration = Duration::from_secs(14);
const WIND_DOWN_NAP: Duration = Duration::from_millis(20);

/// An actor's own stream, and what it shares with others.
pub struct Links {
    pub stream: Stream,
    pub inputs: Inputs,
    /// Its host's.
    pub adapters: Adapters,
    /// Held by one actor of a household from deciding to commit, so that caps are exact.
    pub turn: Arc<Mutex<()>>,
    /// Every character's.
    pub streams: Arc<BTreeMap<PersonaId, Stream>>,
    pub model_lines: ModelLines,
    pub stop: CancellationToken,
}

pub struct Actor {
    pub stream: Stream,
    pub search: watch::Sender<Arc<SearchService>>,
    stop: CancellationToken,
    turn: Arc<Mutex<()>>,
    streams: Arc<BTreeMap<PersonaId, Stream>>,
    mind: Mind,
    store: Store,
    inputs: Inputs,
    adapters: Adapters,
    outbox: Outbox,
    model_queue: ModelQueue,
    long_jobs: Arc<LongJobs>,
    /// Searches, embeddings, scans and surveys, each bounded by what runs it.
    jobs: HashMap<Job, AbortOnDropHandle<()>>,
    /// Decided, and waiting for the commit.
    actions: Vec<Action>,
    answers: Vec<Answer>,
    refused_groups: HashSet<GroupId>,
    last_looked: Time,
}

impl Actor {
    /// Takes up whatever was under way at the last stop. Like [`Actor::run`], it blocks.
    pub fn start(mind: Mind, store: Store, services: Services, links: Links) -> Result<Self> {
        let Links { stream, inputs, adapters, turn, streams, model_lines, stop } = links;
        let (Config { cast, settings, .. }, long_jobs) =
            (&**mind.config(), LongJobs::new(&store, stream.clone()));
        let model_queue = model_lines.join(
            cast.me.clone(),
            (settings, services.clone()),
            adapters.clone(),
            stream.clone(),
        );
        let mut outbox = Outbox::new(&cast.me, &adapters, &long_jobs, &stream, &stop);
        outbox.speaker.clone_from(&services.speaker);
        let mut actor = Self {
            outbox,
            search: watch::Sender::new(SearchService::new(
                mind.config().clone(),
                services.models,
                &store,
            )),
            stream,
            long_jobs,
            stop,
            turn,
            streams,
            mind,
            store,
            inputs,
            adapters,
            model_queue,
            jobs: HashMap::new(),
            actions: Vec::new(),
            answers: Vec::new(),
            refused_groups: HashSet::new(),
            last_looked: clock::now(),
        };
        actor.in_its_turn(|actor| actor.decide(Event::Started)).map(|()| actor)
    }

    pub fn config(&self) -> &Arc<Config> {
        self.mind.config()
    }

    /// After the stop it starts nothing of its own accord, and lets messages that are on their way
    /// arrive. Whatever is still unsent by the end is on disk, and goes out after the next start.
    pub fn run(mut self, sources: &TaskTracker) -> Result<()> {
        while !self.stop.is_cancelled() {
            let until_due = |at: Time| (at - clock::now()).to_std().unwrap_or_default();
            self.inputs
                .wait(self.store.next_wake()?.map_or(LONGEST_NAP, until_due).min(LONGEST_NAP));
            self.in_its_turn(Self::work)?;
        }
        let began = Instant::now();
        while began.elapsed() < WIND_DOWN {
            self.model_queue.stop();
            self.jobs.clear();
            let is_done = sources.is_empty() && self.outbox.is_empty();
            if !self.inputs.wait(WIND_DOWN_NAP) && is_done {
                break;
            }
            self.in_its_turn(Self::work)?;
        }
        Ok(())
    }

    fn in_its_turn(&mut self, decide: fn(&mut Self) -> Result<()>) -> Result<()> {
        let household = self.turn.clone();
        let turn = household.lock();
        let settled = decide(self).and_then(|()| self.settle());
        // Or a busy one would take it straight back.
        MutexGuard::unlock_fair(turn);
        settled
    }

    fn work(&mut self) -> Result<()> {
        let began = Instant::now();
        while (self.share(Self::ring_timer)? | self.share(Self::take_input)?)
            && began.elapsed() < TURN
        {}
        let mut actions = std::mem::take(&mut self.actions);
        let is_searching = interpreter::begin_searches(self, &mut actions)?;
        self.actions = actions;
        if is_searching && self.inputs.wait(SEARCH_WAIT) {
            self.share(Self::take_input)?;
        }
        Ok(())
    }

    /// Repeats `work` while there is any, for its share of the time. Returns whether there was.
    fn share(&mut self, work: fn(&mut Self) -> Result<bool>) -> Result<bool> {
        let (began, had_work) = (Instant::now(), work(self)?);
        while had_work && began.elapsed() < SHARE && work(self)? {}
        Ok(had_work)
    }

    fn ring_timer(&mut self) -> Result<bool> {
        let now = clock::now();
        // No timer is due when the clock goes back, and yet the mind must hear of it.
        let is_due = now < std::mem::replace(&mut self.last_looked, now)
            || self.store.next_wake()?.is_some_and(|at| at <= now);
        if !is_due || self.stop.is_cancelled() {
            return Ok(false);
        }
        self.decide(Event::Wake).map(|()| true)
    }

    fn take_input(&mut self) -> Result<bool> {
        let Some(input) = self.inputs.pop() else { return Ok(false) };
        match input {
            Input::Event(event) => self.decide(event)?,
            Input::Ended(job, event) => {
                self.forget(job);
                event.map_or(Ok(()), |event| self.decide(event))?;
            }
            Input::Delivered(chat, send, outcome) => {
                self.outbox.finished(chat, send);
                self.decide(Event::Delivered { send, outcome })?;
            }
            Input::GaveWay(sending) => self.outbox.put_back(sending),
            Input::Recorded(sending) => self.outbox.line_up(sending),
            Input::Nudge => {}
            Input::Reload(..) if self.stop.is_cancelled() => {}
            Input::Reload(config, services) => {
                services.begin_fetching();
                self.outbox.speaker.clone_from(&services.speaker);
                self.model_queue.configure(&config.settings, services.clone());
                self.search.send_replace(SearchService::new(
                    config.clone(),
                    services.models,
                    &self.store,
                ));
                self.decide(Event::Reconfigured(config))?;
            }
            Input::Step(step) => {
                let (actions, answer) = step(&mut self.mind, &mut self.store, clock::now())?;
                self.actions.extend(actions);
                self.answers.push(answer);
            }
        }
        Ok(true)
    }

    fn decide(&mut self, event: Event) -> Result<()> {
        self.actions.extend(self.mind.handle(&mut self.store, clock::now(), event)?);
        Ok(())
    }

    fn settle(&mut self) -> Result<()> {
        let actions = std::mem::take(&mut self.actions);
        interpreter::commit_and_act(self, actions)?;
        self.outbox.dispatch();
        let interrupted = self.model_queue.dispatch();
        self.answers.drain(..).for_each(|answer| answer());
        if interrupted.is_empty() {
            return Ok(());
        }
        // Told at once, the mind has paid for each second try or abandoned it before it can begin.
        interrupted.into_iter().try_for_each(|call| self.decide(Event::Interrupted(call)))?;
        self.settle()
    }

    fn forget(&mut self, job: Job) {
        if let (None, Job::Call(call)) = (self.jobs.remove(&job), job) {
            self.model_queue.forget(call);
        }
    }
}
