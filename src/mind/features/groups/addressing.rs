//! Whom a message in a group is for.

use super::interjection;
use crate::{chat::Addressing, config::RespondTo, mind::shared::prelude::*};

const EXCHANGE_ENDS_AFTER: Duration = Duration::minutes(2);

pub fn is_for_it(cx: &Ctx, message: &Message) -> Result<bool> {
    let ChatId::Group(group) = message.place.chat else { return Ok(true) };
    let responds = |to| cx.settings.groups.respond_to(group, &message.within).contains(&to);
    let marked = match message.addressing {
        Addressing::Direct => true,
        Addressing::MentionAndReply => responds(RespondTo::Mention) || responds(RespondTo::Reply),
        Addressing::Mention => responds(RespondTo::Mention),
        Addressing::Reply => responds(RespondTo::Reply),
        Addressing::Other | Addressing::Nobody => false,
    };
    if marked || responds(RespondTo::Name) && has_word(&message.text, &cx.settings.persona.name) {
        return Ok(true);
    }
    if is_for_another(cx, message) {
        return Ok(false);
    }
    let member = ChatMember::load(&cx.store, intake::sender(message))?;
    Ok(member.is_some_and(|member| {
        let asked = member.last_heard.filter(|_| member.is_owed_a_reply);
        let live = member
            .replies
            .last()
            .max(asked)
            .is_some_and(|at| message.sent_at - at < EXCHANGE_ENDS_AFTER);
        live && !member.turned_away && member.thread == message.place.thread
    }))
}

/// By the platform's own marks, or by opening with the name of someone who has just spoken.
fn is_for_another(cx: &Ctx, message: &Message) -> bool {
    message.addressing == Addressing::Other || rooms::of(cx).opens_with_a_name(message)
}

/// Nothing of it is stored: it joins a short window that lives in memory.
pub fn on_overheard(cx: &mut Ctx, message: &Message) -> Result<()> {
    let member = intake::sender(message);
    if !admission::admits(cx, member, &message.within)? {
        return Ok(());
    }
    let for_another = is_for_another(cx, message);
    if for_another && ChatMember::load(&cx.store, member)?.is_some_and(|member| !member.turned_away)
    {
        cx.with_contact(member, |_, contact| {
            contact.member.turned_away = true;
            Ok(())
        })?;
    }
    cx.day.overhear(cx.now);
    let now = cx.now;
    rooms::of_mut(cx).hear(message, for_another, now);
    interjection::await_lull(cx, message)
}
