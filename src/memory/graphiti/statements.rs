//! The Cypher. Each statement but the indexes follows an `UNWIND … AS row`, and holds nobody's text.

use super::{Kind, Names};

/// Under Graphiti's own names, so that neither side makes one twice.
pub fn indexes() -> impl Iterator<Item = String> {
    const RANGES: [(&str, &str, &str); 18] = [
        ("episode_uuid", "(n:Episodic)", "uuid"),
        ("episode_group_id", "(n:Episodic)", "group_id"),
        ("created_at_episodic_index", "(n:Episodic)", "created_at"),
        ("valid_at_episodic_index", "(n:Episodic)", "valid_at"),
        ("entity_uuid", "(n:Entity)", "uuid"),
        ("entity_group_id", "(n:Entity)", "group_id"),
        ("name_entity_index", "(n:Entity)", "name"),
        ("created_at_entity_index", "(n:Entity)", "created_at"),
        ("relation_uuid", "()-[n:RELATES_TO]-()", "uuid"),
        ("relation_group_id", "()-[n:RELATES_TO]-()", "group_id"),
        ("name_edge_index", "()-[n:RELATES_TO]-()", "name"),
        ("created_at_edge_index", "()-[n:RELATES_TO]-()", "created_at"),
        ("expired_at_edge_index", "()-[n:RELATES_TO]-()", "expired_at"),
        ("valid_at_edge_index", "()-[n:RELATES_TO]-()", "valid_at"),
        ("invalid_at_edge_index", "()-[n:RELATES_TO]-()", "invalid_at"),
        ("mention_uuid", "()-[n:MENTIONS]-()", "uuid"),
        ("mention_group_id", "()-[n:MENTIONS]-()", "group_id"),
        ("community_group_id", "(n:Community)", "group_id"),
    ];
    // We write no communities, but Graphiti's widest search fails without their index.
    const TEXTS: [(&str, &str, &str); 4] = [
        ("episode_content", "(n:Episodic)", "n.content, n.source, n.source_description"),
        ("node_name_and_summary", "(n:Entity)", "n.name, n.summary"),
        ("edge_name_and_fact", "()-[n:RELATES_TO]-()", "n.name, n.fact"),
        ("community_name", "(n:Community)", "n.name"),
    ];
    let ranges = RANGES
        .map(|(name, of, key)| format!("CREATE INDEX {name} IF NOT EXISTS FOR {of} ON (n.{key})"));
    let texts = TEXTS.map(|(name, of, keys)| {
        format!("CREATE FULLTEXT INDEX {name} IF NOT EXISTS FOR {of} ON EACH [{keys}, n.group_id]")
    });
    ranges.into_iter().chain(texts).chain(["CALL db.awaitIndexes()".to_owned()])
}

/// It follows its episode's own row.
pub const WRITE_EMBEDDING: &str = "MATCH (n:Episodic {uuid: row.uuid}) \
    SET n.embedding_model = row.model, n.content_embedding = [it IN row.values | it / row.length]";

/// Takes the fact `r` off the episodes that list it.
const UNCITE: &str = "UNWIND r.episodes AS id MATCH (e:Episodic {uuid: id}) \
    SET e.entity_edges = [it IN e.entity_edges WHERE it <> r.uuid]";

impl Kind {
    /// Binds `n`, with `filter` among its properties.
    pub fn pattern(self, filter: &str) -> String {
        match self {
            Self::Episode => format!("(n:Episodic {filter})"),
            Self::Entity => format!("(n:Entity {filter})"),
            Self::Fact => format!("()-[n:RELATES_TO {filter}]->()"),
        }
    }

