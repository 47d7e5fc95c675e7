//! Who and where. Ids are written as operators write them: `telegram:123`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Platform {
    Discord,
    Telegram,
    /// The terminal and scenarios.
    Local,
}

impl Platform {
    const ALL: [Self; 3] = [Self::Discord, Self::Telegram, Self::Local];

    pub fn name(self) -> &'static str {
        match self {
            Self::Discord => "discord",
            Self::Telegram => "telegram",
            Self::Local => "local",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not an id; write the platform and a number, as in `telegram:123`")]
pub struct BadId(String);

fn parse_id(text: &str) -> Option<(Platform, i64)> {
    let (name, number) = text.split_once(':')?;
    let named = |platform: &Platform| platform.name().eq_ignore_ascii_case(name.trim());
    Some((Platform::ALL.into_iter().find(named)?, number.trim().parse().ok()?))
}

macro_rules! platform_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name {
            pub platform: Platform,
            pub number: i64,
        }

        impl $name {
            pub const fn new(platform: Platform, number: i64) -> Self {
                Self { platform, number }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}:{}", self.platform.name(), self.number)
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                let (platform, number) = parse_id(text).ok_or_else(|| BadId(text.to_owned()))?;
                Ok(Self { platform, number })
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                text.parse()
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }
    };
}

platform_id! {
    /// One account on one platform.
    AccountId
}

platform_id! {
    /// A Telegram group, or a Discord server, channel or thread.
    GroupId
}

/// An address. What may be remembered there is its [`Scope`](super::Scope).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatId {
    Dm(AccountId),
    Group(GroupId),
}

impl ChatId {
    pub fn platform(self) -> Platform {
        match self {
            Self::Dm(person) => person.platform,
            Self::Group(group) => group.platform,
        }
    }

    pub fn is_dm(self) -> bool {
        matches!(self, Self::Dm(_))
    }
}

impl fmt::Display for ChatId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dm(person) => write!(f, "dm:{person}"),
            Self::Group(group) => write!(f, "group:{group}"),
        }
    }
}

/// A Telegram forum topic. A Discord thread is a channel, and so a chat of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThreadId(pub i32);

/// The Discord channel that a DM lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DmChannelId(pub i64);

impl AccountId {
    /// Stands for someone whose id is not kept. No platform gives it out.
    pub fn nobody(platform: Platform) -> Self {
        Self::new(platform, -1)
    }
}

/// Unique within its chat, and rising with time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MessageId(pub i64);

impl MessageId {
    /// Discord's ids begin with the milliseconds since 2015.
    pub fn first_on_discord_at(at: super::Time) -> Self {
        Self((at.timestamp_millis() - 1_420_070_400_000).max(0).saturating_mul(1 << 22))
    }
}

/// Where a message appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub chat: ChatId,
    pub thread: Option<ThreadId>,
}

impl From<ChatId> for Place {
    fn from(chat: ChatId) -> Self {
        Self { chat, thread: None }
    }
}

/// Of something that a monitor found. A keyed hash, which stays the same when it is found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InsightId(pub u64);
