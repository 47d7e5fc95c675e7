//! Sends committed letters: in order within a chat, and in parallel between chats.

use std::{
    collections::{HashMap, VecDeque, hash_map::Entry},
    time::Duration,
};

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{
    courier::{Couriers, Errand},
    stream::Stream,
};
use crate::{
    chat::{ChatId, Delivery, Place, Platform},
    mind::{Event, SendId, SendRequest},
    platform::Inbox,
};

/// For each platform, so that one that is down cannot hold up the other.
const MOST_AT_ONCE: usize = 128;
/// Until the bot is up and can store a confirmation. Otherwise one that fails at every start
/// would send a copy each time.
const LEFT_OVER_WAITS: Duration = Duration::from_secs(1);

pub struct Outbox {
    couriers: Couriers,
    stream: Stream,
    stop: CancellationToken,
    /// A chat has a lane while a letter to it is waiting or on its way.
    lanes: HashMap<ChatId, VecDeque<Errand>>,
    letters: HashMap<SendId, (ChatId, CancellationToken)>,
    traffic: HashMap<Platform, Traffic>,
    has_dispatched: bool,
}

#[derive(Default)]
struct Traffic {
    under_way: usize,
    /// Chats whose next letter may go.
    ready: VecDeque<ChatId>,
}

impl Outbox {
    /// From `stop` on it starts no send, and lets those under way finish.
    pub fn new(couriers: Couriers, stream: Stream, stop: CancellationToken) -> Self {
        Self {
            couriers,
            stream,
            stop,
            lanes: HashMap::new(),
            letters: HashMap::new(),
            traffic: HashMap::new(),
            has_dispatched: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn push(&mut self, request: Box<SendRequest>) {
        let (chat, withdrawn) = (request.message.place.chat, CancellationToken::new());
        self.letters.insert(request.id, (chat, withdrawn.clone()));
        let lane = self.lanes.entry(chat).or_insert_with(|| {
            self.traffic.entry(chat.platform()).or_default().ready.push_back(chat);
            VecDeque::new()
        });
        let (stop, stream) = (self.stop.clone(), self.stream.clone());
        lane.push_back(Errand { request, withdrawn, stop, stream });
    }

    pub fn typing(&self, place: Place) {
        if let Some(courier) = self.couriers.get(&place.chat.platform()).cloned() {
            tokio::spawn(async move { courier.typing(place).await });
        }
    }

    pub fn show_status(&self, text: &str) {
        self.couriers.values().for_each(|courier| courier.show_status(text));
    }

    pub fn withdraw(&self, send: SendId) {
        if let Some((_, withdrawn)) = self.letters.get(&send) {
            withdrawn.cancel();
        }
    }

    pub fn finished(&mut self, send: SendId) {
        let Some((chat, _)) = self.letters.remove(&send) else { return };
        let traffic = self.traffic.entry(chat.platform()).or_default();
        traffic.under_way -= 1;
        match self.lanes.entry(chat) {
            Entry::Occupied(lane) if lane.get().is_empty() => drop(lane.remove()),
            _ => traffic.ready.push_back(chat),
        }
    }

    /// What the first call finds was left over from the last run.
    pub fn dispatch(&mut self) {
        let is_left_over = !std::mem::replace(&mut self.has_dispatched, true);
        for (platform, traffic) in &mut self.traffic {
            while traffic.under_way < MOST_AT_ONCE
                && let Some(chat) = traffic.ready.pop_front()
                && let Some(errand) = self.lanes.get_mut(&chat).and_then(VecDeque::pop_front)
            {
                traffic.under_way += 1;
                let courier = self.couriers.get(platform).cloned();
                tokio::spawn(async move {
                    if is_left_over {
                        errand.stop.run_until_cancelled(sleep(LEFT_OVER_WAITS)).await;
                        if errand.stream.stored().await.is_err() {
                            return;
                        }
                    }
                    let outcome = match courier {
                        Some(courier) => courier.deliver(&errand).await,
                        None => Delivery::Dropped,
                    };
                    errand
                        .stream
                        .report(Event::Delivered { send: errand.request.id, outcome })
                        .await;
                });
            }
        }
    }
}
