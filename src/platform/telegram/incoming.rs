//! Turns Telegram's updates into the vocabulary.

use super::{Author, Authors, files, wire};
use crate::{
    chat::{
        Addressing, ChatId, Command, GroupId, Incoming, Language, Message, MessageId, Origin,
        PersonId, Place, Platform, Quote, Sender, ThreadId, Time,
    },
    platform::{
        addressing::{Signs, join_around_mentions},
        edits::Wordings,
        media,
    },
};

/// Anonymous admins, channels and Telegram itself: each id stands for many writers.
const SHARED_SENDERS: [i64; 3] = [1_087_968_824, 136_817_688, 777_000];
/// Telegram gives a custom emoji no name.
const CUSTOM_EMOJI: &str = ":emoji:";

pub struct Reader<'a> {
    pub me: &'a wire::Me,
    pub authors: &'a Authors,
    pub wordings: &'a Wordings,
}

impl Reader<'_> {
    pub fn read(&self, content: wire::Content, now: Time) -> Option<Incoming> {
        (content.message.and_then(|message| self.message(&message)))
            .or_else(|| self.edit(&content.edited_message?))
            .or_else(|| button_press(content.callback_query?, now))
            .or_else(|| self.reaction(content.message_reaction?))
            .or_else(|| blocking(content.my_chat_member?))
    }

    fn message(&self, message: &wire::Message) -> Option<Incoming> {
        if let Some(to) = message.migrate_to_chat_id {
            return Some(Incoming::GroupMoved { from: group(message.chat.id), to: group(to) });
        }
        let (taken, id) = (self.take(message)?, MessageId(message.message_id));
        if taken.place.chat.is_dm() {
            self.authors.insert((taken.place.chat, id), Author::Person);
        }
        self.wordings.note(taken.place.chat, id, &taken.text);
        Some(Incoming::Message(taken))
    }

    /// A moving location and even a reaction arrive as edits too.
    fn edit(&self, message: &wire::Message) -> Option<Incoming> {
        let Message { place, text, .. } = message.edit_date.and_then(|_| self.take(message))?;
        self.wordings.edit(place.chat, MessageId(message.message_id), text)
    }

    fn take(&self, message: &wire::Message) -> Option<Message> {
        let from = sender(message.from.as_ref().filter(|_| message.sender_chat.is_none())?)?;
        let place = place(message)?;
        let sticker = message.sticker.as_ref();
        let written = message.text.as_deref().or_else(|| sticker?.emoji.as_deref());
        let unnamed_sticker = sticker.filter(|_| written.is_none()).map(|_| media::UNOPENED);
        let attached = files::attached(message).or(unnamed_sticker);
        let written = written.or(attached.as_ref().map(|_| ""))?;
        let (text, addressing) = match self.without_my_name(written) {
            Some((text, names_me)) => {
                let addressing = self.signs(message, names_me).addressing(place.chat, &text);
                (text, addressing)
            }
            None if place.chat.is_dm() => return None,
            None => (written.to_owned(), Addressing::Other),
        };
        Some(Message {
            from,
            place,
            within: Vec::new(),
            origin: Origin::Typed(MessageId(message.message_id)),
            sent_at: Time::from_timestamp(message.date, 0)?,
            text,
            addressing,
            quote: self.quote(message),
            media: attached.into_iter().collect(),
            forward: None,
            in_album: message.media_group_id.is_some(),
        })
    }

    fn signs(&self, message: &wire::Message, mentions_me: bool) -> Signs {
        let answered = replied_to(message).and_then(|earlier| Some(earlier.from.as_ref()?.id));
        let writer = message.from.as_ref().map(|user| user.id);
        let is_mention =
            |entity: &wire::Entity| matches!(&*entity.kind, "mention" | "text_mention");
        Signs {
            mentions_me,
            answers_me: answered == Some(self.me.id),
            turns_to_another: (answered.is_some() && answered != writer)
                || message.entities.iter().any(is_mention),
        }
    }

    fn quote(&self, message: &wire::Message) -> Option<Quote> {
        let earlier = replied_to(message)?;
        let text = message.quote.as_ref().map(|part| &part.text).or(earlier.text.as_ref())?;
        let author = earlier.from.as_ref()?;
        let author = (author.id != self.me.id).then(|| author.first_name.clone());
        Some(Quote { author, text: text.clone(), media: Vec::new() })
    }

    /// The text, and whether it named the bot. `None` for a command to another bot.
    fn without_my_name(&self, text: &str) -> Option<(String, bool)> {
        let is_me = |name: &str| name.eq_ignore_ascii_case(&self.me.username);
        if let Some((command, rest)) = text.split_once('@')
            && command.strip_prefix('/').is_some_and(|word| leading_name(word) == word)
        {
            let name = leading_name(rest);
            return is_me(name).then(|| (format!("{command}{}", &rest[name.len()..]), true));
        }

        let mut pieces = Vec::new();
        let mut start = 0;
        for (at, _) in text.match_indices('@') {
            let name = leading_name(&text[at + 1..]);
            if is_me(name) && !text[..at].ends_with(is_in_name) {
                pieces.push(&text[start..at]);
                start = at + 1 + name.len();
            }
        }
        pieces.push(&text[start..]);
        Some((join_around_mentions(pieces), start > 0))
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

fn replied_to(message: &wire::Message) -> Option<&wire::RepliedTo> {
    message.reply_to_message.as_ref().filter(|earlier| earlier.forum_topic_created.is_none())
}

fn blocking(membership: wire::Membership) -> Option<Incoming> {
    let ChatId::Dm(person) = chat(&membership.chat)? else { return None };
    (membership.new_chat_member.status == "kicked").then_some(Incoming::Blocked(person))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leading_name(text: &str) -> &str {
    text.split(|c| !is_in_name(c)).next().unwrap_or_default()
}

fn sender(user: &wire::User) -> Option<Sender> {
    (!user.is_bot && !SHARED_SENDERS.contains(&user.id)).then(|| Sender {
        id: PersonId::new(Platform::Telegram, user.id),
        name: user.first_name.clone(),
        language: user.language_code.as_deref().and_then(Language::from_tag),
    })
}

/// A chain of replies has a thread id too, but only a topic's may be sent back.
fn place(message: &wire::Message) -> Option<Place> {
    let thread = message.message_thread_id.filter(|_| message.is_topic_message).map(ThreadId);
    Some(Place { chat: chat(&message.chat)?, thread })
}

fn chat(chat: &wire::Chat) -> Option<ChatId> {
    match chat.kind.as_str() {
        "private" => Some(ChatId::Dm(PersonId::new(Platform::Telegram, chat.id))),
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
