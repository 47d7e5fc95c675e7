//! Turns Discord's messages, edits and emoji into the vocabulary.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serenity::all::{
    Attachment, Message as Posted, MessageType, MessageUpdateEvent, ReactionType, RoleId, UserId,
};

use super::ids;
use crate::{
    chat::{Addressing, ChatId, Media, Message, Origin, Quote, Sender},
    platform::{
        addressing::{Signs, join_around_mentions},
        media,
    },
};

/// A mention of a person or a role, or a custom emoji.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(?:@!?(?<user>[0-9]+)|@&[0-9]+|a?(?<emoji>:[a-zA-Z0-9_]+:)[0-9]+)>")
        .expect("the pattern is a constant")
});

/// The two ways to mention the bot.
#[derive(Clone, Copy)]
pub struct Me {
    pub user: UserId,
    /// The role that Discord made for it in this server. It has the bot's name, so people pick it.
    pub role: Option<RoleId>,
}

pub fn is_from_a_person(posted: &Posted) -> bool {
    matches!(posted.kind, MessageType::Regular | MessageType::InlineReply)
        && !(posted.author.bot || posted.author.system || posted.webhook_id.is_some())
}

/// `within` is left empty, as it takes a call to find out.
/// `None` for a message that Discord has blanked for want of the Message Content intent.
pub fn read(posted: &Posted, chat: ChatId, me: Me) -> Option<Message> {
    let (text, media) = (text(posted, me), media(posted));
    let signs = signs(posted, me);
    let addressing = signs.addressing(chat, &text);
    if text.is_empty() && media.is_empty() && addressing != Addressing::Direct && !signs.mentions_me
    {
        return None;
    }
    Some(Message {
        from: Sender { id: ids::person(posted.author.id), name: name(posted), language: None },
        place: chat.into(),
        within: Vec::new(),
        origin: Origin::Typed(ids::message(posted.id)),
        sent_at: *posted.timestamp,
        text,
        addressing,
        quote: posted.referenced_message.as_deref().and_then(|earlier| quote(earlier, me)),
        media,
        // All of an album's pictures come in one message.
        forward: None,
        in_album: false,
    })
}

/// `None` unless a person has edited it: a link that unfurls or a pin is an update too.
pub fn as_edited(update: &MessageUpdateEvent) -> Option<Posted> {
    let mut posted = Posted::default();
    update.apply_to_message(&mut posted);
    let is_edit =
        update.edited_timestamp.is_some() && update.content.is_some() && update.author.is_some();
    (is_edit && is_from_a_person(&posted)).then_some(posted)
}

pub fn emoji(reaction: &ReactionType) -> String {
    match reaction {
        ReactionType::Custom { name, .. } => format!(":{}:", name.as_deref().unwrap_or("emoji")),
        unicode => unicode.to_string(),
    }
}

fn signs(posted: &Posted, me: Me) -> Signs {
    let answered = posted.referenced_message.as_ref().map(|earlier| earlier.author.id);
    let answers_me = answered == Some(me.user);
    // A reply that pings lists its addressee among the mentions, so only the text tells.
    let is_tagged =
        || ["", "!"].iter().any(|mark| posted.content.contains(&format!("<@{mark}{}>", me.user)));
    let mut addressees = posted.mentions.iter().map(|user| user.id).chain(answered);
    Signs {
        mentions_me: (posted.mentions_user_id(me.user) && (!answers_me || is_tagged()))
            || me.role.is_some_and(|role| posted.mention_roles.contains(&role)),
        answers_me,
        turns_to_another: !posted.mention_roles.is_empty()
            || addressees.any(|id| id != posted.author.id),
    }
}

fn name(posted: &Posted) -> String {
    let nickname = posted.member.as_ref().and_then(|member| member.nick.as_deref());
    nickname.unwrap_or(posted.author.display_name()).to_owned()
}

fn quote(earlier: &Posted, me: Me) -> Option<Quote> {
    let text = Some(text(earlier, me)).filter(|text| !text.is_empty())?;
    Some(Quote {
        author: (earlier.author.id != me.user).then(|| name(earlier)),
        text,
        media: Vec::new(),
    })
}

/// Embeds are left out: their addresses are the sender's choice.
fn media(posted: &Posted) -> Vec<Media> {
    let describe = |file: &Attachment| {
        media::describe(
            file.content_type.as_deref().unwrap_or_default(),
            file.size as usize,
            &file.url,
        )
    };
    let forwarded = posted.message_snapshots.iter().flat_map(|forwarded| &forwarded.attachments);
    let poll = posted.poll.as_ref().map(|_| media::UNOPENED);
    posted.attachments.iter().chain(forwarded).map(describe).chain(poll).collect()
}

pub fn text(posted: &Posted, me: Me) -> String {
    let my_tag = format!("<@{}>", me.user);
    let my_other_tags = [Some(format!("<@!{}>", me.user)), me.role.map(|id| format!("<@&{id}>"))];
    let readable = TAGS.replace_all(&posted.content, |tag: &Captures| {
        if tag[0] == my_tag || my_other_tags.iter().flatten().any(|mine| *mine == tag[0]) {
            return my_tag.clone();
        }
        in_words(tag, posted)
    });
    let own = join_around_mentions(readable.split(&my_tag));
    // Quoted, so that a forwarded command is not obeyed.
    let forwarded = posted.message_snapshots.iter().filter(|it| !it.content.is_empty());
    let forwarded = forwarded.map(|it| format!("> {}", it.content));
    let stickers = posted.sticker_items.iter().map(|sticker| format!(":{}:", sticker.name));
    let pieces = [own].into_iter().filter(|own| !own.is_empty()).chain(forwarded).chain(stickers);
    pieces.collect::<Vec<_>>().join("\n")
}

fn in_words(tag: &Captures, posted: &Posted) -> String {
    if let Some(emoji) = tag.name("emoji") {
        return emoji.as_str().to_owned();
    }
    let id = tag.name("user").and_then(|id| id.as_str().parse::<u64>().ok());
    let user = posted.mentions.iter().find(|user| Some(user.id.get()) == id);
    user.map_or_else(|| tag[0].to_owned(), |user| format!("@{}", user.display_name()))
}

#[cfg(test)]
#[path = "incoming_tests.rs"]
mod tests;
