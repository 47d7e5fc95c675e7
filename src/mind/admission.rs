//! Who is admitted, and what the others are told.

use chrono::Duration;

use super::{
    Action, Step, TieId,
    alarm::Alarm,
    contact::Tie,
    letters::{self, Purpose},
    safety,
};
use crate::{
    chat::{ChatId, GroupId, Language, Message, Origin, Outgoing},
    config::Phrase,
    store::Result,
};

pub fn admits(step: &Step, id: TieId, within: &[GroupId]) -> Result<bool> {
    let access = &step.settings.access;
    let admits_group = |chat, within: &[GroupId]| match chat {
        ChatId::Group(group) => within.iter().chain([&group]).any(|g| access.groups.contains(g)),
        ChatId::Dm(_) => false,
    };
    if access.blocked.contains(&id.person) {
        return Ok(false);
    }
    if !id.chat.is_dm() {
        return Ok(admits_group(id.chat, within));
    }
    if access.people.contains(&id.person) || access.owners.contains(&id.person) {
        return Ok(true);
    }
    let is_member = |(id, tie): &(TieId, Tie)| admits_group(id.chat, &tie.within);
    Ok(access.member_dms && Tie::all_of(step.store, id.person)?.iter().any(is_member))
}

/// Nothing that they wrote is kept.
pub fn turn_away(step: &mut Step, message: &Message) -> Result<()> {
    let person = message.from.id;
    let blocked = step.settings.access.blocked.contains(&person);
    let (list, id) = match message.place.chat {
        ChatId::Dm(_) => ("people", person.to_string()),
        ChatId::Group(group) => ("groups", group.to_string()),
    };
    if let (ChatId::Group(group), false) = (message.place.chat, blocked) {
        step.act(Action::GroupRefused { group, within: message.within.clone() });
    }
    let voice = step.voice_in(message.from.language.or(Language::of_text(&message.text)), None);
    let (text, mark) = match safety::help_for_stranger(step, voice, message) {
        Some(help) => (help, Alarm::Referred(person)),
        None => (voice.say(Phrase::NotAdmitted { list, id: &id }), Alarm::TurnedAway(person)),
    };
    let mut line = Outgoing::plain(message.place, text);
    if let Origin::Interaction(interaction) = &message.origin {
        // Left unanswered, it would show them "thinking…" for a quarter of an hour.
        line.interaction = Some(interaction.clone());
    } else {
        if blocked || !message.place.chat.is_dm() || step.store.timer(&mark)?.is_some() {
            return Ok(());
        }
        step.store.set_timer(step.now + Duration::days(1), mark)?;
    }
    let tie = TieId { person, chat: message.place.chat };
    letters::enqueue(step, tie, line, Purpose::Notice).map(drop)
}
