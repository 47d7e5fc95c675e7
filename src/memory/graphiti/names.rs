//! A record's `uuid` and a scope's `group_id`.

use serde::{Deserialize, Serialize};

use super::Item;
use crate::{
    chat::{PersonaId, Scope},
    memory::{EpisodeId, RecordId},
};

/// A keyed hash, so it can wait in the queue after its person has been erased.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Uuid(String);

impl Uuid {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One store's names. They outlast a restore, and no other store has them.
pub struct Names {
    key: [u8; 32],
    persona: PersonaId,
}

impl Names {
    /// All of a store's uuids begin alike for so many characters, which is how it knows its own.
    pub(super) const PREFIX_LENGTH: usize = 13;

    pub fn new(store_secret: u64, persona: PersonaId) -> Self {
        Self { key: blake3::derive_key("betimes graph 1", &store_secret.to_le_bytes()), persona }
    }

    pub fn prefix(&self) -> String {
        self.hashed("").0[..Self::PREFIX_LENGTH].to_owned()
    }

    pub fn uuid(&self, scope: Scope, item: Item) -> Uuid {
        self.hashed(&item.path(scope))
    }

    pub(super) fn mention(&self, scope: Scope, entity: RecordId, episode: EpisodeId) -> Uuid {
        self.hashed(&format!("mention {scope} {entity} {episode}"))
    }

    /// Version 8, whose bits are its maker's to choose.
    fn hashed(&self, subject: &str) -> Uuid {
        let hex = |subject: &str| blake3::keyed_hash(&self.key, subject.as_bytes()).to_hex();
        let (store, own) = (hex(""), hex(subject));
        let (a, b) = (&store[..8], &store[8..12]);
        Uuid(format!("{a}-{b}-8{}-8{}-{}", &own[..3], &own[3..6], &own[6..18]))
    }

    /// Graphiti takes only ASCII letters, digits, `-` and `_`, and no two scopes may share one.
    /// `name` is the scope's name in the API.
    pub fn group_id(&self, scope: Scope, name: &str) -> String {
        let own = match scope {
            Scope::Named(_) => respelled(name),
            _ => scope.to_string().replace(':', "_"),
        };
        match self.persona == PersonaId::default() {
            true => own,
            false => format!("{}__{own}", respelled(&self.persona.0)),
        }
    }
}

/// A name that Graphiti refuses, or that could be taken for one of our making, gets a hash.
fn respelled(name: &str) -> String {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
    let is_like_ours = name.contains("__") || name.replace('_', ":").parse::<Scope>().is_ok();
    if name.chars().all(is_allowed) && !is_like_ours {
        return name.to_owned();
    }
    let hash = blake3::hash(name.as_bytes()).to_hex();
    format!("{}__{}", name.replace(|it| !is_allowed(it), "_"), &hash[..12])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_scopes_share_a_group_id_and_graphiti_takes_each() {
        let [usual, vlad] = ["", "vlad"].map(|it| Names::new(1, PersonaId(it.to_owned())));
        let chats = ["dm:telegram:1", "group:telegram:-1", "group:discord:1", "server:discord:1"];
        let named = ["ana", "Ana", "a b", "a_b", "小猫", "小狗", "dm_telegram_1", "vlad__ana"];
        let scopes = (chats.map(|it| (it.parse().unwrap(), it)).into_iter())
            .chain(named.map(|it| (Scope::Named(7), it)));
        let all = Vec::from_iter(
            scopes.flat_map(|(scope, name)| [&usual, &vlad].map(|it| it.group_id(scope, name))),
        );
        assert_eq!(BTreeSet::from_iter(&all).len(), all.len(), "{all:?}");
        let allowed = regex::Regex::new("^[a-zA-Z0-9_-]+$").unwrap();
        assert!(all.iter().all(|it| allowed.is_match(it)), "{all:?}");
        assert_eq!([&all[0], &all[8], &all[9]], ["dm_telegram_1", "ana", "vlad__ana"]);
    }

    /// Were they to change, a release would no longer know what the one before it had written.
    #[test]
    fn a_uuid_stays_the_same() {
        let names = Names::new(1, PersonaId::default());
        let uuid = names.uuid(Scope::Named(7), Item::Episode(EpisodeId(9)));
        assert_eq!(uuid.0, "20be9b88-ebb4-8db7-889a-30c51d90e417");
        assert!(uuid.0.starts_with(&names.prefix()));
    }
}
