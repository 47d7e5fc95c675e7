//! `/forget`: erasing a person, and keeping them erased.

use chrono::SubsecRound;
use serde::{Deserialize, Serialize};

use super::Answer;
use crate::{
    chat::{Command, CommandName, Message, MessageId, Origin, PersonId, Time},
    config::Phrase,
    mind::{Ctx, calls, contact::Contact, letters, remembering, voice::Voice},
    store::{Record, Result},
};

/// All that is left: under a keyed hash of their id, the time up to which they are forgotten.
#[derive(Clone, Serialize, Deserialize)]
struct Erased {
    hash: u64,
    /// Platforms date messages in whole seconds, and their next may fall in this one.
    up_to: Time,
    /// Within that second, the last message that is forgotten: the `/forget confirm` itself.
    last: Option<MessageId>,
}

impl Record for Erased {
    const KIND: &'static str = "erased";
    type Key = u64;

    fn key(&self) -> u64 {
        self.hash
    }

    fn about(&self) -> Option<PersonId> {
        None
    }
}

fn hash(cx: &Ctx, person: PersonId) -> u64 {
    cx.world.hash(&format!("erased {person}"))
}

/// Whether this message belongs to an erased past, as one that is delivered again may.
pub fn covers(cx: &Ctx, message: &Message) -> Result<bool> {
    let Some(Erased { up_to, last, .. }) = cx.store.get(hash(cx, message.from.id))? else {
        return Ok(false);
    };
    // A button or a slash command is never delivered again, and is dated by our own clock.
    let Some(id) = id_of(message) else { return Ok(false) };
    // Ours has since been set back, and would have them ignored until it caught up.
    if last.is_none() && up_to > cx.now {
        return Ok(false);
    }
    Ok((message.sent_at.trunc_subsecs(0), Some(id)) <= (up_to, last))
}

fn id_of(message: &Message) -> Option<MessageId> {
    match message.origin {
        Origin::Typed(id) => Some(id),
        _ => None,
    }
}

pub fn up_to(cx: &Ctx, person: PersonId) -> Result<Option<Time>> {
    Ok(cx.store.get::<Erased>(hash(cx, person))?.map(|erased| erased.up_to))
}

pub fn is_confirmed(command: Command) -> bool {
    command.name == Some(CommandName::Forget) && command.argument.eq_ignore_ascii_case("confirm")
}

pub(super) fn ask(voice: Voice) -> Answer {
    let buttons = vec![voice.button(Phrase::ButtonForget, "/forget confirm")];
    Answer { buttons, ..Answer::personal(voice.say(Phrase::ForgetAsk)) }
}

pub fn erase(cx: &mut Ctx, contact: Contact, message: &Message) -> Result<()> {
    remembering::forget_hearsay(cx, contact.id.person, Some(message))?;
    erase_up_to(cx, contact.id.person, message.sent_at.trunc_subsecs(0), id_of(message))?;
    // The rewrite follows the farewell, or comes anyway if nothing is heard of that.
    remembering::rewrite::plan(cx, cx.now + letters::FAREWELL_LASTS * 2)?;
    let farewell = letters::answer_to(message, cx.say(&contact, Phrase::Forgotten));
    letters::enqueue(cx, contact.id, farewell, letters::Purpose::Farewell).map(drop)
}

/// On the operator's word, so without a farewell.
pub fn erase_silently(cx: &mut Ctx, person: PersonId) -> Result<()> {
    remembering::forget_hearsay(cx, person, None)?;
    erase_up_to(cx, person, cx.now, None)?;
    remembering::rewrite::plan(cx, cx.now)
}

fn erase_up_to(cx: &mut Ctx, person: PersonId, up_to: Time, last: Option<MessageId>) -> Result<()> {
    remembering::forget_person(cx, person)?;
    calls::abandon_all(cx, person)?;
    letters::withdraw_all(cx, person)?;
    cx.rooms.forget(person);
    cx.store.erase(person)?;
    cx.store.put(&Erased { hash: hash(cx, person), up_to, last })
}
