//! Turns Telegram's updates into the vocabulary.

use super::{
    Author, Authors,
    content::Content,
    usernames::Usernames,
    wire,
    words::{Who, Words},
};
use crate::{
    chat::{
        AccountId, Addressing, ChatId, Command, Forward, GroupId, Hearing, Incoming, Language,
        MediaKind, Message, MessageId, Origin, Ping, Place, Platform, Quote, Sender, ThreadId,
        Time, Titles,
    },
    platform::{
        addressing::{Signs, is_about_the_group},
        edits::Wordings,
        media,
    },
};

/// Telegram gives a custom emoji no name.
const CUSTOM_EMOJI: &str = ":emoji:";

pub struct Reader<'a> {
    pub me: &'a wire::Me,
    pub authors: &'a Authors,
    pub wordings: &'a Wordings,
    pub usernames: &'a Usernames,
}

impl Reader<'_> {
    pub fn read(&self, content: wire::Content, now: Time) -> Option<Incoming> {
        self.note_usernames(&content);
        (content.message.and_then(|message| self.message(&message)))
            .or_else(|| self.edit(&content.edited_message?))
            .or_else(|| button_press(content.callback_query?, now))
            .or_else(|| self.reaction(content.message_reaction?))
            .or_else(|| blocking(content.my_chat_member?))
    }

    /// A command about the group from one of its anonymous administrators, who write as the group.
    pub fn anonymous_command(&self, message: &wire::Message) -> Option<Message> {
        let envelope = &message.envelope;
        envelope.sender_chat.as_ref().filter(|it| it["id"] == envelope.chat.id)?;
        let id = AccountId::nobody(Platform::Telegram);
        let nobody = Sender { id, name: String::new(), language: None };
        self.take_from(nobody, message).filter(is_about_the_group)
    }

    fn note_usernames(&self, content: &wire::Content) -> Option<()> {
        if let Some(press) = &content.callback_query {
            self.usernames.note(chat(&press.message.as_ref()?.chat)?, &press.from);
        }
        let message = content.message.as_ref()?;
        let chat = chat(&message.envelope.chat)?;
        let answered = message.reply_to_message.as_ref().and_then(|earlier| earlier.from.as_ref());
        answered
            .into_iter()
            .chain(&message.envelope.from)
            .for_each(|it| self.usernames.note(chat, it));
        Some(())
    }

    fn message(&self, message: &wire::Message) -> Option<Incoming> {
        if let Some(to) = message.migrate_to_chat_id {
            return Some(Incoming::GroupMoved {
                from: group(message.envelope.chat.id),
                to: group(to),
            });
        }
        let (taken, id) = (self.take(message)?, MessageId(message.envelope.message_id));
        if taken.place.chat.is_dm() {
            self.authors.insert((taken.place.chat, id), Author::Person);
        }
        self.wordings.note(taken.place.chat, id, &taken.text, taken.forward.as_ref());
        Some(Incoming::Message(taken))
    }

    /// A moving location and even a reaction arrive as edits too.
    fn edit(&self, message: &wire::Message) -> Option<Incoming> {
        let edited = message.edit_date.and_then(|_| self.take(message))?;
        if is_passed_on(&message.body) || edited.media.contains(&media::UNKNOWN) {
            return None;
        }
        self.wordings.edit(edited.place.chat, edited.id()?, edited.text, edited.forward, None)
    }

    fn take(&self, message: &wire::Message) -> Option<Message> {
        let envelope = &message.envelope;
        let from = sender(envelope.from.as_ref().filter(|_| envelope.sender_chat.is_none())?)?;
        self.take_from(from, message)
    }

    fn take_from(&self, from: Sender, message: &wire::Message) -> Option<Message> {
        let wire::Message { envelope, body, .. } = message;
        let place = place(envelope)?;
        let Content { words, media } = Content::of(body, self.me)?;
        let (own_words, forward) = if is_passed_on(body) {
            (Words::new(self.me), Some(Forward { author: first_author(body), text: words.text() }))
        } else {
            let (own_words, quoted) = words.apart_from_quotes();
            (own_words, quoted.map(|text| Forward { author: None, text }))
        };
        let (text, addressing) = match own_words.without_my_name() {
            Some((text, mentions_me)) => {
                let signs = self.signs(message, mentions_me, own_words.mentions_another());
                let addressing = signs.addressing(place.chat, &text);
                (text, addressing)
            }
            // No other bot reads a DM.
            None if place.chat.is_dm() => (own_words.text(), Addressing::Direct),
            None => (own_words.text(), Addressing::Other),
        };
        Some(Message {
            open_to: None,
            from_admin: false,
            hearing: Hearing::All,
            named: self.named(&own_words, &text, place.chat, from.id),
            from,
            place,
            within: Vec::new(),
            titles: Titles { chat: envelope.chat.title.clone(), server: None },
            origin: Origin::Typed(MessageId(envelope.message_id)),
            sent_at: Time::from_timestamp(envelope.date, 0)?,
            text,
            addressing,
            quote: self.quote(message).or_else(|| story(message)),
            media,
            sticker: body.sticker.as_ref().and_then(|it| it.file_id.clone()),
            forward,
            in_album: message.media_group_id.is_some(),
        })
    }

    fn named(&self, words: &Words, text: &str, chat: ChatId, writer: AccountId) -> Vec<Ping> {
        let mut named = Vec::<Ping>::new();
        for mention in words.mentions() {
            let number = match &mention.who {
                Who::Id(id) => Some(*id),
                Who::Username(username) => self.usernames.owner(chat, username),
            };
            let Some(person) = number.map(|it| AccountId::new(Platform::Telegram, it)) else {
                continue;
            };
            let is_new = person != writer && named.iter().all(|it| it.person != person);
            if is_new && text.contains(&format!("@{}", mention.name)) {
                named.push(Ping { person, name: mention.name.clone() });
            }
        }
        named
    }

    fn signs(&self, message: &wire::Message, mentions_me: bool, mentions_another: bool) -> Signs {
        let answered = replied_to(message).and_then(|earlier| {
            let from_elsewhere = || earlier.body.forward_origin.as_ref()?.sender_user.as_ref();
            Some(earlier.from.as_ref().or_else(from_elsewhere)?.id)
        });
        let writer = message.envelope.from.as_ref().map(|user| user.id);
        Signs {
            mentions_me,
            answers_me: answered == Some(self.me.id),
            turns_to_another: (answered.is_some() && answered != writer) || mentions_another,
        }
    }

    fn quote(&self, message: &wire::Message) -> Option<Quote> {
        let wire::RepliedTo { from, sender_chat, body } = replied_to(message)?;
        let Content { words, mut media } = Content::of(body, self.me)?;
        // The reply itself can be read.
        media.retain(|it| *it != media::UNKNOWN);
        let text =
            message.quote.as_ref().map_or_else(|| words.text(), |part| words.with_addresses(part));
        let (writer, name) = match &body.forward_origin {
            Some(source) => (source.sender_user.as_ref(), first_author(body)),
            None if is_passed_on(body) => (None, first_author(body)),
            None => {
                let title = sender_chat.as_ref().and_then(|chat| chat.title.clone());
                (from.as_ref(), title.or_else(|| Some(from.as_ref()?.first_name.clone())))
            }
        };
        let is_mine = writer.is_some_and(|user| user.id == self.me.id);
        // The history has the words of its own voice message, so that is not transcribed.
        media.retain(|it| !is_mine || it.kind != MediaKind::Voice);
        let author = (!is_mine).then(|| name.unwrap_or_default());
        let account = writer.and_then(sender).map(|it| it.id);
        let is_by_another_bot = !is_mine && writer.is_some_and(|it| it.is_bot && !it.is_shared());
        (!text.is_empty() || !media.is_empty()).then_some(Quote {
            account,
            author,
            is_by_another_bot,
            text,
            media,
        })
    }

    fn reaction(&self, reaction: wire::Reaction) -> Option<Incoming> {
        let chat = chat(&reaction.chat)?;
        let from = sender(&reaction.user?)?.id;
        // In a DM, a message that is not known to be the person's own is most likely ours.
        let author = self.authors.get(&(chat, MessageId(reaction.message_id)));
        let is_to_ours = author.map_or(chat.is_dm(), |author| author == Author::Bot);
        let added =
            reaction.new_reaction.into_iter().find(|it| !reaction.old_reaction.contains(it))?;
        let emoji = added.emoji.unwrap_or_else(|| CUSTOM_EMOJI.to_owned());
        is_to_ours.then_some(Incoming::Reaction { from, chat, emoji })
    }
}

