//! What is going wrong with the platforms just now: connections that are down, and sends that fail.

use std::{collections::BTreeMap, sync::Arc};

use chrono::Duration;
use parking_lot::Mutex;

use super::clock;
use crate::chat::{ChatId, Platform, Time};

const MOST_CHATS: usize = 1000;
/// A message that is still being tried fails again sooner. One that was given up shows for this long.
const FRESH_FOR: Duration = Duration::minutes(90);

#[derive(Clone)]
pub struct Outage {
    pub since: Time,
    pub latest: Time,
    pub cause: String,
}

#[derive(Clone, Default)]
pub struct Outages(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    connections: BTreeMap<Platform, Outage>,
    sends: BTreeMap<ChatId, Outage>,
}

impl Outages {
    /// `None` once it is up.
    pub fn note_connection(&self, platform: Platform, cause: Option<String>) {
        note(&mut self.0.lock().connections, platform, cause);
    }

    /// `None` for one that has arrived.
    pub fn note_send(&self, chat: ChatId, cause: Option<String>) {
        let sends = &mut self.0.lock().sends;
        if cause.is_some() {
            forget_stale(sends);
        }
        if sends.len() < MOST_CHATS || sends.contains_key(&chat) {
            note(sends, chat, cause);
        }
    }

    pub fn connections(&self) -> BTreeMap<Platform, Outage> {
        self.0.lock().connections.clone()
    }

    /// The chats to which the latest send failed, the earliest first.
    pub fn sends(&self) -> Vec<(ChatId, Outage)> {
        let sends = &mut self.0.lock().sends;
        forget_stale(sends);
        let mut sends = Vec::from_iter(sends.clone());
        sends.sort_by_key(|(_, it)| it.since);
        sends
    }
}

fn forget_stale(sends: &mut BTreeMap<ChatId, Outage>) {
    let now = clock::now();
    sends.retain(|_, it| now - it.latest < FRESH_FOR);
}

fn note<K: Ord>(all: &mut BTreeMap<K, Outage>, key: K, cause: Option<String>) {
    let (earlier, latest) = (all.remove(&key), clock::now());
    let since = earlier.map_or(latest, |it| it.since);
    all.extend(cause.map(|cause| (key, Outage { since, latest, cause })));
}
