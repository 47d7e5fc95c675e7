//! The way in: limits, admission, repeats, and what any sign of life changes.

use super::{
    addresses, admission, bookmarks, channels, erased,
    identity::{ChatMember, Contact, Limits, Person, person_of},
    titles,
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

/// In this very chat.
pub fn sender(message: &Message) -> MemberId {
    MemberId { person: person_of(message.from.id), chat: message.place.chat }
}

/// As whom they are talked to: one of a server in its open channels, and one person on both accounts.
pub fn member(store: &Store, message: &Message) -> Result<MemberId> {
    let sender = sender(message);
    Ok(match (sender.chat, message.open_to) {
        (ChatId::Dm(_), _) => MemberId::dm(links::first(store, sender.person)?),
        (_, Some(server)) => MemberId { chat: ChatId::Server(server), ..sender },
        _ => sender,
    })
}

/// The same for what is no message, and so does not say who can read its chat.
pub fn last_member(store: &Store, account: AccountId, chat: ChatId) -> Result<MemberId> {
    let person = person_of(account);
    if chat.is_dm() {
        return links::first(store, person).map(MemberId::dm);
    }
    if let Some(server) = channels::known_server(store, chat)? {
        let wider = MemberId { person, chat: ChatId::Server(server) };
        if ChatMember::load(store, wider)?.is_some_and(|it| it.address == Some(chat)) {
            return Ok(wider);
        }
    }
    Ok(MemberId { person, chat })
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
    // Their data stays theirs after access is withdrawn.
    let claims_data = command.is_some_and(Command::claims_data) && is_known(cx, id.person)?;
    let admits = command.is_some_and(|it| it.name == Some(CommandName::Admit))
        && roll::is_owner(cx, message.from.id)?;
    if !claims_data && !admits && !admission::admits(cx, id, &message.within)? {
        return admission::turn_away(cx, message).map(|()| None);
    }
    if erased::covers(cx, message)? {
        return Ok(None);
    }
    let mut contact = meet(cx, member(&cx.store, message)?)?;
    let mut there = (contact.id != id)
        .then(|| ChatMember::load(&cx.store, id))
        .transpose()?
        .map(Option::unwrap_or_default);
    let member = there.as_mut().unwrap_or(&mut contact.member);
    member.within.clone_from(&message.within);
    if message.id().is_some_and(|it| !member.seen.insert(message.sent_at, it)) {
        return Ok(None);
    }
    if let Some(mut there) = there {
        (there.last_heard, there.unreachable) = (Some(message.sent_at.min(cx.now)), false);
        bookmarks::renew(cx, id, &mut there)?;
        there.save(cx.store.shared(), id)?;
        contact.member.within.clone_from(&message.within);
    }
    let address = Some(id.chat).filter(|_| contact.id != id);
    if std::mem::replace(&mut contact.member.address, address) != address {
        // The journal goes by what is stored.
        contact.member.clone().save(cx.store.shared(), contact.id)?;
    }
    titles::note(cx, message)?;
    channels::note(cx, message).map(|()| Some(contact))
}

/// Whether any character of the household keeps something about them, but for a refusal.
fn is_known(cx: &Ctx, person: PersonId) -> Result<bool> {
    for store in cx.household_stores() {
        if is_known_to(store, person)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn is_known_to(store: &Store, person: PersonId) -> Result<bool> {
    Ok(Person::load(store, person)?.is_some() || store.count_about::<Episode>(person, 1)? > 0)
}

/// The limits that they have given another character hold here too, and so does a hard time.
fn meet(cx: &Ctx, id: MemberId) -> Result<Contact<()>> {
    let mut contact = Contact::load_or_new(&cx.store, id)?;
    if Person::load(&cx.store, id.person)?.is_none() {
        contact.person.zone = cx.transient::<AssumedZone>().map(|assumed| assumed.0);
        Limits::newest(cx, id.person)?.into_iter().for_each(|it| contact.person.set_limits(it));
    }
    for (_, store) in cx.housemates() {
        let member = &mut contact.member;
        let Some(elsewhere) =
            ChatMember::load(store, id)?.filter(|it| it.last_heard >= member.last_heard)
        else {
            continue;
        };
        member.take_care_from(&elsewhere);
        if member.last_heard.is_none() {
            member.consent = member.consent.stricter(elsewhere.consent);
        }
    }
    Ok(contact)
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
    // The first account's groups must not learn what the second is called.
    if !message.place.chat.is_dm() || member.address.is_none() || person.name.is_empty() {
        person.name = excerpt(&message.from.name, MAX_NAME_CHARACTERS);
    }
    person.reported_language = message.from.language.or(person.reported_language);
    person.first_heard.get_or_insert(cx.now);
    (member.thread, member.unreachable, member.turned_away) = (message.place.thread, false, false);
    let before = member.last_heard.replace(at);
    if message.place.chat.is_dm() {
        addresses::note_presence(cx, message.from.id, at)?;
    }
    if contact.member.address.is_none() {
        bookmarks::renew(cx, contact.id, &mut contact.member)?;
    }
    Ok((at, before))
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
