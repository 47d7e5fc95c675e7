//! SillyTavern's chats: a header line, which old group chats lack, then one message a line.

mod dates;
#[cfg(test)]
mod tests;

use std::io::Read;

use serde::Deserialize;

use super::{
    Fault, Item, Message, Take,
    json::{self, Id, Text},
    name,
    repeats::Repeats,
};
use crate::{chat::Zone, memory::Speaker};
use dates::Date;

/// Under this name it logs its own doings, such as the calls of tools.
const ITS_OWN_NAME: &str = "SillyTavern System";

pub fn read(input: &mut dyn Read, zone: Option<Zone>, take: Take) -> Result<(), Fault> {
    // A message without a date was sent no earlier than the one above it.
    let (mut repeats, mut latest) = (Repeats::default(), None::<Date>);
    json::lines(input, |line| {
        let mut entry: Entry = json::parse_line(line)?;
        let dates = [entry.send_date.take(), entry.gen_finished.take(), entry.create_date.take()];
        latest = dates.into_iter().flatten().find(|it| !it.is_blank()).or(latest.take());
        if entry.mes.is_none() && entry.swipes.is_none() {
            let is_header = entry.is_user.is_none() && entry.name.is_none();
            return if is_header { Ok(()) } else { take(Item::NoSpeech) };
        }
        if entry.is_nobody_s() {
            return take(Item::NoSpeech);
        }
        let at =
            latest.as_ref().ok_or("it has no send_date, nor has a line above it")?.time(zone)?;
        let name = name(entry.name.take().map(|it| it.0));
        let speaker = match entry.is_user {
            Some(true) => Speaker::Person(name),
            _ => Speaker::Agent(name),
        };
        let text = entry.chosen();
        // The chat is left out, because a branch or a checkpoint copies the messages.
        take(Item::Message(Message::new(repeats.identity(at, &text), speaker, at, text)))
    })
}

#[derive(Deserialize)]
#[serde(expecting = "a message")]
struct Entry {
    name: Option<Text>,
    is_user: Option<bool>,
    send_date: Option<Date>,
    gen_finished: Option<Date>,
    /// The header's.
    create_date: Option<Date>,
    mes: Option<Text>,
    swipes: Option<Vec<Option<Text>>>,
    swipe_id: Option<Id>,
    extra: Option<Extra>,
}

#[derive(Deserialize)]
struct Extra {
    /// Only a narrator's line, a comment or one of SillyTavern's own pages has one.
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Entry {
    /// `is_system` does not tell. People set it on most of a long chat, to shorten the prompt.
    fn is_nobody_s(&self) -> bool {
        let kind = self.extra.as_ref().and_then(|it| it.kind.as_deref());
        // The greeting of its built-in assistant is speech.
        kind.is_some_and(|it| !matches!(it, "" | "assistant_message"))
            || self.name.as_ref().is_some_and(|it| it.0 == ITS_OWN_NAME)
    }

    /// `mes` is the chosen swipe with any edits, unless the chat was saved during a swipe.
    fn chosen(self) -> String {
        let shown = self.mes.unwrap_or_default().0;
        let swipes = self.swipes.into_iter().flatten();
        let swipes = Vec::from_iter(swipes.map(|it| it.unwrap_or_default().0));
        let place = self.swipe_id.and_then(|id| usize::try_from(id.number()?).ok());
        let is_stale = matches!(shown.trim(), "" | "...") || swipes.contains(&shown);
        let place = place.or(shown.is_empty().then_some(0)).filter(|_| is_stale);
        place.and_then(|place| swipes.into_iter().nth(place)).unwrap_or(shown)
    }
}
