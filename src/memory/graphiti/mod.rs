//! The graph in Graphiti's schema: what each record is called there, its row, and the Cypher that
//! writes, compares and removes it.

mod foreign;
mod names;
mod rows;
pub mod script;
pub mod statements;

use serde::{Deserialize, Serialize};

pub use foreign::{Foreign, ForeignEntity, ForeignFact};
pub use names::{Names, Uuid};
pub use rows::{Row, Rows};

use super::{Entity, Episode, EpisodeId, Fact, RecordId, Scope};
use crate::store::Record;

/// In the order of writing, since each links to those before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Episode,
    Entity,
    Fact,
}

/// A record within its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Episode(EpisodeId),
    Entity(RecordId),
    Fact { subject: RecordId, id: RecordId },
}

impl Item {
    pub fn kind(self) -> Kind {
        match self {
            Self::Episode(_) => Kind::Episode,
            Self::Entity(_) => Kind::Entity,
            Self::Fact { .. } => Kind::Fact,
        }
    }

    /// Its key in the store.
    pub fn path(self, scope: Scope) -> String {
        match self {
            Self::Episode(id) => Episode::path((scope, id)),
            Self::Entity(id) => Entity::path((scope, id)),
            Self::Fact { subject, id } => Fact::path((scope, subject, id)),
        }
    }

    /// What a key of the store belongs to. An embedding is a part of its episode.
    pub fn at(path: &str) -> Option<(Scope, Self)> {
        let mut parts = path.split('/');
        let (kind, scope) = (parts.next()?, parts.next()?);
        let mut number = || u64::from_str_radix(parts.next()?, 16).ok();
        let item = match kind {
            Episode::KIND | super::Vector::KIND => Self::Episode(EpisodeId(number()?)),
            Entity::KIND => Self::Entity(RecordId(number()?)),
            Fact::KIND => Self::Fact { subject: RecordId(number()?), id: RecordId(number()?) },
            _ => return None,
        };
        Some((scope.parse().ok()?, item))
    }
}
