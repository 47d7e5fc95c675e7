//! What Graphiti has saved, on its way into a scope.

use serde::{Deserialize, Serialize};

use crate::{
    chat::Time,
    memory::{EntityKind, NewEpisode, Relation},
};

/// Each of these names the others by its identity, which is made of its `uuid` there.
#[derive(Serialize, Deserialize)]
pub enum Foreign {
    Episode(NewEpisode),
    Fact(Box<ForeignFact>),
    Entity { entity: ForeignEntity, mentions: Vec<String> },
}

#[derive(Serialize, Deserialize)]
pub struct ForeignEntity {
    pub identity: String,
    pub name: String,
    pub kind: EntityKind,
}

#[derive(Serialize, Deserialize)]
pub struct ForeignFact {
    pub subject: ForeignEntity,
    pub relation: Relation,
    pub object: ForeignEntity,
    pub episodes: Vec<String>,
    /// Its identity, its sentence and when it was told. That is kept as an episode if it has no
    /// other, since every fact must rest on one.
    pub telling: NewEpisode,
    pub valid_at: Option<Time>,
    pub invalid_at: Option<Time>,
    pub learned_at: Time,
    pub end_learned_at: Option<Time>,
}
