//! What Neo4j holds of ours: writing it, comparing it, listing it and removing it.

use serde::Deserialize;
use serde_json::json;

use super::{Fault, Neo4j, connection::NoRow};
use crate::memory::graphiti::{Kind, Names, Row, Uuid, statements};

#[derive(Deserialize)]
pub struct Difference {
    pub uuid: Uuid,
    pub is_missing: bool,
}

#[derive(Deserialize)]
pub struct Held {
    pub uuid: Uuid,
    /// Its key in the store. Graphiti drops that when it saves one of our episodes itself.
    pub key: Option<String>,
}

impl Neo4j {
    pub fn make_indexes(&self) -> Result<(), Fault> {
        statements::indexes().try_for_each(|it| match self.run::<NoRow>(&it, json!(null)) {
            // Another character, or Graphiti, has made it in the same moment.
            Err(Fault::Refused(code)) if code.ends_with("AlreadyExists") => Ok(()),
            made => made.map(drop),
        })
    }

    pub fn write(&self, kind: Kind, rows: Vec<Row>) -> Result<(), Fault> {
        let (values, embeddings): (_, Vec<_>) =
            rows.into_iter().map(|it| (it.values, it.embedding)).unzip();
        self.for_rows::<NoRow>(&kind.write(), values)?;
        let embeddings = embeddings.into_iter().flatten().collect();
        self.for_rows::<NoRow>(statements::WRITE_EMBEDDING, embeddings).map(drop)
    }

    /// The rows that are not there as they should be.
    pub fn compare(&self, kind: Kind, rows: &[Row]) -> Result<Vec<Difference>, Fault> {
        self.for_rows(&kind.compare(), rows.iter().map(|it| it.values.clone()).collect())
    }

    pub fn remove<'a>(
        &self,
        kind: Kind,
        uuids: impl Iterator<Item = &'a Uuid>,
    ) -> Result<(), Fault> {
        self.for_rows::<NoRow>(&kind.remove(), uuids.map(|it| json!(it)).collect()).map(drop)
    }

    /// The first `most` of one store's, beyond `after`.
    pub fn held(
        &self,
        kind: Kind,
        names: &Names,
        after: &Uuid,
        most: usize,
    ) -> Result<Vec<Held>, Fault> {
        let statement = format!(
            "MATCH {} WHERE n.uuid > $given.after AND n.uuid < $given.before \
            RETURN n.uuid AS uuid, toStringOrNull(n.betimes_key) AS key ORDER BY n.uuid LIMIT $given.most",
            kind.pattern("")
        );
        let (first, before) = (names.prefix(), names.prefix() + "~");
        self.run(
            &statement,
            json!({"after": after.as_str().max(&first), "before": before, "most": most}),
        )
    }
}
