//! The gateway's events about servers, as far as they bear on permissions.

use serde::{Deserialize, de::DeserializeOwned};
use serde_with::{As, DefaultOnError, Same, VecSkipError};
use serenity::all::{ChannelId, ChannelType, GuildId, Permissions, RoleId, TargetId, UserId};
use tracing::warn;

pub enum News {
    /// All of a server, at the start of a session or when the bot joins it.
    Described(Server),
    /// Its channels are left out.
    Changed(Server),
    Gone(GuildId),
    Role(GuildId, Role),
    RoleGone(GuildId, RoleId),
    Channel(GuildId, Channel),
    ChannelGone(GuildId, ChannelId),
    /// Something has changed there, or in any server, and there is no telling what.
    Unreadable(Option<GuildId>),
}

#[derive(Deserialize)]
pub struct Server {
    pub id: GuildId,
    pub name: Option<String>,
    pub owner_id: Option<UserId>,
    /// One that cannot be read grants nothing.
    #[serde(default, with = "As::<VecSkipError<Same>>")]
    pub roles: Vec<Role>,
    #[serde(default, with = "As::<VecSkipError<Same>>")]
    pub channels: Vec<Channel>,
}

#[derive(Deserialize)]
pub struct Role {
    pub id: RoleId,
    pub permissions: Permissions,
}

#[derive(Deserialize)]
pub struct Channel {
    pub id: ChannelId,
    #[serde(rename = "type")]
    pub kind: ChannelType,
    #[serde(default)]
    pub flags: u64,
    pub nsfw: Option<bool>,
    /// `None` unless each of them can be read.
    #[serde(default, with = "As::<DefaultOnError>")]
    pub permission_overwrites: Option<Vec<Overwrite>>,
}

#[derive(Deserialize)]
pub struct Overwrite {
    /// A role's or a member's.
    pub id: TargetId,
    pub allow: Permissions,
    pub deny: Permissions,
}

#[derive(Deserialize)]
struct Of<Id> {
    id: Id,
}

#[derive(Deserialize)]
struct In {
    guild_id: GuildId,
}

#[derive(Deserialize)]
struct RoleChange {
    role: Role,
}

#[derive(Deserialize)]
struct RoleDeletion {
    role_id: RoleId,
}

impl News {
    /// `None` for an event about something else.
    pub fn read(name: &str, json: &str) -> Option<Self> {
        let news = match name {
            "GUILD_CREATE" => parse(json).map(Self::Described),
            "GUILD_UPDATE" => parse(json).map(Self::Changed),
            "GUILD_DELETE" => parse(json).map(|Of { id }| Self::Gone(id)),
            "GUILD_ROLE_CREATE" | "GUILD_ROLE_UPDATE" => {
                within(json).map(|(server, RoleChange { role })| Self::Role(server, role))
            }
            "GUILD_ROLE_DELETE" => within(json)
                .map(|(server, RoleDeletion { role_id })| Self::RoleGone(server, role_id)),
            "CHANNEL_CREATE" | "CHANNEL_UPDATE" | "CHANNEL_DELETE" if is_of_a_dm(json) => {
                return None;
            }
            "CHANNEL_CREATE" | "CHANNEL_UPDATE" => {
                within(json).map(|(server, channel)| Self::Channel(server, channel))
            }
            "CHANNEL_DELETE" => {
                within(json).map(|(server, Of { id })| Self::ChannelGone(server, id))
            }
            _ => return None,
        };
        news.or_else(|| {
            warn!(
                "a {name} from Discord has an unknown form; its server's channels count as private"
            );
            let is_its_own = matches!(name, "GUILD_CREATE" | "GUILD_UPDATE" | "GUILD_DELETE");
            let itself = || parse(json).filter(|_| is_its_own).map(|Of { id }| id);
            Some(Self::Unreadable(server(json).or_else(itself)))
        })
    }
}

fn server(json: &str) -> Option<GuildId> {
    parse(json).map(|In { guild_id }| guild_id)
}

fn within<T: DeserializeOwned>(json: &str) -> Option<(GuildId, T)> {
    server(json).zip(parse(json))
}

fn is_of_a_dm(json: &str) -> bool {
    parse(json)
        .is_some_and(|it: Channel| matches!(it.kind, ChannelType::Private | ChannelType::GroupDm))
}

fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()
}
