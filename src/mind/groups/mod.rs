//! Groups: knowing when it is addressed, and listening when it is not.

pub mod interjection;
mod rooms;
mod votes;

use chrono::Duration;

pub use rooms::Rooms;

use super::{Ctx, MemberId, admission, contact::ChatMember};
use crate::{
    chat::{Addressing, ChatId, Message},
    config::RespondTo,
    language::has_word,
    store::Result,
};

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
    let tie =
        ChatMember::load(cx.store, MemberId { person: message.from.id, chat: message.place.chat })?;
    Ok(tie.is_some_and(|ChatMember { exchange, thread, last_heard, .. }| {
        let asked = last_heard.filter(|_| exchange.is_owed_a_reply());
        let live = exchange
            .last_reply()
            .max(asked)
            .is_some_and(|at| message.sent_at - at < EXCHANGE_ENDS_AFTER);
        live && !exchange.turned_away && thread == message.place.thread
    }))
}

/// By the platform's own marks, or by opening with the name of someone who has just spoken.
fn is_for_another(cx: &Ctx, message: &Message) -> bool {
    message.addressing == Addressing::Other || cx.rooms.opens_with_a_name(message)
}

/// Nothing of it is stored: it joins a short window that lives in memory.
pub fn overhear(cx: &mut Ctx, message: &Message) -> Result<()> {
    let tie = MemberId { person: message.from.id, chat: message.place.chat };
    if !admission::admits(cx, tie, &message.within)? {
        return Ok(());
    }
    let for_another = is_for_another(cx, message);
    if for_another && ChatMember::load(cx.store, tie)?.is_some_and(|tie| !tie.exchange.turned_away)
    {
        cx.with_contact(tie, |_, contact| {
            contact.tie.exchange.turned_away = true;
            Ok(())
        })?;
    }
    cx.day.overhear(cx.now);
    cx.rooms.hear(message, for_another, cx.now);
    interjection::await_lull(cx, message)
}
