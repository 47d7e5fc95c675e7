//! What the people and the groups on a page are called.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::{
    chat::{AccountId, ChatId, GroupId, MemberId, PersonId},
    mind::views::people,
    web::{fault::Fault, visit::Visit},
};

/// Whoever has none goes by their id.
#[derive(Default)]
pub struct Names {
    people: HashMap<PersonId, String>,
    groups: HashMap<GroupId, String>,
}

impl Names {
    pub async fn of(visit: &Visit, members: Vec<MemberId>) -> Result<Self, Fault> {
        let read = visit.bot.read(|store| {
            let mut names = Self::default();
            for MemberId { person, chat } in members {
                let name = people::name(store, person)?.filter(|it| !it.is_empty());
                names.people.extend(name.map(|name| (person, name)));
                if let Some(group) = chat.group() {
                    names.groups.extend(people::title(store, group)?.map(|title| (group, title)));
                }
            }
            Ok(names)
        });
        Ok(read.await?)
    }

    pub async fn of_chats(visit: &Visit, chats: &[ChatId]) -> Result<Self, Fault> {
        let member = |&chat: &ChatId| match chat {
            ChatId::Dm(account) => MemberId::dm(PersonId::first_met_on(account)),
            _ => MemberId::nobody(chat),
        };
        Self::of(visit, chats.iter().map(member).collect()).await
    }

    pub fn person(&self, person: PersonId) -> String {
        self.people.get(&person).cloned().unwrap_or_else(|| person.to_string())
    }

    pub fn chat(&self, chat: ChatId) -> String {
        match chat {
            ChatId::Dm(account) => self.person(PersonId::first_met_on(account)),
            ChatId::Group(group) | ChatId::Server(group) => {
                self.groups.get(&group).cloned().unwrap_or_else(|| group.to_string())
            }
        }
    }

    /// "DM", or "in" and the group.
    pub fn place(&self, visit: &Visit, chat: ChatId) -> String {
        match chat {
            ChatId::Dm(_) => visit.word("people.dm"),
            _ => visit.with("frame.in_group", self.chat(chat)),
        }
    }

    pub fn link(&self, visit: &Visit, member: MemberId) -> Markup {
        html! {
            @if member.account() == AccountId::nobody(member.chat.platform()) {
                (visit.word("frame.overheard"))
            } @else {
                a href=(visit.link_to_person(member.person)) { bdi { (self.person(member.person)) } }
            }
            @if !member.chat.is_dm() { " " bdi.quiet { (self.place(visit, member.chat)) } }
        }
    }
}
