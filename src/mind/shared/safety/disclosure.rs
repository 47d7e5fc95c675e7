//! The small reminder that it is an AI.

use crate::mind::{
    kernel::prelude::*,
    shared::{identity::Contact, posting},
};

/// A pause this long ends a stretch of continued chat.
const CHAT_PAUSE: Duration = Duration::minutes(30);

/// Adds the small reminder if one is due.
pub fn remind_of_ai(cx: &Ctx, contact: &mut Contact, message: &mut Outgoing) -> Option<Notice> {
    let (now, settings) = (cx.now, &cx.settings.safety);
    let date = |at| contact.person.zone.unwrap_or(cx.persona_zone()).local(at).date();
    let mut last = contact.person.told.what_it_is?;
    if now - last.chat_until > CHAT_PAUSE {
        last.chat_since = now;
    }
    last.chat_until = now;
    let new_day = settings.ai_reminder_daily && date(now) != date(last.told);
    let long_chat = settings
        .ai_reminder_every
        .is_some_and(|every| now >= last.told.max(last.chat_since) + every);
    let notice = (new_day || long_chat).then_some(Notice::AiReminder { before: last });
    if notice.is_some() {
        last.told = now;
        posting::add_footer(message, cx.say(contact, Phrase::AiReminder));
    }
    contact.person.told.what_it_is = Some(last);
    notice
}
