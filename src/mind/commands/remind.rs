//! `/remind`: setting, listing and cancelling reminders.

use super::{
    answer::Answer,
    arguments::{after_word, record_id},
};
use crate::mind::{features::reminders, shared::prelude::*};

/// One row on Discord.
const MOST_BUTTONS: usize = 5;

pub fn run(cx: &mut Ctx, contact: &mut Contact, argument: &str) -> Result<Answer> {
    if ["", "list", "cancel"].iter().any(|word| argument.eq_ignore_ascii_case(word)) {
        return list(cx, contact);
    }
    if let Some(id) = after_word("cancel", argument).and_then(record_id) {
        let found = of_person(cx, contact)?.into_iter().find(|open| open.id == id);
        found.iter().for_each(|open| follow_ups::close(cx, open));
        let phrase = if found.is_some() { Phrase::Removed } else { Phrase::NoSuchItem };
        return Ok(Answer::open(cx.say(contact, phrase)));
    }
    let read = cx.reader(contact).reminder(argument);
    reminders::on_act(cx, contact, argument, read).map(Answer::open)
}

/// From all their chats, the soonest first.
fn of_person(cx: &Ctx, contact: &Contact) -> Result<Vec<FollowUp>> {
    let mut all = cx.store.all_about::<FollowUp>(contact.id.person)?;
    all.retain(|open| matches!(open.kind, FollowUpKind::Promise(_)));
    all.sort_by_key(follow_ups::ripe_from);
    Ok(all)
}

fn list(cx: &Ctx, contact: &Contact) -> Result<Answer> {
    let voice = cx.private_voice(contact);
    let all = of_person(cx, contact)?;
    let line = |open: &FollowUp| match &open.kind {
        FollowUpKind::Promise(promise) => {
            Some(format!("#{} {}", open.id, reminders::describe(voice, promise)))
        }
        _ => None,
    };
    let lines: Vec<_> = all.iter().filter_map(line).collect();
    let cancel = |open: &FollowUp| {
        voice.button(Phrase::ButtonCancel { id: open.id.0 }, format!("/remind cancel {}", open.id))
    };
    let buttons = all.iter().take(MOST_BUTTONS).map(cancel).collect();
    Ok(Answer { buttons, ..Answer::personal(voice.say(Phrase::ReminderList { lines: &lines })) })
}
