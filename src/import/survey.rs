//! The first pass over a file, which checks all of it and counts who wrote where.

use std::collections::BTreeMap;

use super::{Chat, Fault, Item, Kind, Message, Route, Take};
use crate::{chat::AccountId, memory::NewEpisode};

#[derive(Debug)]
pub struct Survey {
    pub kind: Kind,
    /// Only a whole account's export says.
    pub owner: Option<AccountId>,
    /// In the file's order. A file that is not from a platform is one chat.
    pub chats: Vec<Census>,
    /// Some of its episodes name no scope of their own.
    pub needs_a_scope: bool,
    pub notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Census {
    pub chat: Chat,
    /// Those with text.
    pub messages: usize,
    /// Entries that have none, or that nobody said.
    pub passed_over: usize,
    /// Each account's latest name, and how many messages it sent.
    pub authors: BTreeMap<i64, (String, usize)>,
    /// How many each name sent, in a chat that has no accounts.
    pub names: BTreeMap<String, usize>,
}

impl Survey {
    pub(super) fn of(
        kind: Kind,
        read: impl FnOnce(Take) -> Result<(), Fault>,
    ) -> Result<Self, Fault> {
        let (chats, notes) = (Vec::new(), Vec::new());
        let mut survey = Self { kind, owner: None, chats, needs_a_scope: false, notes };
        let mut census = Census::default();
        read(&mut |item| {
            match item {
                Item::Message(message) => {
                    survey.needs_a_scope |= message.group_id.is_none();
                    census.count(kind, &message);
                }
                Item::EndOfChat(chat) => {
                    survey.chats.push(Census { chat, ..std::mem::take(&mut census) });
                }
                Item::Owner(id) => survey.owner = kind.platform().map(|it| AccountId::new(it, id)),
                Item::NoSpeech => census.passed_over += 1,
                Item::Note(note) => survey.notes.push(note),
            }
            Ok(())
        })?;
        if kind.platform().is_none() {
            survey.chats.push(census);
        }
        Ok(survey)
    }

    /// Reads the same input again, and hands over each episode that has a route, with its
    /// `group_id`.
    pub(super) fn episodes(
        &self,
        read: impl FnOnce(Take) -> Result<(), Fault>,
        route: &Route,
        mut take: impl FnMut(&str, NewEpisode) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut chats = self.chats.iter().map(|it| route.takes(self.kind, it).then_some(&it.chat));
        let (mut chat, mut failure) = (chats.next().flatten(), None);
        let read = read(&mut |item| {
            match (item, chat) {
                (Item::Message(message), Some(chat)) if message.has_text() => {
                    let (group_id, episode) = route.place(self.kind, chat, message);
                    failure = take(&group_id, episode).err();
                }
                (Item::EndOfChat(_), _) => chat = chats.next().flatten(),
                _ => {}
            }
            failure.as_ref().map_or(Ok(()), |failure| Err(failure.to_string()))
        });
        // A failure to store is no fault of the place in the file where it happened.
        failure.map_or_else(|| Ok(read?), Err)
    }
}

impl Census {
    fn count(&mut self, kind: Kind, message: &Message) {
        *if message.has_text() { &mut self.messages } else { &mut self.passed_over } += 1;
        if let Some(id) = message.author {
            let (name, messages) = self.authors.entry(id).or_default();
            if let Some(latest) = message.episode.speaker.name().filter(|it| !it.is_empty()) {
                latest.clone_into(name);
            }
            *messages += 1;
        } else if let (Kind::WhatsApp, Some(name)) = (kind, message.episode.speaker.name()) {
            *self.names.entry(name.to_owned()).or_default() += 1;
        }
    }
}
