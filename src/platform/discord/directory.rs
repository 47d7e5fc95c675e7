//! What events leave out about channels and servers: asked of Discord once, and then remembered.

use std::{hash::Hash, time::Duration};

use backon::Retryable;
use serde::{Deserialize, de::DeserializeOwned};
use serenity::{
    all::{ChannelId, ChannelType, GuildId, RoleId, RoleTags, UserId},
    http::Route,
};
use tokio::time::Instant;

use super::{failure::Failure, ids, rest::Rest};
use crate::{
    chat::{ChatId, GroupId},
    platform::{backoff::BACKOFF, recent::Recent},
};

/// Only a few, since every chat's messages wait meanwhile.
const RETRIES: usize = 3;
const TROUBLE_LASTS: Duration = Duration::from_secs(60);
const THREADS: [ChannelType; 3] =
    [ChannelType::PublicThread, ChannelType::PrivateThread, ChannelType::NewsThread];

pub struct Directory<'a> {
    rest: &'a Rest,
    channels: Recent<ChannelId, Option<Channel>>,
    roles: Recent<GuildId, Option<Vec<Role>>>,
    last_trouble: Option<Instant>,
}

/// A thread never changes its channel, nor whether it is private.
#[derive(Deserialize)]
pub struct Thread {
    id: ChannelId,
    #[serde(rename = "type")]
    kind: ChannelType,
    parent_id: ChannelId,
    name: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Channel {
    #[serde(rename = "type")]
    kind: ChannelType,
    /// Of a channel that is no thread, its category.
    parent_id: Option<ChannelId>,
    name: Option<String>,
    #[serde(default)]
    recipients: Vec<Recipient>,
}

#[derive(Clone, Deserialize)]
struct Recipient {
    id: UserId,
}

#[derive(Clone, Deserialize)]
struct Role {
    id: RoleId,
    #[serde(default)]
    tags: RoleTags,
}

impl<'a> Directory<'a> {
    pub fn new(rest: &'a Rest) -> Self {
        Self { rest, channels: Recent::default(), roles: Recent::default(), last_trouble: None }
    }

    /// The server first, and then a thread's channel.
    pub async fn within(&mut self, server: Option<GuildId>, channel: ChannelId) -> Vec<GroupId> {
        let Some(server) = server else { return Vec::new() };
        let thread = self.channel(channel).await.filter(|it| THREADS.contains(&it.kind));
        let parent = thread.and_then(|thread| thread.parent_id);
        [ids::group(server)].into_iter().chain(parent.map(ids::group)).collect()
    }

    /// The channel whose permissions say who can read this one, once [`Self::within`] has asked.
    /// For a private thread that is the thread itself, which no server lists as open.
    pub fn governing(&self, id: ChannelId) -> ChannelId {
        let is_public =
            |it: &Channel| matches!(it.kind, ChannelType::PublicThread | ChannelType::NewsThread);
        self.channels.get(&id).flatten().filter(is_public).and_then(|it| it.parent_id).unwrap_or(id)
    }

    /// As it was when [`Self::within`] first asked.
    pub fn name(&self, id: ChannelId) -> Option<String> {
        self.channels.get(&id)??.name
    }

    pub fn note(&self, Thread { id, kind, parent_id, name }: Thread) {
        let thread = Channel { kind, parent_id: Some(parent_id), name, recipients: Vec::new() };
        self.channels.insert(id, Some(thread));
    }

    /// For an event that names no person.
    pub async fn chat_in(&mut self, server: Option<GuildId>, id: ChannelId) -> Option<ChatId> {
        if server.is_none() {
            let channel = self.channel(id).await?;
            if channel.kind == ChannelType::Private {
                return Some(ChatId::Dm(ids::person(channel.recipients.first()?.id)));
            }
        }
        Some(ChatId::Group(ids::group(id)))
    }

    /// The role that Discord made for a bot.
    pub async fn role_of(&mut self, bot: UserId, guild_id: GuildId) -> Option<RoleId> {
        let route = Route::GuildRoles { guild_id };
        let roles =
            look_up(self.rest, route, &self.roles, guild_id, &mut self.last_trouble).await?;
        roles.iter().find(|role| role.tags.bot_id == Some(bot)).map(|role| role.id)
    }

    /// Whether the channel would have to be asked about, of a Discord that has just failed to answer.
    pub fn would_stall_on(&self, channel: ChannelId) -> bool {
        self.last_trouble.is_some_and(|at| at.elapsed() < TROUBLE_LASTS)
            && self.channels.get(&channel).is_none()
    }

    async fn channel(&mut self, channel_id: ChannelId) -> Option<Channel> {
        let route = Route::Channel { channel_id };
        look_up(self.rest, route, &self.channels, channel_id, &mut self.last_trouble).await
    }
}

/// A refusal is remembered too, or every message would ask again.
async fn look_up<K: Eq + Hash, T: Clone + DeserializeOwned>(
    rest: &Rest,
    route: Route<'_>,
    known: &Recent<K, Option<T>>,
    key: K,
    last_trouble: &mut Option<Instant>,
) -> Option<T> {
    if let Some(answer) = known.get(&key) {
        return answer;
    }
    let ask = || rest.get::<T>(route);
    let answer = ask.retry(BACKOFF.with_max_times(RETRIES)).when(Failure::is_passing).await;
    match &answer {
        Err(failure) if failure.is_passing() => *last_trouble = Some(Instant::now()),
        _ => known.insert(key, answer.as_ref().ok().cloned()),
    }
    answer.ok()
}
