//! Who is admitted, and what the others are told.

use chrono::Duration;

use super::{
    Action, Ctx, MemberId,
    alarm::Alarm,
    contact::ChatMember,
    letters::{self, Purpose},
    safety,
};
use crate::{
    chat::{ChatId, GroupId, Language, Message, Origin, Outgoing},
    config::Phrase,
    store::Result,
};

pub fn admits(cx: &Ctx, id: MemberId, within: &[GroupId]) -> Result<bool> {
    let access = &cx.settings.access;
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
    let is_member = |(id, tie): &(MemberId, ChatMember)| admits_group(id.chat, &tie.within);
    Ok(access.member_dms && ChatMember::all_of(cx.store, id.person)?.iter().any(is_member))
}

/// Nothing that they wrote is kept.
pub fn turn_away(cx: &mut Ctx, message: &Message) -> Result<()> {
    let person = message.from.id;
    let blocked = cx.settings.access.blocked.contains(&person);
    let (list, id) = match message.place.chat {
        ChatId::Dm(_) => ("people", person.to_string()),
        ChatId::Group(group) => ("groups", group.to_string()),
    };
    if let (ChatId::Group(group), false) = (message.place.chat, blocked) {
        cx.act(Action::GroupRefused { group, within: message.within.clone() });
    }
    let voice = cx.voice_in(message.from.language.or(Language::of_text(&message.text)), None);
    let (text, mark) = match safety::help_for_stranger(cx, voice, message) {
        Some(help) => (help, Alarm::Referred(person)),
        None => (voice.say(Phrase::NotAdmitted { list, id: &id }), Alarm::TurnedAway(person)),
    };
    let mut line = Outgoing::plain(message.place, text);
    if let Origin::Interaction(interaction) = &message.origin {
        // Left unanswered, it would show them "thinking…" for a quarter of an hour.
        line.interaction = Some(interaction.clone());
    } else {
        if blocked || !message.place.chat.is_dm() || cx.store.timer(&mark)?.is_some() {
            return Ok(());
        }
        cx.store.set_timer(cx.now + Duration::days(1), mark)?;
    }
    let tie = MemberId { person, chat: message.place.chat };
    letters::enqueue(cx, tie, line, Purpose::Notice).map(drop)
}
