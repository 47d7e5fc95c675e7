//! What holds for one session of the gateway, and what that says of a message.

use std::time::Duration;

use serenity::{
    all::{GuildId, UserId},
    http::Route,
};
use tokio::time::timeout;

use super::{
    intent::ContentIntent,
    rest::Rest,
    servers::Servers,
    wire::{Member, Posted},
};
use crate::{
    chat::{Command, Hearing, Message, Time},
    platform::addressing::is_about_the_group,
};

/// Every chat's messages wait meanwhile.
const LOOK_UP_WITHIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Session {
    pub me: UserId,
    pub began: Time,
    /// `All` with the Message Content intent.
    pub hearing: Hearing,
    pub servers: Servers,
}

/// How a message has reached us.
#[derive(Clone, Copy)]
pub enum Source {
    /// In order with the events about its channel.
    Gateway,
    /// With how far those events have come.
    History { told_until: Time },
}

impl Source {
    /// The message's server, if what is known of its channels is no older than the message.
    pub fn server_known_for(self, posted: &Posted) -> Option<GuildId> {
        posted.guild_id.filter(|_| match self {
            Self::Gateway => true,
            Self::History { told_until } => posted.worded_at() <= told_until,
        })
    }
}

impl Session {
    pub async fn is_from_admin(&self, rest: &Rest, posted: &Posted, message: &Message) -> bool {
        let Some(guild_id) = posted.guild_id.filter(|_| Command::parse(&message.text).is_some())
        else {
            return false;
        };
        let user_id = posted.author.id;
        let roles = match &posted.member.roles {
            // A history does not give them.
            None if is_about_the_group(message) => {
                let member = rest.get::<Member>(Route::GuildMember { guild_id, user_id });
                timeout(LOOK_UP_WITHIN, member).await.ok().and_then(|it| it.ok()?.roles)
            }
            roles => roles.clone(),
        };
        self.servers.is_admin(guild_id, user_id, &roles.unwrap_or_default())
    }

    pub async fn hearing_for(&self, rest: &Rest, intent: &ContentIntent, it: &Message) -> Hearing {
        match self.hearing {
            Hearing::Addressed if is_about_the_group(it) => intent.hearing(rest).await,
            _ => Hearing::All,
        }
    }
}
