//! Fetching what happened in a chat while the bot was not listening.

use std::collections::BTreeMap;

use chrono::{TimeDelta, Utc};
use serde::Deserialize;
use serde_json::Value;
use serenity::{
    all::{ChannelId, UserId},
    http::{LightMethod, Request, Route},
};

use super::{failure::Failure, ids, incoming, rest::Rest, wire::Posted};
use crate::chat::{Bookmark, MessageId};

const PAGE: usize = 100;
const PAGES_BACK: usize = 10;
/// A token may be years older than the store.
const OLDEST_FIRST_MESSAGE: TimeDelta = TimeDelta::days(30);

/// One odd message does not cost the whole page, nor count as deleted.
type Messages = BTreeMap<MessageId, Option<Posted>>;

#[derive(Default)]
pub struct Missed {
    /// The oldest first.
    pub written: Vec<Posted>,
    pub edited: Vec<Posted>,
    pub deleted: Vec<MessageId>,
}

pub async fn since(rest: &Rest, me: UserId, bookmark: &Bookmark) -> Result<Missed, Failure> {
    rest.in_channel(bookmark.chat, |channel| read(rest, me, bookmark, channel)).await
}

async fn read(
    rest: &Rest,
    me: UserId,
    bookmark: &Bookmark,
    channel: ChannelId,
) -> Result<Missed, Failure> {
    let mut messages = page(rest, channel, None).await?;
    // Under another bot's token, a DM is another channel.
    let is_same_channel =
        !bookmark.chat.is_dm() || bookmark.channel == Some(ids::dm_channel(channel));
    let deleted = if is_same_channel { deleted(&bookmark.recent, &messages) } else { Vec::new() };
    let last = match bookmark.last {
        Some(last) => {
            read_back(rest, channel, last, &mut messages).await?;
            last
        }
        None => last_answered(me, &messages),
    };
    let written = messages.split_off(&MessageId(last.0.saturating_add(1)));
    let is_edited_since = |posted: &Posted| {
        incoming::is_edited(posted)
            && posted.edited_timestamp.map(MessageId::first_on_discord_at) > Some(last)
    };
    // A fetched message does not name its server.
    let guild_id = bookmark.within.first().map(|server| ids::snowflake(server.number));
    let of_people = |messages: Messages| {
        let posted = messages.into_values().flatten().filter(incoming::is_from_a_person);
        posted.map(move |posted| Posted { guild_id, ..posted })
    };
    Ok(Missed {
        written: of_people(written).collect(),
        edited: of_people(messages).filter(is_edited_since).collect(),
        deleted,
    })
}

/// A bookmark may lie days of chatter back. Then only the two ends of the gap are read.
async fn read_back(
    rest: &Rest,
    channel: ChannelId,
    last: MessageId,
    messages: &mut Messages,
) -> Result<(), Failure> {
    for pages in 1..=PAGES_BACK {
        let oldest = messages.keys().copied().next().unwrap_or(last);
        if oldest <= last || messages.len() < pages * PAGE {
            break;
        }
        let from = if pages < PAGES_BACK { ("before", oldest) } else { ("after", last) };
        messages.extend(page(rest, channel, Some(from)).await?);
    }
    Ok(())
}

/// Those that the latest page would hold. Where the bot may not read, that page is empty.
fn deleted(taken_in: &[MessageId], latest: &Messages) -> Vec<MessageId> {
    let Some(oldest) = latest.keys().next() else { return Vec::new() };
    let is_gone = |id: &&_| (latest.len() < PAGE || *id > oldest) && !latest.contains_key(*id);
    taken_in.iter().filter(is_gone).copied().collect()
}

/// Where to begin in a DM of which nothing is stored.
fn last_answered(me: UserId, latest: &Messages) -> MessageId {
    let mine = latest.values().flatten().rfind(|posted| posted.author.id == me);
    let oldest = MessageId::first_on_discord_at(Utc::now() - OLDEST_FIRST_MESSAGE);
    mine.map_or(oldest, |posted| ids::message(posted.id).max(oldest))
}

async fn page(
    rest: &Rest,
    channel_id: ChannelId,
    from: Option<(&'static str, MessageId)>,
) -> Result<Messages, Failure> {
    let mut query = vec![("limit", PAGE.to_string())];
    query.extend(from.map(|(side, id)| (side, id.0.cast_unsigned().to_string())));
    let request = Request::new(Route::ChannelMessages { channel_id }, LightMethod::Get);
    let page: Vec<Value> = rest.fetch(request.params(Some(query))).await?;
    let entry = |message: Value| {
        let id = ids::message(Deserialize::deserialize(&message["id"]).ok()?);
        Some((id, Posted::deserialize(message).ok()))
    };
    Ok(page.into_iter().filter_map(entry).collect())
}
