//! Which committed message goes next in each chat: the most urgent, and then people in turn. One
//! person's messages keep their order, except that distress overtakes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use tokio_util::sync::CancellationToken;

use super::{
    delivery::{Route, Sending},
    fair_queue::FairQueue,
    gate::Gate,
    long_jobs::LongJobs,
    recording,
    stream::{Input, Stream},
};
use crate::{
    chat::{ChatId, Delivery, PersonId, PersonaId, Platform},
    mind::{Event, Priority, SendId, SendRequest},
    model::Speaker,
    platform::Adapters,
};

/// For each platform, so that one that is down cannot hold up the other.
const MOST_AT_ONCE: usize = 128;
/// Likewise. About a second of what a platform takes.
const MOST_REFUSALS: usize = 32;

pub struct Outbox {
    pub speaker: Option<Arc<Speaker>>,
    routes: HashMap<Platform, Arc<Route>>,
    stream: Stream,
    /// A chat has a lane while a message to it is waiting or on its way.
    lanes: HashMap<ChatId, Lane>,
    /// The chats whose next message may be able to go.
    changed: Vec<ChatId>,
    withdrawals: HashMap<SendId, CancellationToken>,
    refusals: HashMap<Platform, HashSet<SendId>>,
    has_dispatched: bool,
}

#[derive(Default)]
struct Lane {
    waiting: FairQueue<Priority, PersonId, Box<Sending>>,
    /// With the token that makes it give way.
    under_way: Option<(Priority, CancellationToken)>,
}

impl Outbox {
    /// From `stop` on it starts no attempt, and lets those under way finish.
    pub fn new(
        sender: &PersonaId,
        adapters: &Adapters,
        long_jobs: &Arc<LongJobs>,
        stream: &Stream,
        stop: &CancellationToken,
    ) -> Self {
        let routes = adapters.clone().into_iter().map(|(platform, adapter)| {
            let paced = adapter.clone();
            let attempts = Gate::paced(MOST_AT_ONCE, move || {
                let paced = paced.clone();
                async move { paced.wait_for_overall_turn().await }
            });
            let (long_jobs, stream, stop) = (long_jobs.clone(), stream.clone(), stop.clone());
            (
                platform,
                Arc::new(Route {
                    sender: sender.clone(),
                    adapter,
                    attempts,
                    long_jobs,
                    stream,
                    stop,
                }),
            )
        });
        let (routes, stream) = (routes.collect(), stream.clone());
        let (lanes, changed, withdrawals, refusals, has_dispatched) = Default::default();
        Self {
            speaker: None,
            routes,
            stream,
            lanes,
            changed,
            withdrawals,
            refusals,
            has_dispatched,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.withdrawals.is_empty()
    }

    /// What comes before the first dispatch was left over from the last run.
    pub fn push(&mut self, request: SendRequest) {
        let (send, chat) = (request.id, request.message.place.chat);
        let refusals = self.refusals.entry(chat.platform()).or_default();
        let has_room = |_: &_| {
            request.priority != Priority::Refusal
                || refusals.len() < MOST_REFUSALS && refusals.insert(send)
        };
        let Some(route) = self.routes.get(&chat.platform()).filter(has_room) else {
            let dropped = Event::Delivered { send, outcome: Delivery::Dropped };
            return self.stream.report(Input::Event(dropped));
        };
        let sending = Sending::new(request, route.clone(), !self.has_dispatched);
        self.withdrawals.insert(send, sending.withdrawn.clone());
        match self.speaker.clone().filter(|_| sending.is_to_be_spoken()) {
            Some(speaker) => drop(tokio::spawn(recording::record(sending, speaker))),
            None => self.line_up(sending),
        }
    }

    pub fn line_up(&mut self, sending: Box<Sending>) {
        self.lane(sending.request.message.place.chat).push(sending);
    }

    pub fn withdraw(&self, send: SendId) {
        if let Some(withdrawn) = self.withdrawals.get(&send) {
            withdrawn.cancel();
        }
    }

    pub fn finished(&mut self, chat: ChatId, send: SendId) {
        self.withdrawals.remove(&send);
        self.refusals.entry(chat.platform()).or_default().remove(&send);
        self.lane(chat).under_way = None;
    }

    /// It has given way, and is still the first of its person's.
    pub fn put_back(&mut self, sending: Box<Sending>) {
        let lane = self.lane(sending.request.message.place.chat);
        lane.under_way = None;
        let later = lane.waiting.remove(|it| it.request.person == sending.request.person);
        [sending].into_iter().chain(later).for_each(|sending| lane.push(sending));
    }

    pub fn dispatch(&mut self) {
        self.has_dispatched = true;
        for chat in self.changed.drain(..) {
            let idle = self.lanes.get_mut(&chat).filter(|lane| lane.under_way.is_none());
            let Some(lane) = idle else { continue };
            let Some(mut sending) = lane.waiting.pop() else {
                self.lanes.remove(&chat);
                continue;
            };
            sending.give_way = CancellationToken::new();
            lane.under_way = Some((sending.request.priority, sending.give_way.clone()));
            tokio::spawn(sending.run());
        }
    }

    fn lane(&mut self, chat: ChatId) -> &mut Lane {
        self.changed.push(chat);
        self.lanes.entry(chat).or_default()
    }
}

impl Lane {
    /// What its person has waiting becomes as urgent, and so neither falls behind it nor holds it up.
    fn push(&mut self, sending: Box<Sending>) {
        let SendRequest { person, priority, .. } = sending.request;
        let earlier = self.waiting.remove(|it| {
            let is_less_urgent = it.request.priority > priority;
            it.request.person == person && is_less_urgent && priority != Priority::Distress
        });
        for mut sending in earlier.into_iter().chain([sending]) {
            sending.request.priority = priority;
            self.waiting.push(priority, &[person], sending);
        }
        if let Some((_, give_way)) = self.under_way.as_ref().filter(|it| it.0 > priority) {
            give_way.cancel();
        }
    }
}