fn button_press(press: wire::ButtonPress, now: Time) -> Option<Incoming> {
    let (from, place) = (sender(&press.from)?, place(&press.message?)?);
    let command = press.data.filter(|data| Command::parse(data).is_some())?;
    Some(Incoming::Message(Message::new(from, place, Origin::Button, now, command)))
}

fn story(message: &wire::Message) -> Option<Quote> {
    let poster = &message.reply_to_story.as_ref()?["chat"];
    let name = poster["title"].as_str().or(poster["first_name"].as_str()).unwrap_or_default();
    Some(Quote { author: Some(name.to_owned()), media: vec![media::UNOPENED], ..Quote::default() })
}

/// Every message in a forum topic counts as a reply to the one that opened it.
fn replied_to(message: &wire::Message) -> Option<&wire::RepliedTo> {
    let here = message.reply_to_message.as_deref().filter(|it| !it.body.has("forum_topic_created"));
    message.external_reply.as_deref().or(here)
}

/// What an inline bot posts for someone is that bot's wording. A self-hosted server from before
/// Bot API 7 marks a forward by its date.
fn is_passed_on(body: &wire::Body) -> bool {
    body.forward_origin.is_some()
        || body.via_bot.is_some()
        || body.has("forward_date")
        || body.other_fields.get("is_automatic_forward").is_some_and(|it| *it == true)
}