    /// Doing it twice changes nothing. A link to what is not there is left out.
    pub fn write(self) -> String {
        let clauses = match self {
            Self::Episode => "MERGE (n:Episodic {uuid: row.uuid}) \
                SET n += own, n.entity_edges = coalesce(n.entity_edges, []), \
                n.embedding_model = null, n.content_embedding = null"
                .to_owned(),
            Self::Entity => {
                let label = |it| {
                    format!("FOREACH (_ IN [it IN own.labels WHERE it = '{it}'] | SET n:{it})")
                };
                format!(
                    "MERGE (n:Entity {{uuid: row.uuid}}) \
                    SET n += own, n.created_at = coalesce(n.created_at, datetime(row.first_seen)) {} \
                    FOREACH (old IN [m IN {} WHERE NOT m.uuid IN [it IN row.mentions | it.uuid]] | DELETE old) \
                    WITH n, row UNWIND row.mentions AS mention MATCH (e:Episodic {{uuid: mention.episode}}) \
                    MERGE (e)-[m:MENTIONS {{uuid: mention.uuid}}]->(n) \
                    SET m.group_id = n.group_id, m.created_at = e.created_at",
                    ["Person", "Place", "Project"].map(label).join(" "),
                    our_mentions(),
                )
            }
            Self::Fact => {
                "MATCH (s:Entity {uuid: row.subject}) MATCH (o:Entity {uuid: row.object}) \
                MERGE (s)-[n:RELATES_TO {uuid: row.uuid}]->(o) \
                WITH n, own, coalesce(n.episodes, []) + own.episodes AS cited SET n += own \
                WITH n, own, cited UNWIND cited AS id MATCH (e:Episodic {uuid: id}) \
                SET e.entity_edges = [it IN coalesce(e.entity_edges, []) WHERE it <> n.uuid] + \
                [it IN [n.uuid] WHERE id IN own.episodes]"
                    .to_owned()
            }
        };
        format!("{} {clauses}", self.own_with_times())
    }

    /// Returns the `uuid` of each row that [`Kind::write`] would change, and whether it `is_missing`.
    pub fn compare(self) -> String {
        let links_differ = match self {
            Self::Episode => {
                "n.entity_edges IS NULL OR coalesce(n.embedding_model, '') <> row.model \
                OR coalesce(size(n.content_embedding), 0) <> row.dimensions"
                    .to_owned()
            }
            Self::Entity => format!(
                "any(held IN [[m IN {} | m.uuid]] WHERE \
                any(id IN held WHERE NOT id IN [it IN row.mentions | it.uuid]) OR \
                any(it IN row.mentions WHERE NOT it.uuid IN held AND EXISTS {{ (:Episodic {{uuid: it.episode}}) }}))",
                our_mentions()
            ),
            Self::Fact => "any(id IN own.episodes WHERE \
                EXISTS { MATCH (e:Episodic {uuid: id}) WHERE NOT n.uuid IN e.entity_edges })"
                .to_owned(),
        };
        format!(
            "{} OPTIONAL MATCH {} WITH row, own, n WHERE n IS NULL OR \
            any(key IN keys(own) WHERE NOT coalesce(n[key] = own[key], n[key] IS NULL AND own[key] IS NULL)) \
            OR {links_differ} RETURN row.uuid AS uuid, n IS NULL AS is_missing",
            self.own_with_times(),
            self.pattern("{uuid: row.uuid}"),
        )
    }

    /// Here a row is a uuid.
    pub fn remove(self) -> String {
        let clauses = match self {
            Self::Episode => "DETACH DELETE n".to_owned(),
            Self::Entity => {
                format!("CALL (n) {{ MATCH (n)-[r:RELATES_TO]-() {UNCITE} }} DETACH DELETE n")
            }
            Self::Fact => format!("CALL (n) {{ WITH n AS r {UNCITE} }} DELETE n"),
        };
        format!("MATCH {} {clauses}", self.pattern("{uuid: row}"))
    }

    /// Binds `own`, in which the times are no longer text.
    fn own_with_times(self) -> String {
        let times: &[&str] = match self {
            Self::Episode => &["created_at", "valid_at"],
            Self::Entity => &[],
            Self::Fact => &["created_at", "valid_at", "invalid_at", "expired_at", "reference_time"],
        };
        let times =
            String::from_iter(times.iter().map(|it| format!(", {it}: datetime(text.{it})")));
        format!("WITH row, row.own AS text WITH row, text {{.*{times}}} AS own")
    }
}

/// Of the entity `n`. Another agent's episodes may mention it too.
fn our_mentions() -> String {
    let length = Names::PREFIX_LENGTH;
    format!(
        "[(:Episodic)-[link:MENTIONS]->(n) WHERE link.uuid STARTS WITH left(n.uuid, {length}) | link]"
    )
}
