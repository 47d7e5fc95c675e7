//! Messages that are stored unread: while their writer's own erasure is under way, or because
//! reading them failed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{identity::person_of, intake::Wording};
use crate::{
    chat::{ChatId, Message, MessageId, PersonId, Time},
    mind::kernel::Ctx,
    store::{Alarm, Key, Record, Result},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Deferred {
    number: u64,
    pub message: Message,
}

impl Record for Deferred {
    const KIND: &'static str = "aside";
    type Key = (PersonId, u64);

    fn key(&self) -> Self::Key {
        (person_of(self.message.from.id), self.number)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.key().0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    ReadDeferred(PersonId),
}

impl Alarm for Timer {
    fn spell_name(&self, name: &mut String) {
        (self.about(), "deferred").spell(name);
    }

    fn about(&self) -> Option<PersonId> {
        let Self::ReadDeferred(person) = *self;
        Some(person)
    }
}

pub fn put(cx: &mut Ctx, message: Message) -> Result<()> {
    let number = cx.next_id();
    cx.store.shared().put(&Deferred { number, message })
}

/// Has their messages read from `at` on, if they have any here.
pub fn read_from(cx: &mut Ctx, person: PersonId, at: Time) -> Result<()> {
    match cx.store.count_about::<Deferred>(person)? {
        0 => Ok(()),
        _ => cx.store.set_timer(at, Timer::ReadDeferred(person)),
    }
}

/// A new message must then wait its turn behind them.
pub fn are_being_read(cx: &Ctx, person: PersonId) -> Result<bool> {
    Ok(cx.store.timer(&Timer::ReadDeferred(person))?.is_some_and(|due| due <= cx.now))
}

pub fn take_next(cx: &mut Ctx, person: PersonId) -> Result<Option<Message>> {
    let Some(first) = cx.store.scan::<Deferred>(person).next().transpose()? else {
        return Ok(None);
    };
    cx.store.shared().remove(&first);
    read_from(cx, person, cx.now).map(|()| Some(first.message))
}

/// Carries an edit or a deletion into a message that still waits.
pub fn change(cx: &mut Ctx, chat: ChatId, id: MessageId, edit: Option<&Wording>) -> Result<()> {
    for mut deferred in cx.store.all::<Deferred>(())? {
        match edit {
            _ if (deferred.message.place.chat, deferred.message.id()) != (chat, Some(id)) => {}
            None => cx.store.shared().remove(&deferred),
            Some(Wording { text, forward }) => {
                (deferred.message.text, deferred.message.forward) = (text.clone(), forward.clone());
                cx.store.shared().put(&deferred)?;
            }
        }
    }
    Ok(())
}

pub fn discard_before(cx: &mut Ctx, person: PersonId, before: Time) -> Result<()> {
    let mut old = cx.store.all::<Deferred>(person)?;
    old.retain(|it| it.message.sent_at < before);
    old.iter().for_each(|it| cx.store.shared().remove(it));
    Ok(())
}

/// Whatever made them wait may have been mended.
pub fn on_started(cx: &mut Ctx) -> Result<()> {
    let people = cx.store.scan::<Deferred>(()).map(|it| Ok(it?.key().0));
    let people = people.collect::<Result<BTreeSet<_>>>()?;
    people
        .into_iter()
        .try_for_each(|person| cx.store.set_timer(cx.now, Timer::ReadDeferred(person)))
}
