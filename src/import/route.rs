//! Which chats are taken, into which scope, and whose words count as the person's own.

use super::{Chat, Kind, Message, survey::Census};
use crate::{
    chat::AccountId,
    memory::{NewEpisode, Speaker},
};

#[derive(Default)]
pub struct Route {
    /// Whose history it is.
    pub person: Option<AccountId>,
    /// The scope for transcripts and plain episodes, in place of the person's.
    pub group: Option<String>,
}

impl Route {
    /// Of a platform's chats, only those in which the person wrote.
    pub fn takes(&self, kind: Kind, census: &Census) -> bool {
        let Some(platform) = kind.platform() else { return true };
        self.person
            .is_some_and(|it| it.platform == platform && census.authors.contains_key(&it.number))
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
        let person = self.group_for(kind).map_or(self.person, |group| group.parse().ok());
        let is_another = author.zip(person).is_some_and(|(author, person)| author != person.number);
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
            episode.provenance.source_description.clone_from(&chat.name);
        }
        (self.scope(kind).or(group_id).unwrap_or_default(), episode)
    }
}
