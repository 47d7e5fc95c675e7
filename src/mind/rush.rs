//! DMs that come faster than they can be read. They go to the disk unread, and so are safe at once.
//! Then they are skimmed for a cry for help, and read a person at a time. What someone wrote
//! meanwhile gets one answer.

use std::collections::{BTreeMap, VecDeque};

use lru::LruCache;
use serde::{Deserialize, Serialize};

use super::{Step, TieId, admission, commands::erasure, cues::Distress, intake, outreach};
use crate::{
    chat::{ChatId, Command, Incoming, Message, PersonId},
    store::{Record, Result},
};

/// Past either, one is read for each that is put aside, and the platforms wait.
const MOST_ASIDE: usize = 20_000;
const MOST_FROM_ONE: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Aside {
    number: u64,
    pub message: Message,
}

impl Record for Aside {
    const KIND: &'static str = "aside";
    type Key = (PersonId, u64);

    fn key(&self) -> Self::Key {
        (self.message.from.id, self.number)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.message.from.id)
    }
}

/// The order in which they are read. It is not stored, since the numbers give it.
pub struct Rush {
    /// Never promoted, so whoever came first is at the far end.
    people: LruCache<PersonId, VecDeque<u64>>,
    messages: usize,
    unskimmed: BTreeMap<u64, PersonId>,
}

impl Default for Rush {
    fn default() -> Self {
        Self { people: LruCache::unbounded(), messages: 0, unskimmed: BTreeMap::new() }
    }
}

impl Rush {
    pub fn is_over(&self) -> bool {
        self.messages == 0
    }

    pub fn holds_any_from(&self, person: PersonId) -> bool {
        self.people.contains(&person)
    }

    fn count_from(&self, person: PersonId) -> usize {
        self.people.peek(&person).map_or(0, VecDeque::len)
    }

    /// This message of theirs and those before it, the latest first.
    fn back_from(&self, person: PersonId, number: u64) -> impl Iterator<Item = u64> {
        let numbers = self.people.peek(&person).into_iter().flatten().copied();
        numbers.rev().filter(move |&earlier| earlier <= number)
    }

    fn push(&mut self, person: PersonId, number: u64) {
        match self.people.peek_mut(&person) {
            Some(numbers) => numbers.push_back(number),
            None => drop(self.people.put(person, [number].into())),
        }
        self.messages += 1;
        self.unskimmed.insert(number, person);
    }

    fn pop(&mut self, person: PersonId) -> Option<u64> {
        let numbers = self.people.peek_mut(&person)?;
        let first = numbers.pop_front()?;
        if numbers.is_empty() {
            self.people.pop(&person);
        }
        self.messages -= 1;
        self.unskimmed.remove(&first);
        Some(first)
    }
}

pub fn resume(step: &mut Step) -> Result<()> {
    let stored = step.store.scan::<Aside>(()).map(|aside| aside.map(|it| it.key()));
    let mut keys = stored.collect::<Result<Vec<_>>>()?;
    keys.sort_by_key(|&(_, number)| number);
    keys.into_iter().for_each(|(person, number)| step.rush.push(person, number));
    Ok(())
}

/// Whatever cannot be put aside is read at once.
pub fn receive(step: &mut Step, incoming: Incoming) -> Result<()> {
    let message = match incoming {
        Incoming::Message(message) if may_wait(step, &message)? => message,
        other => return receive_at_once(step, other),
    };
    let person = message.from.id;
    if !step.rush.holds_any_from(person) {
        outreach::withdraw(step, person)?;
    }
    if step.rush.count_from(person) >= MOST_FROM_ONE {
        read_first_from(step, person)?;
    } else if step.rush.messages >= MOST_ASIDE {
        read_next(step)?;
    }
    let number = step.next_id();
    step.rush.push(person, number);
    step.store.put(&Aside { number, message })
}

/// Only a message that would be kept anyway may reach the disk. A command is answered at once.
fn may_wait(step: &Step, message: &Message) -> Result<bool> {
    let tie = TieId::dm(message.from.id);
    Ok(message.place.chat == tie.chat
        && intake::is_within_limit(&message.text)
        && Command::parse(&message.text).is_none()
        && admission::admits(step, tie, &message.within)?
        && !erasure::covers(step, message)?)
}

/// Nothing from a person overtakes what they wrote before it.
pub fn receive_at_once(step: &mut Step, incoming: Incoming) -> Result<()> {
    if let Some(person) = source(&incoming) {
        read_all_from(step, person)?;
    }
    intake::receive(step, incoming)
}

fn source(incoming: &Incoming) -> Option<PersonId> {
    match *incoming {
        Incoming::Message(ref message) => Some(message.from.id),
        Incoming::Reaction { from: person, .. }
        | Incoming::Blocked(person)
        | Incoming::Edited { chat: ChatId::Dm(person), .. }
        | Incoming::Deleted { chat: ChatId::Dm(person), .. } => Some(person),
        Incoming::Edited { .. }
        | Incoming::Deleted { .. }
        | Incoming::DmOpened { .. }
        | Incoming::GroupMoved { .. }
        | Incoming::FellBehind(_)
        | Incoming::CaughtUp(_) => None,
    }
}

/// Skimming is far quicker than reading, so all are skimmed before the next is read.
pub fn read_on(step: &mut Step) -> Result<()> {
    let Some((number, person)) = step.rush.unskimmed.pop_first() else { return read_next(step) };
    match shows_distress(step, person, number)? {
        true => read_all_from(step, person),
        false => Ok(()),
    }
}

/// By itself or together with what they wrote just before, as reading would find.
fn shows_distress(step: &Step, person: PersonId, number: u64) -> Result<bool> {
    let mut said = Vec::new();
    for number in step.rush.back_from(person, number).take(Distress::ADDS_UP_OVER) {
        said.extend(step.store.get::<Aside>((person, number))?.map(|aside| aside.message.text));
    }
    said.reverse();
    let shows = |text: &str| Distress::shown_by(&step.config.cue_words.scan(text)).is_some();
    Ok(said.last().is_some_and(|last| shows(last)) || said.len() > 1 && shows(&said.join("\n")))
}

fn read_next(step: &mut Step) -> Result<()> {
    let first = step.rush.people.peek_lru().map(|(&person, _)| person);
    first.map_or(Ok(()), |person| read_first_from(step, person))
}

pub fn read_all_from(step: &mut Step, person: PersonId) -> Result<()> {
    while step.rush.holds_any_from(person) {
        read_first_from(step, person)?;
    }
    Ok(())
}

fn read_first_from(step: &mut Step, person: PersonId) -> Result<()> {
    let Some(number) = step.rush.pop(person) else { return Ok(()) };
    // The operator may have erased it.
    let Some(aside) = step.store.get::<Aside>((person, number))? else { return Ok(()) };
    step.store.remove(&aside);
    intake::receive(step, Incoming::Message(aside.message))
}
