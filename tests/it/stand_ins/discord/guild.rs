//! The one server: its channels with their overwrites, its roles, and who has them.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{BOT, Discord, user};
use crate::stand_ins::Platform;

const VIEW_CHANNEL: u64 = 1 << 10;
/// With Send Messages and Read Message History.
const OF_EVERYONE: u64 = VIEW_CHANNEL | 1 << 11 | 1 << 16;
const MANAGE_SERVER: u64 = 1 << 5;
const ADMINS: i64 = 52;
const OWNER: i64 = 98;
const CATEGORY: i64 = 499;
const CHANNELS: [i64; 3] = [Discord::GROUP, Discord::LOUNGE, Discord::STAFF];
/// Each with its type.
const THREADS: [(i64, u8); 2] = [(Discord::THREAD, 11), (Discord::PRIVATE_THREAD, 12)];

pub fn is_in_server(chat: i64) -> bool {
    CHANNELS.contains(&chat) || THREADS.iter().any(|(id, _)| *id == chat)
}

#[derive(smart_default::SmartDefault)]
pub struct Guild {
    #[default(HashSet::from([Discord::STAFF]))]
    private: HashSet<i64>,
    admins: HashSet<i64>,
}

impl Guild {
    /// As a session is first told of it.
    pub fn described(&self) -> Value {
        json!({
            "id": Discord::SERVER.to_string(), "name": "Climbers",
            "owner_id": OWNER.to_string(), "roles": Self::roles(),
            "channels": CHANNELS.map(|id| self.channel(id)),
            "threads": [self.channel(Discord::THREAD)],
        })
    }

    pub fn roles() -> Value {
        let role =
            |id: i64, bits: u64| json!({"id": id.to_string(), "permissions": bits.to_string()});
        let mut managed = role(Discord::ROLE, OF_EVERYONE);
        managed["tags"] = json!({"bot_id": BOT.to_string()});
        json!([role(Discord::SERVER, OF_EVERYONE), managed, role(ADMINS, MANAGE_SERVER)])
    }

    /// A channel's parent is its category.
    pub fn channel(&self, id: i64) -> Value {
        let thread = THREADS.iter().find(|(thread, _)| *thread == id);
        let (kind, parent) = thread.map_or((0, CATEGORY), |(_, kind)| (*kind, Discord::GROUP));
        let mut channel = json!({
            "id": id.to_string(), "type": kind, "flags": 0, "parent_id": parent.to_string(),
            "name": "general",
            "guild_id": Discord::SERVER.to_string(),
        });
        let overwrite = |role: i64, allow: u64, deny: u64| json!({"id": role.to_string(), "type": 0, "allow": allow.to_string(), "deny": deny.to_string()});
        let let_in = [ADMINS, Discord::ROLE].map(|role| overwrite(role, VIEW_CHANNEL, 0));
        let overwrites = [overwrite(Discord::SERVER, 0, VIEW_CHANNEL)].into_iter().chain(let_in);
        if thread.is_none() {
            let overwrites = overwrites.filter(|_| self.private.contains(&id));
            channel["permission_overwrites"] = Value::from_iter(overwrites);
        }
        channel
    }

    pub fn member(&self, person: i64) -> Value {
        let roles = Vec::from_iter(self.admins.contains(&person).then(|| ADMINS.to_string()));
        json!({"roles": roles, "deaf": false, "mute": false, "flags": 0})
    }

    /// An interaction also says who they are, and what they may do.
    pub fn invoking_member(&self, person: i64) -> Value {
        let more = if self.admins.contains(&person) { MANAGE_SERVER } else { 0 };
        let mut member = self.member(person);
        member["user"] = user(person);
        member["permissions"] = json!((OF_EVERYONE | more).to_string());
        member
    }
}

impl Discord {
    /// A second channel that everyone can read.
    pub const LOUNGE: i64 = 503;
    /// A channel that is private from the start.
    pub const STAFF: i64 = 504;
    /// In the group's channel.
    pub const PRIVATE_THREAD: i64 = 505;

    pub fn set_private(&self, channel: i64, is_private: bool) {
        let mut world = self.world();
        world.guild.private.retain(|id| *id != channel);
        world.guild.private.extend(is_private.then_some(channel));
        let channel = world.guild.channel(channel);
        world.gateway.dispatch("CHANNEL_UPDATE", channel);
    }

    /// Gives them a role with Manage Server.
    pub fn make_admin(&self, person: i64) {
        self.world().guild.admins.insert(person);
    }
}
