//! What comes from a platform, and a message's way through the features.

use super::turns;
use crate::mind::{
    commands,
    features::{conversation, erasure, groups, linking, outreach, reminders},
    shared::{bookmarks, intake::Wording, prelude::*},
};

/// A job has the messages that waited for it read when it is done. This is for one that fails.
const LOOK_AGAIN: Duration = Duration::seconds(30);

const ITS_TURN: Duration = Duration::seconds(1);

pub fn incoming(cx: &mut Ctx, incoming: Incoming) -> Result<()> {
    match incoming {
        Incoming::Message(message) => self::message(cx, intake::prepare(cx, message)?),
        Incoming::Reaction { from, chat, emoji } => {
            let chat = group_migration::inward(&cx.store, chat)?;
            cx.with_contact(intake::last_member(&cx.store, from, chat)?, |cx, contact| {
                contact.with(cx, |_, it| conversation::on_reaction(it, &emoji))?;
                reminders::on_seen(cx, contact)?;
                contact.with(cx, |cx, it| outreach::on_answered(cx, it, cx.now))
            })
        }
        Incoming::Blocked(account) => {
            let dm = ChatId::Dm(account);
            cx.with_contact(intake::last_member(&cx.store, account, dm)?, |cx, contact| {
                addresses::note_unreachable(cx, contact, dm)?;
                contact.with(cx, outreach::break_off)
            })
        }
        Incoming::Edited { chat, id, mut text, mut forward, open_to } => {
            intake::cut_to_limit(&mut text, &mut forward);
            changed(cx, chat, id, Some(Wording { text, forward }), open_to)
        }
        Incoming::Deleted { chat, id } => changed(cx, chat, id, None, None),
        Incoming::DmOpened { person, channel } => bookmarks::note_dm(cx, person, channel),
        Incoming::GroupMoved { from, to } => group_migration::record(cx.store.shared(), from, to),
        Incoming::FellBehind(platform) => outreach::backlog::on_fell_behind(cx, platform),
        Incoming::CaughtUp(platform) => outreach::backlog::on_caught_up(cx, platform),
    }
}

fn changed(
    cx: &mut Ctx,
    chat: ChatId,
    id: MessageId,
    edit: Option<Wording>,
    open_to: Option<GroupId>,
) -> Result<()> {
    let chat = group_migration::inward(&cx.store, chat)?;
    rooms::of_mut(cx).change(chat, id, edit.as_ref().map(|it| &*it.text));
    deferred::change(cx, chat, id, edit.as_ref())?;
    let changed = conversation::edits::on_changed(cx, chat, id, edit, open_to)?;
    changed.map_or(Ok(()), |(member, episode)| turns::changed(cx, member, episode, id))
}

fn message(cx: &mut Ctx, message: Message) -> Result<()> {
    let person = intake::sender(&message).person;
    if !message.place.chat.is_dm() {
        rooms::enter(cx, message.place.chat, &message.within);
        rooms::of_mut(cx).follow_audience(&message);
    }
    if !groups::is_for_it(cx, &message)? {
        groups::on_overheard(cx, &message)
    } else if is_at_work_for(cx, person)? || deferred::are_being_read(cx, person)? {
        safety::help_at_once(cx, &message)?;
        deferred::put(cx, message, cx.now + LOOK_AGAIN)
    } else if groups::is_answering_elsewhere(cx, &message)? {
        deferred::put(cx, message, cx.now + ITS_TURN)
    } else {
        addressed(cx, message)
    }
}

pub fn read_deferred(
    cx: &mut Ctx,
    deferred::Timer::ReadDeferred(person): deferred::Timer,
    _: Time,
) -> Result<()> {
    if is_at_work_for(cx, person)? {
        return deferred::read_from(cx, person, cx.now + LOOK_AGAIN);
    }
    if let Some(next) = deferred::next(cx, person)?
        && groups::is_answering_elsewhere(cx, &next)?
    {
        return deferred::read_from(cx, person, cx.now + ITS_TURN);
    }
    deferred::take_next(cx, person)?.map_or(Ok(()), |message| addressed(cx, message))
}

fn is_at_work_for(cx: &Ctx, person: PersonId) -> Result<bool> {
    let first = links::first(&cx.store, person)?;
    Ok(erasure::is_at_work_for(cx, person)?
        || first != person && erasure::is_at_work_for(cx, first)?
        || linking::is_at_work_for(cx, person)?)
}

fn addressed(cx: &mut Ctx, mut message: Message) -> Result<()> {
    let holds_code = admission::holds_owner_code(cx, &message);
    let is_new_owner = holds_code && admission::claim(cx, message.from.id)?;
    if holds_code {
        // So the code is neither stored nor shown to a model.
        message.text = "/start".to_owned();
    }
    let Some(mut contact) = intake::admit(cx, &message)? else { return Ok(()) };
    if is_new_owner {
        let line = Outgoing::plain(message.place, cx.voice_for(&message).say(Phrase::NewOwner));
        outbox::enqueue(cx, contact.id, line, Plain::Notice)?;
    }
    groups::on_addressed(cx, &mut contact, &message)?;
    overheard::leave_out_quote(cx, &mut message)?;
    shares::note_request(cx, &mut contact, &mut message);
    match Command::parse(&message.text) {
        Some(command) if command.confirms_erasure() => {
            return commands::forget(cx, &contact, &message);
        }
        Some(command) if !commands::admit(cx, &mut contact, &message, command)? => {}
        Some(command) => {
            seen(cx, &mut contact, &message)?;
            commands::run(cx, &mut contact, &message, command)?;
            turns::read_on(cx, &mut contact)?;
        }
        None => {
            message.sent_at = seen(cx, &mut contact, &message)?;
            if let Some(arrival) =
                contact.with(cx, |cx, it| conversation::on_message(cx, it, &message))?
            {
                turns::heard(cx, &mut contact, &arrival)?;
            }
        }
    }
    contact.save(cx)
}

/// Any message of theirs, a command too. Returns the time that it counts as written at.
fn seen(cx: &mut Ctx, contact: &mut Contact, message: &Message) -> Result<Time> {
    let (at, before) = intake::notice(cx, contact, message)?;
    reminders::on_seen(cx, contact)?;
    contact.with(cx, |cx, it| outreach::on_seen(cx, it, message, at, before))?;
    Ok(at)
}
