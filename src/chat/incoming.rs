//! What arrives from a platform.

use serde::{Deserialize, Serialize};

use super::{
    AccountId, ChatId, DmChannelId, GroupId, Language, MessageId, Ping, Place, Platform, Time,
    excerpt,
};

const LONGEST_TITLE: usize = 128;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all that comes is a message")]
pub enum Incoming {
    Message(Message),
    /// A reaction to one of the companion's messages. A custom emoji comes as `:name:`.
    Reaction {
        from: AccountId,
        chat: ChatId,
        emoji: String,
    },
    /// The new text, prepared as a message's is.
    Edited {
        chat: ChatId,
        id: MessageId,
        text: String,
        /// What it now quotes.
        forward: Option<Forward>,
        /// As for a message, at the time of the edit.
        open_to: Option<GroupId>,
    },
    Deleted {
        chat: ChatId,
        id: MessageId,
    },
    /// The person blocked the bot.
    Blocked(AccountId),
    /// Where a person's DM is, to be given back in its [`Bookmark`].
    DmOpened {
        person: AccountId,
        channel: DmChannelId,
    },
    /// A Telegram group became a supergroup, which changes its id.
    GroupMoved {
        from: GroupId,
        to: GroupId,
    },
    /// The connection is lost, so people may have written what has not been read.
    FellBehind(Platform),
    /// All that was written while the bot was away has been handed over.
    CaughtUp(Platform),
}

/// Never from a bot or a shared identity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub from: Sender,
    pub place: Place,
    /// What the chat lies within, for the access lists: a Discord server, a thread's channel.
    pub within: Vec<GroupId>,
    /// Of the group, and of what it lies within.
    #[serde(default, skip_serializing_if = "Titles::is_empty")]
    pub titles: Titles,
    /// The server, if each of its members can read this chat. `None` in any doubt.
    #[serde(default)]
    pub open_to: Option<GroupId>,
    /// The sender administers the group. It need be known only for a command.
    #[serde(default)]
    pub from_admin: bool,
    /// Likewise.
    #[serde(default)]
    pub hearing: Hearing,
    pub origin: Origin,
    pub sent_at: Time,
    /// The sender's own words, without the mention of the bot. Native commands and buttons arrive
    /// as `/name argument`.
    pub text: String,
    #[serde(default)]
    pub forward: Option<Forward>,
    pub addressing: Addressing,
    /// The other people whom the text mentions, each under the name that stands after its `@` there.
    #[serde(default)]
    pub named: Vec<Ping>,
    pub quote: Option<Quote>,
    pub media: Vec<Media>,
    /// The platform's id for it, if it is a sticker.
    #[serde(default)]
    pub sticker: Option<String>,
    /// More of the same album may follow, as messages of their own.
    pub in_album: bool,
}

impl Message {
    pub fn id(&self) -> Option<MessageId> {
        match self.origin {
            Origin::Typed(id) => Some(id),
            _ => None,
        }
    }

    /// The server, or else the group itself. `None` in a DM.
    pub fn widest_group(&self) -> Option<GroupId> {
        let group = self.place.chat.group()?;
        Some(
            *self.within.first().filter(|_| group.platform != Platform::Telegram).unwrap_or(&group),
        )
    }

    /// For the chat itself or for its server.
    pub fn title_of(&self, group: GroupId) -> Option<String> {
        let title = match &self.titles {
            Titles { server: Some(server), .. } if Some(group) == self.widest_group() => {
                server.clone()
            }
            Titles { server: Some(server), chat: Some(chat) } => format!("{server} #{chat}"),
            Titles { chat, .. } => {
                chat.clone().filter(|_| Some(group) == self.place.chat.group())?
            }
        };
        Some(excerpt(&title, LONGEST_TITLE))
    }

