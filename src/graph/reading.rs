//! Reading what Graphiti has saved.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Fault, Neo4j};
use crate::{
    chat::{Time, excerpt},
    import::plain::{self, PlainEpisode},
    memory::{
        EntityKind, NewEpisode, Relation,
        graphiti::{Foreign, ForeignEntity, ForeignFact},
    },
};

const MAX_NAME_CHARACTERS: usize = 200;
const MAX_SENTENCE_CHARACTERS: usize = 2000;
/// What stands before a colon is taken for a speaker only if it is this short.
const MAX_SPEAKER_CHARACTERS: usize = 60;

/// A copy of ours is left out, since importing that would double the memory at each run. Where
/// Graphiti has saved one anew, its uuid still tells: it is of version 8, and begins like its fellows'.
const WANTED: &str = "n.betimes_key IS NULL AND ($given.group IS NULL OR n.group_id = $given.group) \
    AND (NOT coalesce(toStringOrNull(n.uuid) =~ '.{13}-8.*', false) OR NOT EXISTS { MATCH (ours:Episodic) \
    WHERE ours.uuid STARTS WITH left(n.uuid, 15) AND ours.betimes_key IS NOT NULL })";
const EPISODES: &str = "WITH n ORDER BY n.group_id, n.valid_at, n.created_at \
    RETURN n.uuid AS uuid, n.group_id AS group_id, n.name AS name, n.source AS source, \
    n.source_description AS source_description, left(n.content, $given.longest) AS content, \
    coalesce(size(n.content) > $given.longest, false) AS is_cut";
const FACTS: &str = "WITH s, n, o ORDER BY n.group_id, n.created_at \
    RETURN n.uuid AS uuid, n.group_id AS group_id, n.name AS name, n.fact AS fact, \
    s {.uuid, .name, labels: labels(s)} AS subject, o {.uuid, .name, labels: labels(o)} AS object, \
    coalesce(n.episodes, [])[-30..] AS episodes";
const ENTITIES: &str = "WITH n ORDER BY n.group_id \
    RETURN n.uuid AS uuid, n.group_id AS group_id, n {.uuid, .name, labels: labels(n)} AS entity, \
    COLLECT { MATCH (e:Episodic)-[:MENTIONS]->(n) RETURN e.uuid ORDER BY e.valid_at DESC LIMIT 30 } AS mentions";

/// It takes a `group_id`, and something of that group.
type Take<'a, E> = &'a mut dyn FnMut(String, Foreign) -> Result<(), E>;

impl Neo4j {
    /// Of one group or of all: episodes, then facts, then entities. It changes nothing there.
    /// Returns how many episodes were too long, and have been cut.
    pub fn read_graphiti<E: From<Fault>>(
        &self,
        group: Option<&str>,
        take: Take<E>,
    ) -> Result<usize, E> {
        let mut cut = 0;
        let given = || json!({"group": group, "longest": plain::MAX_BODY_CHARACTERS});
        let episodes = format!("MATCH (n:Episodic) WHERE {WANTED} {EPISODES}")
            + &times(&["valid_at", "created_at"]);
        self.each(&episodes, given(), |it: SavedEpisode| {
            let (group_id, place) =
                (it.group_id.clone().unwrap_or_default(), place("episode", &it.uuid));
            cut += usize::from(it.is_cut);
            let episode = it.read().map_err(place)?;
            episode.map_or(Ok(()), |it| take(group_id, Foreign::Episode(it)))
        })?;
        let facts = format!("MATCH (s:Entity)-[n:RELATES_TO]->(o:Entity) WHERE {WANTED} {FACTS}")
            + &times(&["reference_time", "valid_at", "invalid_at", "created_at", "expired_at"]);
        self.each(&facts, given(), |it: SavedFact| {
            let (group_id, place) =
                (it.group_id.clone().unwrap_or_default(), place("fact", &it.uuid));
            take(group_id, Foreign::Fact(Box::new(it.read().map_err(place)?)))
        })?;
        let entities = format!("MATCH (n:Entity) WHERE {WANTED} {ENTITIES}");
        self.each(&entities, given(), |SavedMentions { group_id, entity, mentions }| {
            let place = place("entity", &entity.uuid);
            let (entity, mentions) = (entity.read().map_err(place)?, identities(mentions));
            take(group_id.unwrap_or_default(), Foreign::Entity { entity, mentions })
        })?;
        Ok(cut)
    }
}

#[derive(Deserialize)]
struct SavedEpisode {
    uuid: Option<String>,
    group_id: Option<String>,
    name: Option<String>,
    source: Option<String>,
    source_description: Option<String>,
    content: Option<String>,
    is_cut: bool,
    valid_at: Option<String>,
    created_at: Option<String>,
}

impl SavedEpisode {
    /// `None` where Graphiti was told not to keep the text.
    fn read(self) -> Result<Option<NewEpisode>, String> {
        let Some(content) = self.content.filter(|it| !it.trim().is_empty()) else {
            return Ok(None);
        };
        let is_message = self.source.as_deref() == Some("message");
        let (speaker, text) = spoken(&content).filter(|_| is_message).unwrap_or(("", &content));
        let at =
            time("valid_at", self.valid_at.or(self.created_at))?.ok_or("valid_at: it has none")?;
        let [name, source, description] = [self.name, self.source, self.source_description]
            .map(|it| it.map(|it| excerpt(&it, MAX_NAME_CHARACTERS)));
        let fields = json!({
            "episode_body": text, "speaker": speaker, "at": at,
            "name": name, "source": source, "source_description": description,
        });
        episode(self.uuid, fields).map(Some)
    }
}

