//! Which model call runs next: the most urgent, and then people in turn. Background work gives way
//! to a call that someone waits for, and never keeps the last place from one.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::{
    fair_queue::FairQueue,
    model_call::call_model,
    stream::{Input, Job, Stream},
    tasks,
};
use crate::{
    chat::{Host, ModelFailure, PersonId, Task},
    config::Settings,
    mind::{CallId, Event, Priority, Request},
    model::Models,
    platform::Adapters,
};

/// Each try is paid for. After these, a call keeps its place if replies have another.
const MOST_INTERRUPTIONS: u8 = 2;
/// One that is cut off even so rests this long, and twice as long each further time.
const FIRST_REST: Duration = Duration::from_secs(15);
const MOST_DOUBLINGS: u8 = 7;
/// After so many other calls, one from the background has its turn and keeps it.
const MOST_AHEAD_OF_BACKGROUND: u32 = 20;
/// Of one priority, for a built-in model. It stands in for the caps: on two cores, so many replies
/// take about five minutes.
const MOST_WAITING: usize = 32;

/// The provider, the built-in chat model and the built-in transcriber each have a line of their
/// own, so that none waits for another.
pub struct ModelQueue {
    provider: Line,
    writer: Line,
    transcriber: Line,
}

impl ModelQueue {
    /// It starts no call until it is configured.
    pub fn new(adapters: Adapters, stream: Stream) -> Self {
        let line = || Line::new(adapters.clone(), stream.clone());
        Self { provider: line(), writer: line(), transcriber: line() }
    }

    fn lines(&mut self) -> [&mut Line; 3] {
        [&mut self.provider, &mut self.writer, &mut self.transcriber]
    }

    /// A built-in model takes every core for one call.
    pub fn configure(&mut self, settings: &Settings, models: Models) {
        for (line, most) in
            self.lines().into_iter().zip([settings.model.concurrency.get() as usize, 1, 1])
        {
            (line.models, line.most_at_once) = (models.clone(), most);
        }
    }

    /// The calls are stored, so the next start takes them up.
    pub fn stop(&mut self) {
        for line in self.lines() {
            line.most_at_once = 0;
            line.running.clear();
        }
    }

    pub fn push(&mut self, request: Request) {
        let priority = request.priority;
        let built_in = match (request.host, &request.prompt.task) {
            (Host::Provider, _) | (_, Task::File(_)) => return self.provider.push(request),
            (Host::BuiltIn, Task::Transcription(_)) => &mut self.transcriber,
            (Host::BuiltIn, _) => &mut self.writer,
        };
        built_in.push(request);
        if priority != Priority::Distress {
            built_in.turn_away_excess(priority);
        }
    }

    /// The call is answered, or no longer wanted.
    pub fn forget(&mut self, call: CallId) {
        self.lines().into_iter().for_each(|line| line.forget(call));
    }

    /// Returns the calls that it has cut off. None of them begins again before the next dispatch.
    pub fn dispatch(&mut self) -> Vec<CallId> {
        self.lines().into_iter().flat_map(Line::dispatch).collect()
    }
}

struct Line {
    models: Models,
    most_at_once: usize,
    adapters: Adapters,
    stream: Stream,
    waiting: FairQueue<Priority, Option<PersonId>, Call>,
    running: Running,
    /// The calls that have begun while background work waited.
    gone_ahead: u32,
}

type Running = BTreeMap<CallId, (Call, AbortOnDropHandle<()>)>;

struct Call {
    request: Arc<Request>,
    interruptions: u8,
    rests_until: Instant,
}

impl Call {
    fn is_background(&self) -> bool {
        self.request.priority >= Priority::Background
    }

    /// A chat has one call of each priority at a time, and a reading beside it. Extraction has no
    /// chat, and so never takes more than one place.
    fn is_free_of(&self, running: &Running) -> bool {
        let lane = |Self { request, .. }: &Self| {
            (
                request.place.map(|place| place.chat),
                request.priority,
                request.prompt.task.is_reading(),
            )
        };
        self.rests_until <= Instant::now()
            && running.values().all(|(other, _)| lane(other) != lane(self))
    }
}