    /// Text alone, meant for the bot.
    pub fn new(from: Sender, place: Place, origin: Origin, sent_at: Time, text: String) -> Self {
        let (within, media, addressing) = (Vec::new(), Vec::new(), Addressing::Direct);
        Self {
            from,
            place,
            within,
            titles: Titles::default(),
            open_to: None,
            from_admin: false,
            hearing: Hearing::All,
            named: Vec::new(),
            origin,
            sent_at,
            text,
            forward: None,
            addressing,
            quote: None,
            media,
            sticker: None,
            in_album: false,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Titles {
    pub chat: Option<String>,
    pub server: Option<String>,
}

impl Titles {
    fn is_empty(&self) -> bool {
        self.chat.is_none() && self.server.is_none()
    }
}

/// Whom a message is for, as far as the platform shows it. Of several, the first listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Addressing {
    /// A DM, or a command.
    Direct,
    /// It mentions the bot and also replies to it.
    MentionAndReply,
    Mention,
    Reply,
    /// It mentions or replies to someone else.
    Other,
    Nobody,
}

/// Which of a group's messages the platform would let the bot read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hearing {
    #[default]
    All,
    /// Discord has not granted the Message Content intent, or Telegram's privacy mode is on.
    Addressed,
}

/// Words that the sender passes on. Kept apart from their own, they can be no command or plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forward {
    /// `None` where the platform does not say.
    pub author: Option<String>,
    pub text: String,
}

/// The message that this one replies to, or the part of it that was picked out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    /// `None` is the companion.
    pub author: Option<String>,
    /// The author's, if it is a person's and known. It is never stored.
    #[serde(skip)]
    pub account: Option<AccountId>,
    /// One besides the companion, such as a character with a token of its own.
    #[serde(default)]
    pub is_by_another_bot: bool,
    pub text: String,
    #[serde(default)]
    pub media: Vec<Media>,
}

/// Something attached, left with the platform until a model needs it.
#[derive(Clone, derive_more::Debug, PartialEq, Serialize, Deserialize)]
#[debug("{kind:?}")]
pub struct Media {
    pub kind: MediaKind,
    /// What the adapter needs to fetch it.
    pub reference: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Photo,
    Voice,
    /// A file of plain text, such as a long paste.
    Text,
    Pdf,
    /// Any other file, and any that is over the size limit.
    Other,
    /// A kind of message that the adapter does not know.
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sender {
    pub id: AccountId,
    pub name: String,
    /// As the platform reports it.
    pub language: Option<Language>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Typed into the chat. A platform may deliver it twice.
    Typed(MessageId),
    /// A Telegram button or a line at the terminal, which has no message id.
    Button,
    /// A Discord slash command or button, which must be answered.
    Interaction(Interaction),
}

/// The right to answer a Discord interaction. In a group, only the asker sees the answer.
#[derive(Clone, derive_more::Debug, PartialEq, Eq, Serialize, Deserialize)]
#[debug("Interaction(..)")]
pub struct Interaction {
    pub token: String,
}

/// How far a chat has been taken in, so that it can be read on in after downtime.
#[derive(Clone, Debug)]
pub struct Bookmark {
    pub chat: ChatId,
    pub within: Vec<GroupId>,
    pub channel: Option<DmChannelId>,
    /// `None` for the DM of someone who may write there, and has not.
    pub last: Option<MessageId>,
    /// The latest that were meant for the bot, in order. One that is gone has been deleted.
    pub recent: Vec<MessageId>,
}

impl Bookmark {
    /// A page of a chat's history holds no more.
    const MOST_RECENT: usize = 100;

    pub fn unheard(chat: ChatId) -> Self {
        Self { chat, within: Vec::new(), channel: None, last: None, recent: Vec::new() }
    }

    pub fn pass(&mut self, id: MessageId) {
        self.last = self.last.max(Some(id));
    }

    pub fn take_in(&mut self, id: MessageId) {
        self.pass(id);
        if let Err(place) = self.recent.binary_search(&id) {
            self.recent.insert(place, id);
            self.recent.drain(..self.recent.len().saturating_sub(Self::MOST_RECENT));
        }
    }
}
