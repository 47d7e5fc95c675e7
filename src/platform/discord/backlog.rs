//! Which chats have yet to be read on in, in what order, and what waits for each of them.

use std::{
    cmp::Reverse,
    collections::{HashMap, VecDeque},
    mem,
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBackoff};
use tokio::time::Instant;

use crate::{
    chat::{Bookmark, ChatId},
    platform::backoff::BACKOFF,
};

/// Past either, what is live in a chat goes ahead of its history, which is still asked for.
const LONGEST_HOLD: Duration = Duration::from_secs(30);
const MOST_HELD: usize = 1000;
/// A chat that has failed for this long, while most could be read, holds back no other.
const AWAITED_FOR: Duration = Duration::from_secs(600);
const LONGEST_REST: Duration = Duration::from_secs(60);
const LONGEST_REST_WHILE_HOLDING: Duration = Duration::from_secs(2);

/// `T` is something that has happened live.
#[derive(smart_default::SmartDefault)]
pub struct Backlog<T> {
    gaps: HashMap<ChatId, Gap<T>>,
    /// The gaps that are not being read, the next first.
    queue: VecDeque<ChatId>,
    /// How many of this session's gaps are in chats that have been written in.
    known_chats: usize,
    /// After a failure no read begins until then, since it may be all of Discord that fails.
    rests_until: Option<Instant>,
    #[default(BACKOFF.build())]
    pauses: ExponentialBackoff,
}

struct Gap<T> {
    from: Bookmark,
    hold: Hold<T>,
    failing_since: Option<Instant>,
    failures: u32,
}

/// Taken in first, what is live would overtake what was missed, and move the bookmark past it.
#[derive(Default)]
enum Hold<T> {
    #[default]
    Nothing,
    Since(Instant, Vec<T>),
    GivenUp,
}

impl<T> Hold<T> {
    fn release(&mut self) -> Vec<T> {
        match mem::replace(self, Self::GivenUp) {
            Self::Since(_, held) => held,
            Self::Nothing | Self::GivenUp => Vec::new(),
        }
    }
}

impl<T> Backlog<T> {
    /// A new session leaves a gap in every chat. One that is still open keeps its older beginning.
    pub fn begin(&mut self, bookmarks: impl IntoIterator<Item = Bookmark>) {
        for from in bookmarks {
            let chat = from.chat;
            let gap = Gap { from, hold: Hold::Nothing, failing_since: None, failures: 0 };
            self.gaps.entry(chat).or_insert(gap).failing_since = None;
        }
        let mut gaps = Vec::from_iter(self.gaps.values());
        gaps.sort_by_key(|gap| Reverse((matches!(gap.hold, Hold::Since(..)), gap.from.last)));
        self.queue = gaps.iter().map(|gap| gap.from.chat).collect();
        self.known_chats = self.awaited().count();
        self.rests_until = None;
        self.pauses = BACKOFF.build();
    }

    /// A gap to read now. It stays open until [`Backlog::close`].
    pub fn next(&mut self, now: Instant) -> Option<Bookmark> {
        self.rests_until.take_if(|until| *until <= now);
        let chat = self.queue.pop_front_if(|_| self.rests_until.is_none())?;
        Some(self.gaps.get(&chat)?.from.clone())
    }

    /// Whether something live is waiting for the next gap to be read. `None` if there is no next.
    pub fn next_is_urgent(&self) -> Option<bool> {
        Some(matches!(self.gaps.get(self.queue.front()?)?.hold, Hold::Since(..)))
    }

    pub fn rests_until(&self) -> Option<Instant> {
        self.rests_until
    }

    /// Returns what may be taken in now. Someone who is writing does not wait for the other chats.
    pub fn admit(&mut self, chat: ChatId, live: T, now: Instant) -> Vec<T> {
        let Some(Gap { hold, .. }) = self.gaps.get_mut(&chat) else { return vec![live] };
        match hold {
            Hold::GivenUp => return vec![live],
            Hold::Since(_, held) => {
                held.push(live);
                if held.len() > MOST_HELD {
                    return hold.release();
                }
            }
            Hold::Nothing => {
                *hold = Hold::Since(now, vec![live]);
                self.rests_until = None;
                if let Some(place) = self.queue.iter().position(|&queued| queued == chat) {
                    self.queue.remove(place);
                    self.queue.push_front(chat);
                }
            }
        }
        Vec::new()
    }

    pub fn held(&self, chat: ChatId) -> &[T] {
        match self.gaps.get(&chat) {
            Some(Gap { hold: Hold::Since(_, held), .. }) => held,
            _ => &[],
        }
    }

    /// The gap has been read, or never will be. Returns what was held for it.
    pub fn close(&mut self, chat: ChatId) -> Vec<T> {
        self.pauses = BACKOFF.build();
        let held = self.gaps.remove(&chat).map(|mut gap| gap.hold.release());
        if self.gaps.is_empty() {
            self.gaps.shrink_to_fit();
        }
        held.unwrap_or_default()
    }

    /// Returns what has been held for too long. `asked` is the wait that Discord has asked for.
    pub fn failed(&mut self, chat: ChatId, asked: Option<Duration>, now: Instant) -> Vec<T> {
        let Some(gap) = self.gaps.get_mut(&chat) else { return Vec::new() };
        gap.failing_since.get_or_insert(now);
        gap.failures = gap.failures.saturating_add(1);
        let is_awaited = matches!(gap.hold, Hold::Since(since, _) if now - since < LONGEST_HOLD);
        let is_overdue = !is_awaited && matches!(gap.hold, Hold::Since(..));
        // Each failure lets more chats pass, so that a few broken ones cannot hold up the rest.
        let place = if is_awaited { 0 } else { 16_usize.saturating_pow(gap.failures) };
        self.queue.insert(place.min(self.queue.len()), chat);
        // Reads that fail together count as one failure.
        let until = self.rests_until.get_or_insert_with(|| {
            now + asked.or_else(|| self.pauses.next()).unwrap_or_default().min(LONGEST_REST)
        });
        if is_awaited {
            *until = (*until).min(now + LONGEST_REST_WHILE_HOLDING);
        }
        if is_overdue { gap.hold.release() } else { Vec::new() }
    }

    pub fn is_read(&self, now: Instant) -> bool {
        let is_broken = |gap: &Gap<T>| gap.failing_since.is_some_and(|at| now - at >= AWAITED_FOR);
        self.awaited().all(is_broken) && self.awaited().count() * 2 <= self.known_chats
    }

    /// No opener goes to a DM in which nobody has written, so none waits for such a gap.
    fn awaited(&self) -> impl Iterator<Item = &Gap<T>> {
        self.gaps.values().filter(|gap| gap.from.last.is_some())
    }
}

#[cfg(test)]
#[path = "backlog_tests.rs"]
mod tests;
