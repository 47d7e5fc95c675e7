//! Merging a chat's history with what the gateway has brought meanwhile.
//!
//! A history may run ahead of the gateway, and so of the event that says that its channel has
//! turned private. It then waits, since otherwise its newest words would have to count as private.

use std::{collections::HashMap, time::Duration};

use tokio::time::{Instant, sleep_until};

use super::{handover::Change, history::Missed, session::Source, wire::Posted};
use crate::chat::{ChatId, Time};

/// If our clock is behind, what looks newer than the session is not, and never comes over it.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Those that have been read and are yet to be merged.
#[derive(Default)]
pub struct Histories(HashMap<ChatId, Waiting>);

struct Waiting {
    missed: Missed,
    /// `None` in a DM, which is private whatever happens.
    last_worded: Option<Time>,
    until: Instant,
}

impl Histories {
    pub fn add(&mut self, chat: ChatId, missed: Missed) {
        let posted = missed.written.iter().chain(&missed.edited);
        let last_worded = posted.filter(|it| it.guild_id.is_some()).map(Posted::worded_at).max();
        self.0.insert(chat, Waiting { missed, last_worded, until: Instant::now() + LONGEST_WAIT });
    }

    /// Whether the chat's history has been read, and the gateway has come as far.
    pub fn is_told(&self, chat: ChatId, held: &[Change], session_began: Time) -> bool {
        self.0.get(&chat).is_some_and(|it| it.last_worded <= Some(told_until(held, session_began)))
    }

    pub async fn overdue(&self) -> ChatId {
        let Some((&chat, waiting)) = self.0.iter().min_by_key(|(_, it)| it.until) else {
            return std::future::pending().await;
        };
        sleep_until(waiting.until).await;
        chat
    }

    /// A message may be in both. The gateway's copy goes first, since it has the nickname, and the
    /// history's then counts only if that one came blank.
    pub fn merge(&mut self, chat: ChatId, held: Vec<Change>, session_began: Time) -> Vec<Change> {
        let missed = self.0.remove(&chat).map(|it| it.missed).unwrap_or_default();
        let source = Source::History { told_until: told_until(&held, session_began) };
        let mut changes = vec![Change::Deleted(missed.deleted)];
        changes.extend(missed.edited.into_iter().map(|it| Change::Edited(it.into(), source)));
        let (mut new, amendments): (Vec<_>, Vec<_>) =
            held.into_iter().partition(|it| it.id().is_some());
        new.extend(missed.written.into_iter().map(|it| Change::Written(it.into(), source)));
        new.sort_by_key(Change::id);
        changes.into_iter().chain(new).chain(amendments).collect()
    }
}

/// The gateway tells of each channel in order.
fn told_until(held: &[Change], session_began: Time) -> Time {
    held.iter().filter_map(Change::worded_at).fold(session_began, Time::max)
}
