//! What the companion remembers. Every record belongs to one scope, and is read by that scope.

mod collected;
mod entity;
mod episode;
mod fact;
mod follow_up;
pub mod graph;
pub mod graphiti;
mod origin;
mod pin;
mod profile;
mod scope_info;
pub mod search;
mod signal;
mod summary;
mod vector;

use serde::{Deserialize, Serialize};

pub use crate::chat::Scope;
pub use crate::config::SignalKind;
pub use collected::Collected;
pub use entity::{Entity, EntityKind, Oneself};
pub use episode::{Enclosure, Episode, EpisodeId, NewEpisode, Provenance, Speaker};
pub use fact::{Fact, Relation};
pub use follow_up::{Anchor, FollowUp, FollowUpKind, Matter, MatterKind, Promise};
pub use origin::{DatabaseId, Origin};
pub use pin::Pin;
pub use profile::ProfileIndex;
pub use scope_info::ScopeInfo;
pub use signal::Signal;
pub use summary::Summary;
pub use vector::{Embedding, EmbeddingTable, Embeddings, Vector};

/// Unique among all kinds of record but episodes, and rising as they are made.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    derive_more::Display,
    derive_more::LowerHex,
    Serialize,
    Deserialize,
)]
pub struct RecordId(pub u64);

crate::store::spelled_as!("{:016x}/": RecordId);