impl Line {
    fn new(adapters: Adapters, stream: Stream) -> Self {
        let (models, most_at_once, waiting, running, gone_ahead) = Default::default();
        Self { models, most_at_once, adapters, stream, waiting, running, gone_ahead }
    }

    fn push(&mut self, request: Request) {
        self.queue(Call {
            request: Arc::new(request),
            interruptions: 0,
            rests_until: Instant::now(),
        });
    }

    /// The last in line is of whoever has the most waiting. It is tried again as after an outage.
    fn turn_away_excess(&mut self, priority: Priority) {
        let requests = self.waiting.iter().map(|it| &it.request);
        let line = requests.filter(|it| it.priority == priority);
        let Some(call) = line.map(|it| it.id).nth(MOST_WAITING) else { return };
        self.forget(call);
        let cause = "too many calls wait for the built-in model".to_owned();
        let answer =
            Err(ModelFailure::Unavailable { cause, retry_after: Some(Duration::from_secs(60)) });
        self.stream.report(Input::Ended(Job::Call(call), Some(Event::Answered { call, answer })));
    }

    fn forget(&mut self, call: CallId) {
        if self.running.remove(&call).is_none() {
            self.waiting.remove(|it| it.request.id == call);
        }
    }

    fn dispatch(&mut self) -> Vec<CallId> {
        while self.running.len() < self.most_at_once
            && let Some(call) = self.take_next()
        {
            self.start(call);
        }
        std::iter::from_fn(|| self.interrupt_one()).collect()
    }

    fn take_next(&mut self) -> Option<Call> {
        let is_free = |call: &Call| call.is_free_of(&self.running);
        if self.gone_ahead >= MOST_AHEAD_OF_BACKGROUND
            && self.replies_have_a_place()
            && self.waiting.iter().next()?.request.priority != Priority::Distress
            && let Some(call) = self.waiting.pop_if(|it| it.is_background() && is_free(it))
        {
            return Some(Call {
                interruptions: call.interruptions.max(MOST_INTERRUPTIONS),
                ..call
            });
        }
        self.waiting.pop_if(is_free)
    }

    fn interrupt_one(&mut self) -> Option<CallId> {
        let is_free = |call: &Call| call.is_free_of(&self.running);
        let urgent =
            self.waiting.iter().take_while(|it| !it.is_background()).find(|it| is_free(it))?;
        let cannot_wait =
            urgent.request.priority == Priority::Distress || !self.replies_have_a_place();
        let (&id, _) = self.running.iter().rfind(|(_, (call, task))| {
            call.is_background()
                && !task.is_finished()
                && (call.interruptions < MOST_INTERRUPTIONS || cannot_wait)
        })?;
        let urgent = self.waiting.pop_if(is_free)?;
        let (call, _cut_off) = self.running.remove(&id)?;
        let doublings = call.interruptions.checked_sub(MOST_INTERRUPTIONS);
        let rest =
            doublings.map_or(Duration::ZERO, |it| FIRST_REST * (1 << it.min(MOST_DOUBLINGS)));
        let (interruptions, rests_until) =
            (call.interruptions.saturating_add(1), Instant::now() + rest);
        self.queue(Call { interruptions, rests_until, ..call });
        self.start(urgent);
        Some(id)
    }

    fn replies_have_a_place(&self) -> bool {
        self.running.values().any(|(call, _)| !call.is_background())
    }

    fn queue(&mut self, call: Call) {
        self.waiting.push(call.request.priority, &[call.request.person], call);
    }

    fn start(&mut self, call: Call) {
        let background_waits = self.waiting.iter().next_back().is_some_and(Call::is_background);
        let goes_ahead = background_waits && !call.is_background();
        self.gone_ahead = if goes_ahead { self.gone_ahead.saturating_add(1) } else { 0 };

        let (id, request, models) = (call.request.id, call.request.clone(), self.models.clone());
        let platform = request.place.and_then(|it| self.adapters.get(&it.chat.platform()).cloned());
        let answered = move |answer| Some(Event::Answered { call: id, answer });
        let work = async move {
            answered(call_model(&models, &request, platform.as_deref(), &|_| ()).await)
        };
        let task = tasks::spawn(&self.stream, Job::Call(id), work, answered(tasks::own_fault()));
        self.running.insert(id, (call, task));
    }
}