fn first_author(body: &wire::Body) -> Option<String> {
    let name = |user: &wire::User| user.first_name.clone();
    let Some(source) = &body.forward_origin else { return body.via_bot.as_ref().map(name) };
    (source.sender_user.as_ref().map(name))
        .or_else(|| source.sender_user_name.clone())
        .or_else(|| source.chat.as_ref()?.title.clone())
}

fn blocking(membership: wire::Membership) -> Option<Incoming> {
    let ChatId::Dm(person) = chat(&membership.chat)? else { return None };
    (membership.new_chat_member.status == "kicked").then_some(Incoming::Blocked(person))
}

fn sender(user: &wire::User) -> Option<Sender> {
    user.is_a_person().then(|| Sender {
        id: AccountId::new(Platform::Telegram, user.id),
        name: user.first_name.clone(),
        language: user.language_code.as_deref().and_then(Language::from_tag),
    })
}

/// A chain of replies has a thread id too, but only a topic's may be sent back.
fn place(message: &wire::Envelope) -> Option<Place> {
    let thread = message.message_thread_id.filter(|_| message.is_topic_message).map(ThreadId);
    Some(Place { chat: chat(&message.chat)?, thread })
}

fn chat(chat: &wire::Chat) -> Option<ChatId> {
    match chat.kind.as_str() {
        "private" => Some(ChatId::Dm(AccountId::new(Platform::Telegram, chat.id))),
        "group" | "supergroup" => Some(ChatId::Group(group(chat.id))),
        _ => None,
    }
}

fn group(number: i64) -> GroupId {
    GroupId::new(Platform::Telegram, number)
}

#[cfg(test)]
#[path = "incoming_tests.rs"]
mod tests;
