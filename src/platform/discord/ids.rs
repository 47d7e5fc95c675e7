//! Between Discord's ids and ours. Both have 64 bits, but serenity panics at zero.

use std::num::NonZeroU64;

use serenity::all::{ChannelId, UserId};

use crate::chat::{AccountId, DmChannelId, GroupId, MessageId, Platform};

pub fn person(user: UserId) -> AccountId {
    AccountId::new(Platform::Discord, user.get().cast_signed())
}

/// Of a server, a channel or a thread.
pub fn group(id: impl Into<u64>) -> GroupId {
    GroupId::new(Platform::Discord, id.into().cast_signed())
}

pub fn dm_channel(id: ChannelId) -> DmChannelId {
    DmChannelId(id.get().cast_signed())
}

pub fn message(id: serenity::all::MessageId) -> MessageId {
    MessageId(id.get().cast_signed())
}

/// Zero becomes an id that Discord does not know.
pub fn snowflake<Id: From<NonZeroU64>>(number: i64) -> Id {
    NonZeroU64::new(number.cast_unsigned()).unwrap_or(NonZeroU64::MIN).into()
}
