//! Where an imported record came from.

use serde::{Deserialize, Serialize};

/// The group of a Neo4j database that a record was imported from. It is not copied back there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin(u64);

/// Neo4j's own name for a database, which stays the same at whatever address it is reached.
#[derive(Clone, Default, Deserialize)]
pub struct DatabaseId(String);

impl Origin {
    pub fn of(DatabaseId(database): &DatabaseId, group_id: &str) -> Self {
        let [a, b, c, d, e, f, g, h, ..] =
            *blake3::hash(format!("{database} {group_id}").as_bytes()).as_bytes();
        Self(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
    }
}