/// Graphiti asks for `Ana: …`, and its own server writes `Ana(user): …` and `(assistant): …`.
fn spoken(content: &str) -> Option<(&str, &str)> {
    let (who, text) = content.split_once(": ")?;
    let speaker = match who.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        Some((name, "user")) => name.trim(),
        Some((_, "assistant" | "system")) => "assistant",
        _ => who,
    };
    let is_name = who.chars().count() <= MAX_SPEAKER_CHARACTERS && !who.contains('\n');
    (is_name && !text.trim().is_empty()).then_some((speaker, text))
}

#[derive(Deserialize)]
struct SavedFact {
    uuid: Option<String>,
    group_id: Option<String>,
    name: Option<String>,
    fact: Option<String>,
    subject: SavedEntity,
    object: SavedEntity,
    episodes: Vec<String>,
    reference_time: Option<String>,
    valid_at: Option<String>,
    invalid_at: Option<String>,
    created_at: Option<String>,
    expired_at: Option<String>,
}

impl SavedFact {
    fn read(self) -> Result<ForeignFact, String> {
        let (subject, object, name) =
            (self.subject.read()?, self.object.read()?, self.name.unwrap_or_default());
        let learned_at = time("created_at", self.created_at)?.ok_or("created_at: it has none")?;
        let told_at = time("reference_time", self.reference_time)?.unwrap_or(learned_at);
        let sentence = (self.fact.filter(|it| !it.trim().is_empty()))
            .unwrap_or_else(|| format!("{} {name} {}", subject.name, object.name));
        let sentence = excerpt(&sentence, MAX_SENTENCE_CHARACTERS);
        let telling = json!({"episode_body": sentence, "at": told_at, "source": "fact_triple"});
        let expired_at = time("expired_at", self.expired_at)?;
        let invalid_at = time("invalid_at", self.invalid_at)?.or(expired_at);
        Ok(ForeignFact {
            subject,
            relation: serde_json::from_value(json!(name.to_lowercase())).unwrap_or(Relation::Other),
            object,
            episodes: identities(self.episodes),
            telling: episode(self.uuid, telling)?,
            valid_at: time("valid_at", self.valid_at)?,
            invalid_at,
            learned_at,
            end_learned_at: invalid_at.map(|_| expired_at.unwrap_or(learned_at)),
        })
    }
}

#[derive(Deserialize)]
struct SavedMentions {
    group_id: Option<String>,
    entity: SavedEntity,
    mentions: Vec<String>,
}

#[derive(Deserialize)]
struct SavedEntity {
    uuid: Option<String>,
    name: Option<String>,
    labels: Vec<String>,
}

impl SavedEntity {
    fn read(self) -> Result<ForeignEntity, String> {
        let kind = self.labels.iter().find_map(|label| match &**label {
            "Person" | "User" => Some(EntityKind::Person),
            "Place" | "Location" => Some(EntityKind::Place),
            "Project" => Some(EntityKind::Project),
            _ => None,
        });
        let name = excerpt(&self.name.ok_or("name: an entity has none")?, MAX_NAME_CHARACTERS);
        Ok(ForeignEntity {
            identity: own_identity(self.uuid)?,
            name,
            kind: kind.unwrap_or_default(),
        })
    }
}

/// By way of the API's own checks.
fn episode(uuid: Option<String>, fields: Value) -> Result<NewEpisode, String> {
    let plain = PlainEpisode::deserialize(fields).map_err(|it| it.to_string())?;
    Ok(NewEpisode { identity: own_identity(uuid)?, ..plain.checked()? })
}

fn own_identity(uuid: Option<String>) -> Result<String, String> {
    identities(uuid).pop().ok_or_else(|| "uuid: it has none".to_owned())
}

fn identities(uuids: impl IntoIterator<Item = String>) -> Vec<String> {
    uuids.into_iter().map(|uuid| format!("graphiti\n{uuid}")).collect()
}

/// Columns with the times of `n`. In UTC, since a town's offset had seconds before there were zones.
/// Some versions of Graphiti saved times as text.
fn times(keys: &[&str]) -> String {
    let column = |key| {
        format!(
            ", toString(CASE WHEN n.{key} IS :: ZONED DATETIME NOT NULL \
        THEN datetime({{datetime: n.{key}, timezone: 'Z'}}) ELSE n.{key} END) AS {key}"
        )
    };
    keys.iter().map(column).collect()
}

fn time(field: &str, text: Option<String>) -> Result<Option<Time>, String> {
    let text = text.filter(|it| !it.is_empty());
    plain::time(json!(text)).map_err(|_| format!("{field}: it is not a time"))
}

fn place(kind: &'static str, uuid: &Option<String>) -> impl FnOnce(String) -> Fault + use<> {
    let uuid = uuid.as_ref().map(|it| it.escape_debug().to_string()).unwrap_or_default();
    move |cause| Fault::BadRecord { kind, uuid, cause }
}
