//! Puts what happened in a chat into the inbox, and keeps each chat's bookmark.

use std::collections::HashMap;

use serenity::all::{ChannelId, GuildId, Reaction};

use super::{
    directory::Directory,
    ids,
    incoming::{self, Me},
    intent::ContentIntent,
    interactions::Invocation,
    rest::Rest,
    session::{Session, Source},
    wire::Posted,
};
use crate::{
    chat::{Bookmark, ChatId, GroupId, Hearing, Incoming, Message, MessageId, Time, Titles},
    platform::{Closed, Inbox, addressing::is_overheard, edits::Wordings, recent::Recent},
};

const MOST_BLANKED: usize = 1024;

/// Something that has happened in a chat.
pub enum Change {
    Written(Box<Posted>, Source),
    Invoked(Box<Invocation>),
    Edited(Box<Posted>, Source),
    Deleted(Vec<MessageId>),
}

impl Change {
    /// For what is new, its place in the chat: all of Discord's ids rise with time.
    pub fn id(&self) -> Option<MessageId> {
        match self {
            Self::Written(posted, _) => Some(ids::message(posted.id)),
            Self::Invoked(invocation) => Some(ids::message(invocation.id.get().into())),
            Self::Edited(..) | Self::Deleted(_) => None,
        }
    }

    pub fn worded_at(&self) -> Option<Time> {
        match self {
            Self::Written(posted, _) | Self::Edited(posted, _) => Some(posted.worded_at()),
            Self::Invoked(_) | Self::Deleted(_) => None,
        }
    }
}

pub struct Handover<'a> {
    pub inbox: &'a dyn Inbox,
    pub session: Session,
    pub directory: Directory<'a>,
    rest: &'a Rest,
    intent: &'a ContentIntent,
    bookmarks: HashMap<ChatId, Bookmark>,
    /// Where messages began to come without their text, while a session that gets it is on its way.
    blanked: HashMap<ChatId, Bookmark>,
    /// Two sessions that overlap, and a history, may each bring the same message.
    handed_over: Recent<MessageId, ()>,
    wordings: Wordings,
}

impl<'a> Handover<'a> {
    pub fn new(
        rest: &'a Rest,
        intent: &'a ContentIntent,
        inbox: &'a dyn Inbox,
        bookmarks: Vec<Bookmark>,
    ) -> Self {
        for bookmark in &bookmarks {
            if let (ChatId::Dm(person), Some(channel)) = (bookmark.chat, bookmark.channel) {
                rest.dm_channels.note(person, ids::snowflake(channel.0));
            }
        }
        Self {
            inbox,
            session: Session::default(),
            directory: Directory::new(rest),
            rest,
            intent,
            blanked: HashMap::new(),
            handed_over: Recent::default(),
            bookmarks: bookmarks.into_iter().map(|bookmark| (bookmark.chat, bookmark)).collect(),
            wordings: Wordings::default(),
        }
    }

    /// Returns where to read on. Of two for one chat, the earlier comes first.
    pub fn begin(&mut self, session: Session) -> impl Iterator<Item = Bookmark> {
        self.session = session;
        std::mem::take(&mut self.blanked).into_values().chain(self.bookmarks.values().cloned())
    }

    pub async fn put(&mut self, chat: ChatId, changes: Vec<Change>) -> Result<(), Closed> {
        for change in changes {
            match change {
                Change::Written(posted, source) => self.message(chat, &posted, source).await?,
                Change::Invoked(invocation) => self.invocation(*invocation).await?,
                Change::Edited(posted, source) => self.edit(chat, &posted, source).await?,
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
        let me = self.session.me;
        let is_to_mine =
            (reaction.message_author_id).map_or(reaction.guild_id.is_none(), |author| author == me);
        let is_by_a_bot = reaction.user_id == Some(me)
            || reaction.member.as_ref().is_some_and(|member| member.user.bot);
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

    async fn message(
        &mut self,
        chat: ChatId,
        posted: &Posted,
        source: Source,
    ) -> Result<(), Closed> {
        let id = ids::message(posted.id);
        if let Some(bookmark) = self.bookmarks.get_mut(&chat) {
            bookmark.pass(id);
        }
        let me = self.me_in(posted).await;
        let Some(message) = incoming::read(posted, chat, me) else {
            self.note_blank(chat, posted);
            return Ok(());
        };
        // Chatter is not worth holding up every chat for, nor a request in each new session.
        let is_chatter = is_overheard(message.addressing);
        if is_chatter && self.directory.would_stall_on(posted.channel_id)
            || !self.handed_over.is_new(id)
        {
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
        let open_to = self.open_to(source.server_known_for(posted), posted.channel_id);
        let from_admin = self.session.is_from_admin(self.rest, posted, &message).await;
        let titles = self.titles(posted.guild_id, posted.channel_id);
        self.put_message(Message { within, titles, open_to, from_admin, ..message }).await
    }

    fn note_blank(&mut self, chat: ChatId, posted: &Posted) {
        let is_awaited = self.session.hearing == Hearing::Addressed && self.intent.is_due();
        if let Some(server) =
            posted.guild_id.filter(|_| is_awaited && self.blanked.len() < MOST_BLANKED)
        {
            let last = Some(MessageId(ids::message(posted.id).0.saturating_sub(1)));
            let from =
                Bookmark { within: vec![ids::group(server)], last, ..Bookmark::unheard(chat) };
            self.blanked.entry(chat).or_insert(from);
        }
    }

    async fn invocation(&mut self, invocation: Invocation) -> Result<(), Closed> {
        let Invocation { id, server, channel, message } = invocation;
        let within = self.directory.within(server, channel).await;
        let bookmark = self.bookmark(message.place.chat);
        bookmark.within.clone_from(&within);
        bookmark.last.get_or_insert(ids::message(id.get().into()));
        let (open_to, titles) = (self.open_to(server, channel), self.titles(server, channel));
        self.put_message(Message { within, titles, open_to, ..message }).await
    }

    async fn put_message(&self, message: Message) -> Result<(), Closed> {
        let hearing = self.session.hearing_for(self.rest, self.intent, &message).await;
        self.inbox.put(Incoming::Message(Message { hearing, ..message })).await
    }

    fn titles(&self, server: Option<GuildId>, channel: ChannelId) -> Titles {
        let Some(server) = server else { return Titles::default() };
        Titles { chat: self.directory.name(channel), server: self.session.servers.name(server) }
    }

    fn open_to(&self, server: Option<GuildId>, channel: ChannelId) -> Option<GroupId> {
        let channel = self.directory.governing(channel);
        server.filter(|&server| self.session.servers.is_open(server, channel)).map(ids::group)
    }

    async fn edit(&mut self, chat: ChatId, posted: &Posted, source: Source) -> Result<(), Closed> {
        let text = incoming::text(posted, self.me_in(posted).await);
        let (server, channel) = (source.server_known_for(posted), posted.channel_id);
        // It may be in a thread that has not been asked about since the start.
        if !text.is_empty() && !self.directory.would_stall_on(channel) {
            self.directory.within(server, channel).await;
        }
        let open_to = self.open_to(server, channel);
        match self.wordings.edit(chat, ids::message(posted.id), text, None, open_to) {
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
            Some(server) => self.directory.role_of(self.session.me, server).await,
            None => None,
        };
        Me { user: self.session.me, role }
    }

    fn bookmark(&mut self, chat: ChatId) -> &mut Bookmark {
        self.bookmarks.entry(chat).or_insert_with(|| Bookmark::unheard(chat))
    }
}
