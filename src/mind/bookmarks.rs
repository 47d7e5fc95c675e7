//! Which messages have been taken in: so that none is answered twice, and none is missed.

use std::collections::BTreeMap;

use chrono::{Duration, DurationRound};
use serde::{Deserialize, Serialize};

use super::{Step, TieId, contact::Contact, rush::Aside};
use crate::{
    chat::{Bookmark, GroupId, Message, MessageId, Origin, PersonId, Platform, Time},
    store::{Record, Result, Store},
};

const IDS_KEPT: usize = 12;
const RECENT: Duration = Duration::days(7);
/// Each costs a request as the bot connects.
const MOST_BOOKMARKS: usize = 1000;

/// A person's latest messages in a chat. Ids start again under a new bot token, so time leads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seen(Vec<(i64, MessageId)>);

impl Seen {
    /// False if the message was seen before. Anything older than all that are kept was.
    pub fn insert(&mut self, sent_at: Time, id: MessageId) -> bool {
        let mark = (sent_at.timestamp(), id);
        match self.0.binary_search(&mark) {
            Ok(_) => return false,
            Err(0) if self.0.len() == IDS_KEPT => return false,
            Err(place) => self.0.insert(place, mark),
        }
        self.0.drain(..self.0.len().saturating_sub(IDS_KEPT));
        true
    }

    pub fn latest(&self) -> Option<MessageId> {
        self.0.last().map(|&(_, id)| id)
    }
}

/// Ties by the day on which they were last active, so that the recent ones are found at once.
#[derive(Clone, Serialize, Deserialize)]
struct LastRead {
    day: Time,
    tie: TieId,
    within: Vec<GroupId>,
    last: MessageId,
}

impl LastRead {
    fn of(Contact { id, tie, .. }: &Contact) -> Option<Self> {
        // Someone may have used only slash commands.
        let last = tie.seen.latest().or(tie.last_heard.map(MessageId::first_on_discord_at))?;
        Some(Self { day: tie.active_on?, tie: *id, within: tie.within.clone(), last })
    }
}

impl Record for LastRead {
    const KIND: &'static str = "last-read";
    type Key = (Time, TieId);

    fn key(&self) -> Self::Key {
        (self.day, self.tie)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.tie.person)
    }
}

/// One of the two has written. Only Discord needs a bookmark: Telegram keeps what was not fetched.
pub fn renew(step: &mut Step, contact: &mut Contact) -> Result<()> {
    if contact.id.chat.platform() != Platform::Discord {
        return Ok(());
    }
    if let Some(before) = LastRead::of(contact) {
        step.store.remove(&before);
    }
    contact.tie.active_on = step.now.duration_trunc(Duration::days(1)).ok();
    LastRead::of(contact).map_or(Ok(()), |after| step.store.put(&after))
}

/// Where to read on in each recently active Discord chat, the latest first.
pub fn bookmarks(store: &Store, now: Time) -> Result<Vec<Bookmark>> {
    let mut chats = BTreeMap::new();
    for read in store.scan_back::<LastRead>(()) {
        let LastRead { day, tie: TieId { chat, .. }, within, last } = read?;
        if day + Duration::days(1) < now - RECENT || chats.len() == MOST_BOOKMARKS {
            break;
        }
        let bookmark = chats.entry(chat).or_insert(Bookmark { chat, within, last });
        bookmark.last = bookmark.last.max(last);
    }
    for aside in store.scan::<Aside>(()) {
        let Message { place, within, origin, .. } = aside?.message;
        if let (Platform::Discord, Origin::Typed(last)) = (place.chat.platform(), origin) {
            chats.entry(place.chat).or_insert(Bookmark { chat: place.chat, within, last });
        }
    }
    let mut bookmarks: Vec<_> = chats.into_values().collect();
    bookmarks.sort_by_key(|bookmark| std::cmp::Reverse(bookmark.last));
    bookmarks.truncate(MOST_BOOKMARKS);
    Ok(bookmarks)
}
