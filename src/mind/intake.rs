//! The way in: admission, repeats, and what any sign of life changes.

use chrono::Duration;

use super::{
    Step, TieId, admission, bookmarks,
    commands::{self, erasure},
    contact::{Contact, Person, Tie},
    conversation::{
        self,
        edits::{self, Wording},
    },
    groups, moves, outreach, reminders, safety,
    voice::excerpt,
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

pub fn receive(step: &mut Step, incoming: Incoming) -> Result<()> {
    match incoming {
        Incoming::Message(message) => receive_message(step, message),
        Incoming::Reaction { from, chat, emoji } => {
            let tie = TieId { person: from, chat: moves::inward(step.store, chat)? };
            step.with_contact(tie, |step, contact| {
                contact.tie.exchange.reaction = Some(excerpt(&emoji, MAX_NAME_CHARACTERS));
                reminders::resume_greetings(step, contact)?;
                outreach::reacted(step, contact)
            })
        }
        Incoming::Blocked(person) => step.with_contact(TieId::dm(person), |step, contact| {
            contact.tie.unreachable = true;
            outreach::break_off(step, contact)
        }),
        Incoming::Edited { chat, id, mut text, mut forward } => {
            cut_to_limit(&mut text, &mut forward);
            edits::change(
                step,
                moves::inward(step.store, chat)?,
                id,
                Some(Wording { text, forward }),
            )
        }
        Incoming::Deleted { chat, id } => {
            edits::change(step, moves::inward(step.store, chat)?, id, None)
        }
        Incoming::DmOpened { person, channel } => bookmarks::note_dm(step, person, channel),
        Incoming::GroupMoved { from, to } => moves::record(step.store, from, to),
        Incoming::FellBehind(platform) => outreach::backlog::fell_behind(step, platform),
        Incoming::CaughtUp(platform) => outreach::backlog::caught_up(step, platform),
    }
}

fn receive_message(step: &mut Step, mut message: Message) -> Result<()> {
    let chat = moves::inward(step.store, message.place.chat)?;
    if let (ChatId::Group(new_id), true) = (message.place.chat, chat != message.place.chat) {
        message.within.push(new_id);
    }
    message.place.chat = chat;
    cut_to_limit(&mut message.text, &mut message.forward);
    if !groups::is_for_it(step, &message)? {
        return groups::overhear(step, &message);
    }
    let id = TieId { person: message.from.id, chat };
    let person = Person::load(step.store, id.person)?;
    let command = Command::parse(&message.text);

    // Their data stays theirs after access is withdrawn.
    let claims_data = person.is_some() && command.is_some_and(commands::concerns_their_data);
    if !claims_data && !admission::admits(step, id, &message.within)? {
        return admission::turn_away(step, &message);
    }
    if erasure::covers(step, &message)? {
        return Ok(());
    }
    let person = person.unwrap_or_else(|| Person { zone: step.assumed_zone, ..Person::default() });
    let mut contact = Contact { id, person, tie: Tie::load(step.store, id)?.unwrap_or_default() };
    contact.tie.within.clone_from(&message.within);
    if let Origin::Typed(number) = message.origin
        && !contact.tie.seen.insert(message.sent_at, number)
    {
        return Ok(());
    }
    if command.is_some_and(erasure::is_confirmed) {
        return erasure::erase(step, contact, &message);
    }
    let answered_in_group =
        command.is_some() && !chat.is_dm() && !matches!(message.origin, Origin::Interaction(_));
    if answered_in_group && !step.rooms.admits_command(chat, id.person, step.now) {
        if contact.tie.distress_at(step.now).is_none() {
            safety::follow_command(step, &mut contact, &message)?;
        }
        return contact.save(step.store);
    }
    // A message that waited out downtime keeps its own time; any other happens now.
    if message.sent_at > step.now - CLOCK_SLACK {
        message.sent_at = step.now;
    }
    notice_them(step, &mut contact, &message)?;
    match command {
        Some(command) => {
            commands::run(step, &mut contact, &message, command)?;
            safety::follow_command(step, &mut contact, &message)?;
        }
        None => conversation::hear(step, &mut contact, &message)?,
    }
    contact.save(step.store)
}

fn cut_to_limit(text: &mut String, forward: &mut Option<Forward>) {
    for text in forward.iter_mut().map(|it| &mut it.text).chain([text]) {
        text.truncate(within_limit(text).len());
    }
}

pub fn is_within_limit(text: &str) -> bool {
    within_limit(text).len() == text.len()
}

pub fn within_limit(text: &str) -> &str {
    text.char_indices().nth(MAX_MESSAGE_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

fn notice_them(step: &mut Step, contact: &mut Contact, message: &Message) -> Result<()> {
    contact.person.name = excerpt(&message.from.name, MAX_NAME_CHARACTERS);
    contact.person.reported_language = message.from.language.or(contact.person.reported_language);
    contact.person.first_heard.get_or_insert(step.now);
    contact.tie.thread = message.place.thread;
    contact.tie.unreachable = false;
    contact.tie.exchange.turned_away = false;
    reminders::resume_greetings(step, contact)?;
    outreach::heard(step, contact, message.sent_at)?;
    contact.tie.last_heard = Some(message.sent_at);
    bookmarks::renew(step, contact)
}
