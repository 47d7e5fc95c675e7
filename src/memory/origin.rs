//! Where an imported record came from.

use serde::{Deserialize, Serialize};

use crate::config::GraphSettings;

/// The group of a Neo4j database that a record was imported from. It is not copied back there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin(u64);

impl Origin {
    pub fn of(GraphSettings { url, database, .. }: &GraphSettings, group_id: &str) -> Option<Self> {
        let hash = blake3::hash(format!("{} {database} {group_id}", url.as_ref()?).as_bytes());
        hash.as_bytes().first_chunk().map(|bytes| Self(u64::from_le_bytes(*bytes)))
    }
}
