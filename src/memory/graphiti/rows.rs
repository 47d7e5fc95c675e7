//! A record as the parameters of a statement.

use serde_json::{Value, json};

use super::{Item, Kind, Names, Uuid};
use crate::{
    chat::Time,
    memory::{Entity, EntityKind, Episode, EpisodeId, Fact, Scope, Vector},
};

/// An indexed value may have 8 KB, and a longer one would fail its whole batch.
const MOST_INDEXED_CHARACTERS: usize = 1000;

pub struct Row {
    pub kind: Kind,
    pub uuid: Uuid,
    /// `own` holds the properties that are ours to set. Whatever others add to a node stays.
    pub values: Value,
    /// An episode's, as a row of its own, since a comparison does not need it.
    pub embedding: Option<Value>,
    /// Roughly, in bytes of memory.
    pub weight: usize,
}

/// Makes the rows of one scope.
pub struct Rows<'a> {
    pub names: &'a Names,
    /// Its name as a speaker.
    pub companion: &'a str,
    pub scope: Scope,
    pub group_id: String,
}

impl Rows<'_> {
    /// `None` if it is withheld from models, as it then is from other agents too.
    pub fn episode(&self, episode: &Episode, vector: Option<&Vector>) -> Option<Row> {
        let (brought, speaker) = (episode.brought.as_deref(), &episode.speaker);
        let name = speaker.name().unwrap_or(self.companion);
        let (source, content) = match brought.map(|it| &*it.source) {
            Some("json") => ("json", episode.text.clone()),
            _ if name.is_empty() => ("text", episode.text.clone()),
            _ => ("message", episode.as_passage(self.companion)),
        };
        let description = brought.map_or("chat", |it| or(&it.source_description, &it.source));
        let own = json!({
            "name": or(brought.map_or("", |it| &it.name), name),
            "source": source, "source_description": description, "content": content,
            "created_at": time(episode.id.time()), "valid_at": time(episode.at),
            "speaker": name, "role": <&str>::from(speaker),
        });
        let dimensions = vector.map_or(0, |it| it.embedding.values().len());
        let more = json!({"model": vector.map_or("", |it| &it.model), "dimensions": dimensions});
        let row = self.row(Item::Episode(episode.id), own, more);
        episode.may_be_shown().then(|| Row {
            embedding: vector.map(|it| self.embedding(it)),
            weight: row.weight + content.len() + dimensions * size_of::<Value>(),
            ..row
        })
    }

    pub fn embedding(&self, Vector { episode, model, embedding, .. }: &Vector) -> Value {
        json!({
            "uuid": self.of_episode(*episode), "model": model,
            "values": embedding.values(), "length": embedding.length(),
        })
    }

    /// `now` stands in if retention has taken all its mentions.
    pub fn entity(&self, entity: &Entity, now: Time) -> Row {
        let own_id = entity.person.map(|it| it.to_string());
        let aliases = entity.aliases.iter().filter(|&it| Some(it) != own_id.as_ref());
        let label = match entity.kind {
            EntityKind::Person => Some("Person"),
            EntityKind::Place => Some("Place"),
            EntityKind::Project => Some("Project"),
            EntityKind::Thing => None,
        };
        let own = json!({
            "name": String::from_iter(entity.name.chars().take(MOST_INDEXED_CHARACTERS)),
            // Graphiti searches a summary, so an alias is found there.
            "summary": Vec::from_iter(aliases.map(String::as_str)).join(", "),
            "labels": Vec::from_iter(["Entity"].into_iter().chain(label)),
        });
        let mention = |&episode: &EpisodeId| {
            let uuid = self.names.mention(self.scope, entity.id, episode);
            json!({"uuid": uuid, "episode": self.of_episode(episode)})
        };
        let more = json!({
            "first_seen": time(entity.episodes.first().map_or(now, |it| it.time())),
            "mentions": Vec::from_iter(entity.episodes.iter().map(mention)),
        });
        self.row(Item::Entity(entity.id), own, more)
    }

    pub fn fact(&self, fact: &Fact) -> Row {
        let own = json!({
            "name": fact.relation.name().to_uppercase(), "fact": fact.sentence,
            "episodes": Vec::from_iter(fact.episodes.iter().map(|&it| self.of_episode(it))),
            "valid_at": fact.valid_at.map(time), "invalid_at": fact.invalid_at.map(time),
            "created_at": time(fact.learned_at), "expired_at": fact.end_learned_at.map(time),
            "reference_time": fact.episodes.first().map(|it| time(it.time())),
        });
        let [subject, object] =
            [fact.subject, fact.object].map(|id| self.names.uuid(self.scope, Item::Entity(id)));
        let item = Item::Fact { subject: fact.subject, id: fact.id };
        self.row(item, own, json!({"subject": subject, "object": object}))
    }

    fn row(&self, item: Item, mut own: Value, mut values: Value) -> Row {
        const USUAL_WEIGHT: usize = 2 << 10;
        let uuid = self.names.uuid(self.scope, item);
        (own["group_id"], own["betimes_key"]) =
            (json!(self.group_id), json!(item.path(self.scope)));
        (values["uuid"], values["own"]) = (json!(uuid), own);
        Row { kind: item.kind(), uuid, values, embedding: None, weight: USUAL_WEIGHT }
    }

    fn of_episode(&self, id: EpisodeId) -> Uuid {
        self.names.uuid(self.scope, Item::Episode(id))
    }
}

fn or<'a>(first: &'a str, second: &'a str) -> &'a str {
    if first.is_empty() { second } else { first }
}

/// As Python can hold it: to the microsecond, in the years 1 to 9999, and never in a leap second.
fn time(at: Time) -> Time {
    const FIRST: i64 = -62_135_596_800_000_000;
    const LAST: i64 = 253_402_300_799_000_000;
    Time::from_timestamp_micros(at.timestamp_micros().clamp(FIRST, LAST)).unwrap_or_default()
}
