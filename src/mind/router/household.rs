//! Several characters on one token. The host hears all, and passes on what is another's.

use super::messages;
use crate::{
    chat::{Addressing, Button},
    mind::{
        acts,
        features::{erasure, groups, linking, outreach},
        shared::{addresses, prelude::*, reminder_owners},
    },
};

/// From a platform.
pub fn incoming(cx: &mut Ctx, incoming: Incoming) -> Result<()> {
    if let Incoming::Message(message) = &incoming {
        channels::follow_audience(cx, message)?;
    }
    if cx.lives_alone() {
        return messages::incoming(cx, incoming);
    }
    let (to, incoming) = match incoming {
        Incoming::Message(mut message) => {
            (addressees(cx, &mut message)?, Incoming::Message(message))
        }
        Incoming::Reaction { chat, .. } => {
            let chat = group_migration::inward(&cx.store, chat)?;
            (vec![choices::speaker(cx, chat, &rooms::of(cx).within(chat))?], incoming)
        }
        Incoming::DmOpened { .. } => return messages::incoming(cx, incoming),
        _ => {
            cx.relay_to_housemates(|| Relayed::Incoming(incoming.clone()));
            return messages::incoming(cx, incoming);
        }
    };
    let me = &cx.config.cast.me;
    to.iter()
        .filter(|&it| it != me)
        .for_each(|it| cx.relay(it, Relayed::Incoming(incoming.clone())));
    if to.contains(me) { messages::incoming(cx, incoming) } else { Ok(()) }
}

fn addressees(cx: &mut Ctx, message: &mut Message) -> Result<Vec<PersonaId>> {
    let (me, command) = (cx.config.cast.me.clone(), Command::parse(&message.text));
    if command.and_then(|it| it.name).is_some_and(CommandName::is_for_the_household)
        || admission::holds_owner_code(cx, message)
    {
        return Ok(vec![me]);
    }
    if command.is_some()
        && let Some((command, signer)) = Button::signer(&message.text)
        && cx.config.cast.household().any(|it| it.id == signer)
    {
        message.text = command.to_owned();
        return Ok(vec![signer]);
    }
    let chat = group_migration::inward(&cx.store, message.place.chat)?;
    rooms::enter(cx, chat, &message.within);
    let speaker = choices::speaker(cx, chat, &message.within)?;
    match message.addressing {
        Addressing::Other | Addressing::Nobody => Ok(vec![speaker]),
        _ => reminder_owners::addressees(cx, speaker, &intake::prepare(cx, message.clone())?),
    }
}

pub fn relayed(cx: &mut Ctx, news: Relayed) -> Result<()> {
    match news {
        Relayed::Incoming(incoming) => messages::incoming(cx, incoming),
        Relayed::Notes => read_notes(cx),
        Relayed::Spoke(spoken) => groups::on_spoken(cx, *spoken),
    }
}

pub fn read_notes(cx: &mut Ctx) -> Result<()> {
    for note in notes::take(cx)? {
        match note {
            Note::Limits(person) => acts::follow_limits(cx, person)?,
            Note::Consent(member, consent) => follow_consent(cx, member, consent)?,
            Note::Forget(leavers) => erasure::forget_too(cx, leavers)?,
            Note::Unhear(person, whole) => erasure::unhear(cx, person, whole, None)?,
            Note::HostChanged => follow_host(cx)?,
        }
    }
    Ok(())
}

/// A character that has just joined the household has missed the notes.
pub fn follow_host(cx: &mut Ctx) -> Result<()> {
    if cx.is_host() {
        return Ok(());
    }
    cx.global.paused = cx.host_store().get_or_default::<GlobalState>(())?.paused;
    linking::follow_host(cx)
}

pub fn on_limits_changed(cx: &mut Ctx, person: PersonId) -> Result<()> {
    notes::leave(cx, Note::Limits(person))?;
    acts::follow_limits(cx, person)
}

pub fn on_consent_changed(cx: &mut Ctx, id: MemberId) -> Result<()> {
    if let Some(ChatMember { consent, .. }) = ChatMember::load(&cx.store, id)?
        && (!cx.lives_alone() || links::of(&cx.store, id.person)?.is_some())
    {
        notes::leave(cx, Note::Consent(id, consent))?;
        return follow_consent(cx, id, consent);
    }
    cx.with_own(id, outreach::plan_next)
}

fn follow_consent(cx: &mut Ctx, id: MemberId, consent: Consent) -> Result<()> {
    for id in addresses::reach_of_consent(&cx.store, id, consent)? {
        cx.with_own(id, |cx, contact| {
            (contact.member.consent, contact.member.owes_consent) = (consent, false);
            outreach::plan_next(cx, contact)
        })?;
    }
    Ok(())
}
