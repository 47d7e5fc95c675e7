//! Telegram renumbers a group that becomes a supergroup. Inside, it keeps its first id.

use serde::{Deserialize, Serialize};

use crate::{
    chat::{ChatId, GroupId, Place},
    store::{Result, Store, record},
};

const INWARD: &str = "inward";
const OUTWARD: &str = "outward";

#[derive(Clone, Serialize, Deserialize)]
struct Move {
    inward: bool,
    from: GroupId,
    to: GroupId,
}

record! {
    Move as "move",
    key: (&'static str, GroupId) = |it| (if it.inward { INWARD } else { OUTWARD }, it.from),
    about: |_| None
}

pub fn record(store: &mut Store, old: GroupId, new: GroupId) -> Result<()> {
    store.put(&Move { inward: true, from: new, to: old })?;
    store.put(&Move { inward: false, from: old, to: new })
}

/// The chat as the store knows it.
pub fn inward(store: &Store, chat: ChatId) -> Result<ChatId> {
    follow(store, INWARD, chat)
}

/// The place as the platform knows it.
pub fn outward(store: &Store, place: Place) -> Result<Place> {
    Ok(Place { chat: follow(store, OUTWARD, place.chat)?, ..place })
}

fn follow(store: &Store, direction: &'static str, chat: ChatId) -> Result<ChatId> {
    let ChatId::Group(group) = chat else { return Ok(chat) };
    Ok(store.get::<Move>((direction, group))?.map_or(chat, |moved| ChatId::Group(moved.to)))
}
