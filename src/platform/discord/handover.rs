//! Puts what happened in a chat into the inbox, and keeps each chat's bookmark.

use std::collections::HashMap;

use serenity::all::{Reaction, UserId};

use super::{
    directory::Directory,
    ids,
    incoming::{self, Me},
    interactions::Invocation,
    rest::Rest,
    wire::Posted,
};
use crate::{
    chat::{Bookmark, ChatId, Incoming, Message, MessageId},
    platform::{Closed, Inbox, addressing::is_overheard, edits::Wordings},
};

/// Something that has happened in a chat.
pub enum Change {
    Written(Box<Posted>),
    Invoked(Box<Invocation>),
    Edited(Box<Posted>),
    Deleted(Vec<MessageId>),
}

impl Change {
    /// For what is new, its place in the chat: all of Discord's ids rise with time.
    pub fn id(&self) -> Option<MessageId> {
        match self {
            Self::Written(posted) => Some(ids::message(posted.id)),
            Self::Invoked(invocation) => Some(ids::message(invocation.id.get().into())),
            Self::Edited(_) | Self::Deleted(_) => None,
        }
    }
}

pub struct Handover<'a> {
    pub inbox: &'a dyn Inbox,
    pub me: UserId,
    pub directory: Directory<'a>,
    rest: &'a Rest,
    bookmarks: HashMap<ChatId, Bookmark>,
    wordings: Wordings,
}

impl<'a> Handover<'a> {
    pub fn new(rest: &'a Rest, inbox: &'a dyn Inbox, bookmarks: Vec<Bookmark>) -> Self {
        for bookmark in &bookmarks {
            if let (ChatId::Dm(person), Some(channel)) = (bookmark.chat, bookmark.channel) {
                rest.dm_channels.note(person, ids::snowflake(channel.0));
            }
        }
        Self {
            inbox,
            me: UserId::default(),
            directory: Directory::new(rest),
            rest,
            bookmarks: bookmarks.into_iter().map(|bookmark| (bookmark.chat, bookmark)).collect(),
            wordings: Wordings::default(),
        }
    }

    pub fn bookmarks(&self) -> impl Iterator<Item = &Bookmark> {
        self.bookmarks.values()
    }

    pub async fn put(&mut self, chat: ChatId, changes: Vec<Change>) -> Result<(), Closed> {
        for change in changes {
            match change {
                Change::Written(posted) => self.message(chat, &posted).await?,
                Change::Invoked(invocation) => self.invocation(*invocation).await?,
                Change::Edited(posted) => self.edit(chat, &posted).await?,
                Change::Deleted(messages) => {
                    for id in messages {
                        self.inbox.put(Incoming::Deleted { chat, id }).await?;
                    }
                }
            }
        }
        self.dm_channel(chat).await
    }

    pub async fn reaction(&self, reaction: &Reaction) -> Result<(), Closed> {
        let is_to_mine = (reaction.message_author_id)
            .map_or(reaction.guild_id.is_none(), |author| author == self.me);
        let is_by_a_bot = reaction.member.as_ref().is_some_and(|member| member.user.bot);
        let Some(user) = reaction.user_id.filter(|_| is_to_mine && !is_by_a_bot) else {
            return Ok(());
        };
        let from = ids::person(user);
        let is_elsewhere = reaction.guild_id.is_some()
            || self.rest.dm_channels.of(from).is_some_and(|own| own != reaction.channel_id);
        let chat = match is_elsewhere {
            true => ChatId::Group(ids::group(reaction.channel_id)),
            false => ChatId::Dm(from),
        };
        let emoji = incoming::emoji(&reaction.emoji);
        self.inbox.put(Incoming::Reaction { from, chat, emoji }).await
    }

    async fn message(&mut self, chat: ChatId, posted: &Posted) -> Result<(), Closed> {
        let id = ids::message(posted.id);
        if let Some(bookmark) = self.bookmarks.get_mut(&chat) {
            bookmark.pass(id);
        }
        let me = self.me_in(posted).await;
        let Some(message) = incoming::read(posted, chat, me) else { return Ok(()) };
        // Chatter is not worth holding up every chat for, nor a request in each new session.
        let is_chatter = is_overheard(message.addressing);
        if is_chatter && self.directory.would_stall_on(posted.channel_id) {
            return Ok(());
        }
        let within = self.directory.within(posted.guild_id, posted.channel_id).await;
        if !is_chatter {
            let bookmark = self.bookmark(chat);
            bookmark.within.clone_from(&within);
            bookmark.take_in(id);
        }
        // What a message forwards cannot be edited.
        self.wordings.note(chat, id, &message.text, None);
        self.inbox.put(Incoming::Message(Message { within, ..message })).await
    }

    async fn invocation(&mut self, invocation: Invocation) -> Result<(), Closed> {
        let Invocation { id, server, channel, message } = invocation;
        let within = self.directory.within(server, channel).await;
        let bookmark = self.bookmark(message.place.chat);
        bookmark.within.clone_from(&within);
        bookmark.last.get_or_insert(ids::message(id.get().into()));
        self.inbox.put(Incoming::Message(Message { within, ..message })).await
    }

    async fn edit(&mut self, chat: ChatId, posted: &Posted) -> Result<(), Closed> {
        let text = incoming::text(posted, self.me_in(posted).await);
        match self.wordings.edit(chat, ids::message(posted.id), text, None) {
            Some(edit) => self.inbox.put(edit).await,
            None => Ok(()),
        }
    }

    /// Has it stored, unless it is already.
    async fn dm_channel(&mut self, chat: ChatId) -> Result<(), Closed> {
        if let ChatId::Dm(person) = chat
            && let Some(channel) = self.rest.dm_channels.of(person).map(ids::dm_channel)
            && self.bookmark(chat).channel.replace(channel) != Some(channel)
        {
            self.inbox.put(Incoming::DmOpened { person, channel }).await?;
        }
        Ok(())
    }

    /// Its role is looked up only for a message that mentions one.
    async fn me_in(&mut self, posted: &Posted) -> Me {
        let role = match posted.guild_id.filter(|_| !posted.body.mention_roles.is_empty()) {
            Some(server) => self.directory.role_of(self.me, server).await,
            None => None,
        };
        Me { user: self.me, role }
    }

    fn bookmark(&mut self, chat: ChatId) -> &mut Bookmark {
        self.bookmarks.entry(chat).or_insert_with(|| Bookmark::unheard(chat))
    }
}
