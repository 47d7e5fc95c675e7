//! The way in: admission, repeats, and what any sign of life changes.

use crate::chat::excerpt;
use chrono::Duration;

use super::{
    Ctx, MemberId, admission, bookmarks,
    commands::{self, erasure},
    contact::{ChatMember, Contact, Person},
    conversation::{
        self,
        edits::{self, Wording},
    },
    groups, moves, outreach, reminders, safety,
};
use crate::{
    chat::{ChatId, Command, Forward, Incoming, Message, Origin},
    store::Result,
};

/// Four times what either platform allows.
const MAX_MESSAGE_CHARACTERS: usize = 16_000;
const MAX_NAME_CHARACTERS: usize = 64;
/// A platform's clock and ours may differ by this much without either being wrong.
const CLOCK_SLACK: Duration = Duration::minutes(2);

pub fn receive(cx: &mut Ctx, incoming: Incoming) -> Result<()> {
    match incoming {
        Incoming::Message(message) => receive_message(cx, message),
        Incoming::Reaction { from, chat, emoji } => {
            let tie = MemberId { person: from, chat: moves::inward(cx.store, chat)? };
            cx.with_contact(tie, |cx, contact| {
                contact.tie.exchange.reaction = Some(excerpt(&emoji, MAX_NAME_CHARACTERS));
                reminders::resume_greetings(cx, contact)?;
                outreach::reacted(cx, contact)
            })
        }
        Incoming::Blocked(person) => cx.with_contact(MemberId::dm(person), |cx, contact| {
            contact.tie.unreachable = true;
            outreach::break_off(cx, contact)
        }),
        Incoming::Edited { chat, id, mut text, mut forward } => {
            cut_to_limit(&mut text, &mut forward);
            edits::change(cx, moves::inward(cx.store, chat)?, id, Some(Wording { text, forward }))
        }
        Incoming::Deleted { chat, id } => {
            edits::change(cx, moves::inward(cx.store, chat)?, id, None)
        }
        Incoming::DmOpened { person, channel } => bookmarks::note_dm(cx, person, channel),
        Incoming::GroupMoved { from, to } => moves::record(cx.store, from, to),
        Incoming::FellBehind(platform) => outreach::backlog::fell_behind(cx, platform),
        Incoming::CaughtUp(platform) => outreach::backlog::caught_up(cx, platform),
    }
}

fn receive_message(cx: &mut Ctx, mut message: Message) -> Result<()> {
    let chat = moves::inward(cx.store, message.place.chat)?;
    if let (ChatId::Group(new_id), true) = (message.place.chat, chat != message.place.chat) {
        message.within.push(new_id);
    }
    message.place.chat = chat;
    cut_to_limit(&mut message.text, &mut message.forward);
    if !groups::is_for_it(cx, &message)? {
        return groups::overhear(cx, &message);
    }
    let id = MemberId { person: message.from.id, chat };
    let person = Person::load(cx.store, id.person)?;
    let command = Command::parse(&message.text);

    // Their data stays theirs after access is withdrawn.
    let claims_data = person.is_some() && command.is_some_and(commands::concerns_their_data);
    if !claims_data && !admission::admits(cx, id, &message.within)? {
        return admission::turn_away(cx, &message);
    }
    if erasure::covers(cx, &message)? {
        return Ok(());
    }
    let person = person.unwrap_or_else(|| Person { zone: cx.assumed_zone, ..Person::default() });
    let mut contact =
        Contact { id, person, tie: ChatMember::load(cx.store, id)?.unwrap_or_default() };
    contact.tie.within.clone_from(&message.within);
    if let Origin::Typed(number) = message.origin
        && !contact.tie.seen.insert(message.sent_at, number)
    {
        return Ok(());
    }
    if command.is_some_and(erasure::is_confirmed) {
        return erasure::erase(cx, contact, &message);
    }
    let answered_in_group =
        command.is_some() && !chat.is_dm() && !matches!(message.origin, Origin::Interaction(_));
    if answered_in_group && !cx.rooms.admits_command(chat, id.person, cx.now) {
        if contact.tie.distress_at(cx.now).is_none() {
            safety::follow_command(cx, &mut contact, &message)?;
        }
        return contact.save(cx.store);
    }
    // A message that waited out downtime keeps its own time; any other happens now.
    if message.sent_at > cx.now - CLOCK_SLACK {
        message.sent_at = cx.now;
    }
    notice_them(cx, &mut contact, &message)?;
    match command {
        Some(command) => {
            commands::run(cx, &mut contact, &message, command)?;
            safety::follow_command(cx, &mut contact, &message)?;
        }
        None => conversation::hear(cx, &mut contact, &message)?,
    }
    contact.save(cx.store)
}

fn cut_to_limit(text: &mut String, forward: &mut Option<Forward>) {
    for text in forward.iter_mut().map(|it| &mut it.text).chain([text]) {
        text.truncate(within_limit(text).len());
    }
}

pub fn within_limit(text: &str) -> &str {
    text.char_indices().nth(MAX_MESSAGE_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

fn notice_them(cx: &mut Ctx, contact: &mut Contact, message: &Message) -> Result<()> {
    contact.person.name = excerpt(&message.from.name, MAX_NAME_CHARACTERS);
    contact.person.reported_language = message.from.language.or(contact.person.reported_language);
    contact.person.first_heard.get_or_insert(cx.now);
    contact.tie.thread = message.place.thread;
    contact.tie.unreachable = false;
    contact.tie.exchange.turned_away = false;
    reminders::resume_greetings(cx, contact)?;
    outreach::heard(cx, contact, message.sent_at)?;
    contact.tie.last_heard = Some(message.sent_at);
    bookmarks::renew(cx, contact)
}
