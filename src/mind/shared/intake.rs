//! The way in: limits, admission, repeats, and what any sign of life changes.

use super::{
    admission, bookmarks, erased,
    identity::{Contact, Person, person_of},
};
use crate::mind::kernel::prelude::*;

/// Four times what either platform allows.
const MAX_MESSAGE_CHARACTERS: usize = 16_000;
pub const MAX_NAME_CHARACTERS: usize = 64;
/// A platform's clock and ours may differ by this much without either being wrong.
const CLOCK_SLACK: Duration = Duration::minutes(2);

/// The zone of everyone who is new. Only at a terminal is the person known to be where the host is.
pub struct AssumedZone(pub Zone);

/// A message of theirs, read once for every feature.
#[derive(Clone, Copy)]
pub struct Heard<'a> {
    pub episode: &'a Episode,
    pub analysis: &'a Analysis<'a>,
}

pub fn sender(message: &Message) -> MemberId {
    MemberId { person: person_of(message.from.id), chat: message.place.chat }
}

/// The message within its limits, and in the chat as the store knows it.
pub fn prepare(cx: &Ctx, mut message: Message) -> Result<Message> {
    let chat = group_migration::inward(&cx.store, message.place.chat)?;
    if let (ChatId::Group(new_id), true) = (message.place.chat, chat != message.place.chat) {
        message.within.push(new_id);
    }
    message.place.chat = chat;
    cut_to_limit(&mut message.text, &mut message.forward);
    Ok(message)
}

/// Whoever wrote it, unless they are turned away or the message has been here before.
pub fn admit(cx: &mut Ctx, message: &Message) -> Result<Option<Contact<()>>> {
    let (id, command) = (sender(message), Command::parse(&message.text));
    let is_known = Person::load(&cx.store, id.person)?.is_some();
    // Their data stays theirs after access is withdrawn.
    let claims_data = is_known
        && command
            .is_some_and(|it| matches!(it.name, Some(CommandName::Export | CommandName::Forget)));
    if !claims_data && !admission::admits(cx, id, &message.within)? {
        return admission::turn_away(cx, message).map(|()| None);
    }
    if erased::covers(cx, message)? {
        return Ok(None);
    }
    let mut contact = Contact::load_or_new(&cx.store, id)?;
    if !is_known {
        contact.person.zone = cx.transient::<AssumedZone>().map(|assumed| assumed.0);
    }
    contact.member.within.clone_from(&message.within);
    let is_new = message.id().is_none_or(|it| contact.member.seen.insert(message.sent_at, it));
    Ok(is_new.then_some(contact))
}

/// Returns the time that it counts as written at, and when they were heard from before.
pub fn notice(
    cx: &mut Ctx,
    contact: &mut Contact,
    message: &Message,
) -> Result<(Time, Option<Time>)> {
    // A message that waited out downtime keeps its own time; any other happens now.
    let at = if message.sent_at > cx.now - CLOCK_SLACK { cx.now } else { message.sent_at };
    let Contact { person, member, .. } = contact;
    person.name = excerpt(&message.from.name, MAX_NAME_CHARACTERS);
    person.reported_language = message.from.language.or(person.reported_language);
    person.first_heard.get_or_insert(cx.now);
    (member.thread, member.unreachable, member.turned_away) = (message.place.thread, false, false);
    let before = member.last_heard.replace(at);
    bookmarks::renew(cx, contact).map(|()| (at, before))
}

pub fn cut_to_limit(text: &mut String, forward: &mut Option<Forward>) {
    for text in forward.iter_mut().map(|it| &mut it.text).chain([text]) {
        text.truncate(within_limit(text).len());
    }
}

pub fn within_limit(text: &str) -> &str {
    text.char_indices().nth(MAX_MESSAGE_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

/// What a message says after an edit.
pub struct Wording {
    pub text: String,
    pub forward: Option<Forward>,
}
