//! `/remind`: setting, listing and cancelling reminders.

use super::{
    Answer,
    arguments::{after_word, record_id},
};
use crate::{
    config::Phrase,
    memory::{Loop, LoopKind},
    mind::{Step, contact::Contact, loops, reminders},
    store::Result,
};

/// One row on Discord.
const MOST_BUTTONS: usize = 5;

pub fn run(step: &mut Step, contact: &mut Contact, argument: &str) -> Result<Answer> {
    if ["", "list", "cancel"].iter().any(|word| argument.eq_ignore_ascii_case(word)) {
        return list(step, contact);
    }
    if let Some(id) = after_word("cancel", argument).and_then(record_id) {
        let found = of_person(step, contact)?.into_iter().find(|open| open.id == id);
        found.as_ref().map(|open| loops::close(step, open)).transpose()?;
        let phrase = if found.is_some() { Phrase::Removed } else { Phrase::NoSuchItem };
        return Ok(Answer::open(step.say(contact, phrase)));
    }
    let read = step.reader(contact).reminder(argument);
    reminders::promise(step, contact, argument, read).map(Answer::open)
}

/// From all their chats, the soonest first.
fn of_person(step: &Step, contact: &Contact) -> Result<Vec<Loop>> {
    let mut all = step.store.all_about::<Loop>(contact.id.person)?;
    all.retain(|open| matches!(open.kind, LoopKind::Promise(_)));
    all.sort_by_key(loops::ripe_from);
    Ok(all)
}

fn list(step: &Step, contact: &Contact) -> Result<Answer> {
    let voice = step.private_voice(contact);
    let all = of_person(step, contact)?;
    let line = |open: &Loop| match &open.kind {
        LoopKind::Promise(promise) => {
            Some(format!("#{} {}", open.id, reminders::describe(voice, promise)))
        }
        _ => None,
    };
    let lines: Vec<_> = all.iter().filter_map(line).collect();
    let cancel = |open: &Loop| {
        voice.button(Phrase::ButtonCancel { id: open.id.0 }, format!("/remind cancel {}", open.id))
    };
    let buttons = all.iter().take(MOST_BUTTONS).map(cancel).collect();
    Ok(Answer { buttons, ..Answer::personal(voice.say(Phrase::ReminderList { lines: &lines })) })
}
