//! Which model call runs next: the most urgent, and then people in turn. Background work gives way
//! to a call that someone waits for, and never keeps the last place from one.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::Callers;
use crate::{
    chat::{ModelFailure, PersonId, PersonaId},
    mind::{CallId, Event, Priority, Request},
    runtime::{
        fair_queue::FairQueue,
        model_call::call_model,
        stream::{Input, Job},
        tasks,
    },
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

#[derive(Default)]
pub struct Line {
    waiting: FairQueue<Priority, Option<PersonId>, Call>,
    running: Running,
    /// The calls that have begun while background work waited.
    gone_ahead: u32,
    /// The calls that were cut off, and whose minds have yet to pay for another try.
    unpaid: BTreeMap<Key, Notice>,
}

/// Each character numbers its calls by itself.
type Key = (PersonaId, CallId);

#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Due,
    Given,
}

type Running = BTreeMap<Key, (Call, AbortOnDropHandle<()>)>;

struct Call {
    key: Key,
    request: Arc<Request>,
    interruptions: u8,
    rests_until: Instant,
}

impl Call {
    fn is_background(&self) -> bool {
        self.request.priority >= Priority::Background
    }

    /// A character has one call of each priority at a time for a chat, and a reading beside it.
    /// Its extraction has no chat, and so never takes more than one place.
    fn is_free_of(&self, running: &Running, unpaid: &BTreeMap<Key, Notice>) -> bool {
        let lane = |Self { request, .. }: &Self| {
            (
                request.place.map(|place| place.chat),
                request.priority,
                request.prompt.task.is_reading(),
            )
        };
        self.rests_until <= Instant::now()
            && !unpaid.contains_key(&self.key)
            && running.values().all(|(it, _)| it.key.0 != self.key.0 || lane(it) != lane(self))
    }
}

impl Line {
    pub fn push(&mut self, caller: PersonaId, request: Request) {
        self.queue(Call {
            key: (caller, request.id),
            request: Arc::new(request),
            interruptions: 0,
            rests_until: Instant::now(),
        });
    }

    /// The last in line is of whoever has the most waiting. It is tried again as after an outage.
    pub fn turn_away_excess(&mut self, priority: Priority, callers: &Callers) {
        let line = self.waiting.iter().filter(|it| it.request.priority == priority);
        let Some(key) = line.map(|it| &it.key).nth(MOST_WAITING).cloned() else { return };
        self.forget(&key);
        let (Some(caller), call) = (callers.get(&key.0), key.1) else { return };
        let cause = "too many calls wait for the built-in model".to_owned();
        let answer =
            Err(ModelFailure::Unavailable { cause, retry_after: Some(Duration::from_secs(60)) });
        caller.stream.report(Input::Ended(Job::Call(call), Some(Event::Answered { call, answer })));
    }

    pub fn forget(&mut self, call: &Key) {
        self.unpaid.remove(call);
        if self.running.remove(call).is_none() {
            self.waiting.remove(|it| it.key == *call);
        }
    }

    pub fn move_calls(&mut self, caller: &PersonaId, to: &mut Self) {
        self.waiting.remove(|it| it.key.0 == *caller).into_iter().for_each(|call| to.queue(call));
        to.running.extend(self.running.extract_if(.., |key, _| key.0 == *caller));
        to.unpaid.extend(self.unpaid.extract_if(.., |key, _| key.0 == *caller));
    }

    /// Returns the calls of `me` that have been cut off. Any other character is woken to ask for its own.
    pub fn dispatch(&mut self, me: &PersonaId, most: usize, callers: &Callers) -> Vec<CallId> {
        self.unpaid.retain(|key, notice| (&key.0, *notice) != (me, Notice::Given));
        while self.running.len() < most
            && let Some(call) = self.take_next()
        {
            self.start(call, callers);
        }
        while let Some(key) = self.interrupt_one(callers) {
            if let Some(other) = callers.get(&key.0).filter(|_| key.0 != *me) {
                other.stream.report(Input::Nudge);
            }
            self.unpaid.insert(key, Notice::Due);
        }
        let own = self.unpaid.iter_mut().filter(|(key, _)| key.0 == *me);
        let give = |(key, notice): (&Key, &mut Notice)| {
            *notice = Notice::Given;
            key.1
        };
        own.map(give).collect()
    }

    fn take_next(&mut self) -> Option<Call> {
        let is_free = |call: &Call| call.is_free_of(&self.running, &self.unpaid);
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

    fn interrupt_one(&mut self, callers: &Callers) -> Option<Key> {
        let is_free = |call: &Call| call.is_free_of(&self.running, &self.unpaid);
        let urgent =
            self.waiting.iter().take_while(|it| !it.is_background()).find(|it| is_free(it))?;
        let cannot_wait =
            urgent.request.priority == Priority::Distress || !self.replies_have_a_place();
        let (key, _) = self.running.iter().rfind(|(_, (call, task))| {
            call.is_background()
                && !task.is_finished()
                && (call.interruptions < MOST_INTERRUPTIONS || cannot_wait)
        })?;
        let (key, urgent) = (key.clone(), self.waiting.pop_if(is_free)?);
        let (call, _cut_off) = self.running.remove(&key)?;
        let doublings = call.interruptions.checked_sub(MOST_INTERRUPTIONS);
        let rest =
            doublings.map_or(Duration::ZERO, |it| FIRST_REST * (1 << it.min(MOST_DOUBLINGS)));
        let (interruptions, rests_until) =
            (call.interruptions.saturating_add(1), Instant::now() + rest);
        self.queue(Call { interruptions, rests_until, ..call });
        self.start(urgent, callers);
        Some(key)
    }

    fn replies_have_a_place(&self) -> bool {
        self.running.values().any(|(call, _)| !call.is_background())
    }

    fn queue(&mut self, call: Call) {
        self.waiting.push(call.request.priority, &[call.request.person], call);
    }

    fn start(&mut self, call: Call, callers: &Callers) {
        let Some(caller) = callers.get(&call.key.0) else { return };
        let background_waits = self.waiting.iter().next_back().is_some_and(Call::is_background);
        let goes_ahead = background_waits && !call.is_background();
        self.gone_ahead = if goes_ahead { self.gone_ahead.saturating_add(1) } else { 0 };

        let (id, request, services) =
            (call.request.id, call.request.clone(), caller.services.clone());
        let platform =
            request.place.and_then(|it| caller.adapters.get(&it.chat.platform()).cloned());
        let answered = move |answer| Some(Event::Answered { call: id, answer });
        let work = async move {
            answered(call_model(&services, &request, platform.as_deref(), &|_| ()).await)
        };
        let task = tasks::spawn(&caller.stream, Job::Call(id), work, answered(tasks::own_fault()));
        self.running.insert(call.key.clone(), (call, task));
    }
}
