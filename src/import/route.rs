//! Which chats are taken, into which scope, and whose words count as the person's own.

use super::{AuthorName, Chat, Kind, Message, survey::Census};
use crate::{
    chat::AccountId,
    memory::{NewEpisode, Speaker},
};

#[derive(Default)]
pub struct Route {
    /// Whose history it is.
    pub person: Option<AccountId>,
    /// The scope for what is not from a platform, in place of the person's.
    pub group: Option<String>,
    /// What the person is called in WhatsApp's chats.
    pub authors: Vec<AuthorName>,
}

impl Route {
    /// Whether the flags say all that it takes to store this kind of file.
    pub fn is_enough_for(&self, kind: Kind) -> bool {
        let lacks_author = self.person_for(kind).is_some() && self.authors.is_empty();
        self.scope(kind).is_some() && !(kind == Kind::WhatsApp && lacks_author)
    }

    /// Of chats between people, only those in which the person wrote.
    pub fn takes(&self, kind: Kind, census: &Census) -> bool {
        match kind.platform() {
            Some(platform) => (self.person).is_some_and(|it| {
                it.platform == platform && census.authors.contains_key(&it.number)
            }),
            None if kind == Kind::WhatsApp => {
                self.is_enough_for(kind) && census.names.keys().any(|name| self.may_be_theirs(name))
            }
            None => true,
        }
    }

    /// In a scope that is nobody's, and with no author named, everyone speaks for themselves.
    fn may_be_theirs(&self, name: &str) -> bool {
        self.authors.is_empty() || self.authors.iter().any(|author| author.is(name))
    }

    fn person_for(&self, kind: Kind) -> Option<AccountId> {
        self.group_for(kind).map_or(self.person, |group| group.parse().ok())
    }

    /// The `group_id` that the flags give to this kind of file.
    pub fn scope(&self, kind: Kind) -> Option<String> {
        self.group_for(kind).cloned().or_else(|| self.person.map(|person| person.to_string()))
    }

    fn group_for(&self, kind: Kind) -> Option<&String> {
        self.group.as_ref().filter(|_| kind.platform().is_none())
    }

    pub(super) fn place(&self, kind: Kind, chat: &Chat, message: Message) -> (String, NewEpisode) {
        let Message { author, group_id, mut episode } = message;
        let is_another = match (kind, episode.speaker.name()) {
            (Kind::WhatsApp, Some(name)) => !self.may_be_theirs(name),
            _ => author.zip(self.person_for(kind)).is_some_and(|(id, person)| id != person.number),
        };
        episode.speaker = match episode.speaker {
            Speaker::Person(name) if is_another && chat.with_bot => Speaker::Agent(name),
            Speaker::Person(name) if is_another => Speaker::Other(name),
            speaker => speaker,
        };
        // A plain episode is left as it is, so that it is the same one when it comes by the API.
        if kind != Kind::Episodes {
            let source: &str = kind.into();
            episode.identity = format!("{source} {} {}", chat.id, episode.identity);
            episode.provenance.source = source.to_owned();
            episode.provenance.source_description.push_str(&chat.name);
        }
        (self.scope(kind).or(group_id).unwrap_or_default(), episode)
    }
}
