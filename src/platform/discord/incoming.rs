//! Turns Discord's messages, edits and emoji into the vocabulary.

use serenity::all::{ChannelType, ReactionType, RoleId, UserId};

use super::{content, ids, wire::Posted};
use crate::{
    chat::{Addressing, ChatId, Forward, Hearing, MediaKind, Message, Origin, Quote, Sender},
    platform::{addressing::Signs, media},
};

/// The two ways to mention the bot.
#[derive(Clone, Copy)]
pub struct Me {
    pub user: UserId,
    /// The role that Discord made for it in this server. It has the bot's name, so people pick it.
    pub role: Option<RoleId>,
}

impl Me {
    pub fn tags(self) -> Vec<String> {
        let as_user = [format!("<@{}>", self.user), format!("<@!{}>", self.user)];
        as_user.into_iter().chain(self.role.map(|role| format!("<@&{role}>"))).collect()
    }
}

/// A type that is newer than these may be a new way to write, so it gets through.
pub fn is_from_a_person(posted: &Posted) -> bool {
    let is_a_notice = matches!(posted.kind, 1..=18 | 20..=55);
    !(is_a_notice || posted.author.bot || posted.author.system || posted.webhook_id.is_some())
}

/// Of a message that came over the gateway. A group DM has no server, and yet is not private.
pub fn chat(posted: &Posted) -> ChatId {
    match (posted.guild_id, posted.channel_type) {
        (None, None | Some(ChannelType::Private)) => ChatId::Dm(ids::person(posted.author.id)),
        _ => ChatId::Group(ids::group(posted.channel_id)),
    }
}

/// What the session knows of its channel and its author is left out.
/// `None` for a message with nothing to read that does not call on the bot. Discord blanks those
/// for want of the Message Content intent.
pub fn read(posted: &Posted, chat: ChatId, me: Me) -> Option<Message> {
    let text = text(posted, me);
    let mut media = Vec::from_iter(content::attachments(&posted.body));
    let forward = (!posted.message_snapshots.is_empty()).then(|| {
        let (text, files) = content::shown(posted.message_snapshots.iter().map(|it| &it.message));
        media.extend(files);
        // Discord leaves the author out.
        Forward { author: None, text }
    });
    let signs = signs(posted, me);
    let addressing = signs.addressing(chat, &text);
    let is_blank = posted.body.content.as_deref().is_none_or(str::is_empty);
    if is_blank && text.is_empty() && media.is_empty() && forward.is_none() {
        if addressing != Addressing::Direct && !signs.mentions_me && !pings(posted, me) {
            return None;
        }
        media.push(media::UNKNOWN);
    }
    let quote = answered(posted).and_then(|earlier| quote(earlier, me));
    Some(Message {
        open_to: None,
        from_admin: false,
        hearing: Hearing::All,
        named: content::named(&posted.body, [me.user, posted.author.id]),
        from: Sender { id: ids::person(posted.author.id), name: name(posted), language: None },
        place: chat.into(),
        within: Vec::new(),
        titles: Default::default(),
        origin: Origin::Typed(ids::message(posted.id)),
        sent_at: posted.timestamp.unwrap_or_else(|| *posted.id.created_at()),
        text,
        forward,
        addressing,
        quote: quote.or_else(|| content::preview(&posted.body)),
        media,
        sticker: posted.body.sticker_items.first().and_then(|it| Some(it.id?.to_string())),
        // All of an album's pictures come in one message.
        in_album: false,
    })
}

pub fn text(posted: &Posted, me: Me) -> String {
    content::own_words(&posted.body, &me.tags())
}

/// Whether a person has edited it: a link that unfurls or a pin is an update too.
pub fn is_edited(posted: &Posted) -> bool {
    posted.edited_timestamp.is_some() && posted.body.content.is_some() && is_from_a_person(posted)
}

pub fn emoji(reaction: &ReactionType) -> String {
    match reaction {
        ReactionType::Custom { name, .. } => format!(":{}:", name.as_deref().unwrap_or("emoji")),
        unicode => unicode.to_string(),
    }
}

/// A forward refers to a message too, but does not answer it.
fn answered(posted: &Posted) -> Option<&Posted> {
    posted.referenced_message.as_deref().filter(|_| posted.message_snapshots.is_empty())
}

fn pings(posted: &Posted, me: Me) -> bool {
    posted.body.mentions.iter().any(|user| user.id == me.user)
}

fn signs(posted: &Posted, me: Me) -> Signs {
    let body = &posted.body;
    let answered = answered(posted).map(|earlier| earlier.author.id);
    let answers_me = answered == Some(me.user);
    let is_mentioned =
        pings(posted, me) || me.role.is_some_and(|role| body.mention_roles.contains(&role));
    // The lists also hold whom a reply pings, and whom a forward names does not count.
    let only_the_text_tells = answers_me || !posted.message_snapshots.is_empty();
    let content = body.content.as_deref().unwrap_or_default();
    let is_tagged = || me.tags().iter().any(|tag| content.contains(tag));
    let mut addressees = body.mentions.iter().map(|user| user.id).chain(answered);
    Signs {
        mentions_me: is_mentioned && (!only_the_text_tells || is_tagged()),
        answers_me,
        turns_to_another: !body.mention_roles.is_empty()
            || addressees.any(|id| id != posted.author.id),
    }
}

fn name(posted: &Posted) -> String {
    posted.member.nick.as_deref().unwrap_or(posted.author.name()).to_owned()
}

fn quote(earlier: &Posted, me: Me) -> Option<Quote> {
    let forwarded = earlier.message_snapshots.iter().map(|snapshot| &snapshot.message);
    let (text, mut media) = content::shown([&earlier.body].into_iter().chain(forwarded));
    let other = Some(earlier.author.id).filter(|&it| it != me.user);
    // The history has the words of its own voice message, so that is not transcribed.
    media.retain(|it| other.is_some() || it.kind != MediaKind::Voice);
    let (author, account) = (other.map(|_| name(earlier)), other.map(ids::person));
    // Webhooks are marked as bots too, and carry feeds and people's words.
    let is_by_another_bot = other.is_some() && earlier.author.bot && earlier.webhook_id.is_none();
    (!text.is_empty() || !media.is_empty()).then_some(Quote {
        author,
        account,
        is_by_another_bot,
        text,
        media,
    })
}

#[cfg(test)]
#[path = "incoming_tests.rs"]
mod tests;
