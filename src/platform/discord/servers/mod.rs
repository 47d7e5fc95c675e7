//! Who can read each server's channels, and who runs it, as this session's events have told.
//!
//! Only what opens a channel or makes an administrator is kept, so what is unknown counts as no.

mod door;
#[cfg(test)]
mod tests;
mod wire;

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use serenity::all::{ChannelId, GuildId, Permissions, RoleId, UserId};
use tokio::time::Instant;

use door::Door;
pub use wire::News;

/// Discord's own limits are no higher.
const MOST_SERVERS: usize = 2500;
const MOST_CHANNELS: usize = 1000;
const MOST_ROLES: usize = 500;
/// After the one before it. A server that is down is described only once it is back.
const DESCRIBED_WITHIN: Duration = Duration::from_secs(3);

pub fn administers(permissions: Permissions) -> bool {
    permissions.intersects(Permissions::ADMINISTRATOR | Permissions::MANAGE_GUILD)
}

#[derive(Default)]
pub struct Servers {
    known: HashMap<GuildId, Server>,
    /// Those that the session has named and not yet described.
    awaited: HashSet<GuildId>,
    awaited_until: Option<Instant>,
}

#[derive(Default)]
struct Server {
    name: Option<String>,
    owner: Option<UserId>,
    everyone: Permissions,
    admin_roles: HashSet<RoleId>,
    doors: HashMap<ChannelId, Door>,
}

impl Servers {
    pub fn awaiting(servers: Vec<GuildId>) -> Self {
        let awaited_until = Some(Instant::now() + DESCRIBED_WITHIN);
        Self { known: HashMap::new(), awaited: HashSet::from_iter(servers), awaited_until }
    }

    pub fn awaited_until(&self) -> Option<Instant> {
        self.awaited_until.filter(|_| !self.awaited.is_empty())
    }

    pub fn is_open(&self, server: GuildId, channel: ChannelId) -> bool {
        let Some(Server { everyone, doors, .. }) = self.known.get(&server) else { return false };
        doors.get(&channel).is_some_and(|door| door.admits(*everyone))
    }

    pub fn name(&self, server: GuildId) -> Option<String> {
        self.known.get(&server)?.name.clone()
    }

    pub fn is_admin(&self, server: GuildId, user: UserId, roles: &[RoleId]) -> bool {
        self.known.get(&server).is_some_and(|it| {
            it.owner == Some(user)
                || administers(it.everyone)
                || roles.iter().any(|role| it.admin_roles.contains(role))
        })
    }

    pub fn learn(&mut self, news: News) {
        match news {
            News::Described(described) => self.describe(&described),
            News::Changed(it) => self.change(it.id, |server| server.govern(&it)),
            News::Role(id, role) => {
                self.change(id, |server| server.grant(id, role.id, role.permissions));
            }
            News::RoleGone(id, role) => {
                self.change(id, |server| server.grant(id, role, Permissions::empty()));
            }
            News::Channel(id, channel) => self.change(id, |server| server.fit(id, &channel)),
            News::ChannelGone(id, channel) => self.change(id, |server| {
                server.doors.remove(&channel);
            }),
            News::Gone(id) | News::Unreadable(Some(id)) => self.forget(id),
            News::Unreadable(None) => self.known.clear(),
        }
    }

    fn describe(&mut self, described: &wire::Server) {
        self.forget(described.id);
        let mut server = Server::default();
        server.govern(described);
        described.channels.iter().for_each(|channel| server.fit(described.id, channel));
        if self.known.len() < MOST_SERVERS {
            self.known.insert(described.id, server);
        }
    }

    fn change(&mut self, id: GuildId, change: impl FnOnce(&mut Server)) {
        if let Some(server) = self.known.get_mut(&id) {
            change(server);
        }
    }

    fn forget(&mut self, id: GuildId) {
        self.known.remove(&id);
        if self.awaited.remove(&id) {
            self.awaited_until = Some(Instant::now() + DESCRIBED_WITHIN);
        }
    }
}

impl Server {
    fn govern(&mut self, described: &wire::Server) {
        (self.owner, self.everyone) = (described.owner_id, Permissions::empty());
        self.name.clone_from(&described.name);
        self.admin_roles.clear();
        described.roles.iter().for_each(|role| self.grant(described.id, role.id, role.permissions));
    }

    fn grant(&mut self, server: GuildId, role: RoleId, permissions: Permissions) {
        self.admin_roles.remove(&role);
        if role == server.everyone_role() {
            self.everyone = permissions;
        } else if administers(permissions) && self.admin_roles.len() < MOST_ROLES {
            self.admin_roles.insert(role);
        }
    }

    fn fit(&mut self, server: GuildId, channel: &wire::Channel) {
        self.doors.remove(&channel.id);
        let door = Door::of(channel, server).filter(|_| self.doors.len() < MOST_CHANNELS);
        self.doors.extend(door.map(|door| (channel.id, door)));
    }
}
