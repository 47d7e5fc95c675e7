//! A month in simulated time, and then what Graphiti makes of it.

use std::{fs, sync::Arc};

use betimes::{
    chat::*,
    config::Source,
    memory::{Embedding, Embeddings},
    mind::{Event, Mind, Request, SendRequest},
    model::TextKind,
    runtime::{Observer, Outside, Simulation},
    store::Folder,
};
use chrono::Duration;
use serde_json::{Value, json};

use super::{HOSTILE, Neo4j, assert_agree};
use crate::harness::Bot;

/// Never contacted: the simulation answers in its place.
const SETTINGS: &str = "model = { base_url = 'http://127.0.0.1:1/v1', embeddings = 'small' }
access = { people = '*', groups = '*' }
conversation.read = false
";
const ANA: &str = "dm_telegram_1";
const CLUB: &str = "group_telegram_-7";

/// If a line holds these words, the helper notes this relation and object.
const NOTED: [(&str, &str, &str); 4] = [
    ("in Berlin", "lives_in", "Berlin"),
    ("to Lisbon", "lives_in", "Lisbon"),
    ("friend is", "friend", HOSTILE),
    ("bouldering", "likes", "bouldering"),
];

struct Helper;

impl Observer for Helper {}

impl Outside for Helper {
    fn send(&mut self, _: Time, _: SendRequest) -> Option<Delivery> {
        Some(Delivery::Sent)
    }

    fn ask(&mut self, Request { prompt, .. }: Request) -> Option<ModelResult> {
        let Task::Extraction { .. } = prompt.task else {
            return Some(Ok(Completion::of("I see.".to_owned())));
        };
        let lines = prompt.turns[0].text.lines().filter_map(|it| it.split_once(". ["));
        let facts = lines.filter_map(|(number, line)| {
            let (_, relation, object) = NOTED.iter().find(|it| line.contains(it.0))?;
            let (line, sentence) = (number.parse::<u32>().ok()?, format!("{relation} {object}"));
            Some(json!({"line": line, "subject": "I", "relation": relation, "object": object, "sentence": sentence}))
        });
        Some(Ok(Completion::of(json!({"facts": Vec::from_iter(facts)}).to_string())))
    }

    fn embed(&mut self, texts: &[String], _: TextKind) -> ModelResult<Embeddings> {
        let vectors = texts.iter().map(|_| Embedding::quantise(&[3.0, -4.0])).collect();
        Ok(Embeddings::uncounted(vectors, texts))
    }
}

/// Ana writes each evening of March 2024, in her DM and now and then in the club. So does Bo, in his DM.
fn after_a_month(graph: &str) -> Bot {
    let bot = Bot::new(&format!("{SETTINGS}{graph}"));
    let config = Arc::new(Source::find(Some(bot.path("config.toml"))).load().unwrap());
    let store = Folder { data_dir: bot.path("data"), key_file: bot.path("key") }.open_or_create();
    let start: Time = "2024-03-01T19:00:00Z".parse().unwrap();
    let mut month = Simulation::start(Mind::new(config, 1), store.unwrap(), start, Helper).unwrap();
    let [ana, bo] = [1, 2].map(|it| AccountId::new(Platform::Telegram, it));
    let club = ChatId::Group(GroupId::new(Platform::Telegram, -7));
    for day in 0..31 {
        let (chat, text) = match day {
            1 => (ChatId::Dm(ana), "I live in Berlin".to_owned()),
            9 => (ChatId::Dm(ana), format!("my best friend is {HOSTILE}")),
            12 => (club, "I love bouldering".to_owned()),
            20 => (ChatId::Dm(ana), "I moved to Lisbon".to_owned()),
            _ => (ChatId::Dm(ana), format!("a quiet evening, the {day}th")),
        };
        for (id, name, chat, text) in
            [(ana, "Ana", chat, text), (bo, "Bo", ChatId::Dm(bo), "my secret".into())]
        {
            let from = Sender { id, name: name.to_owned(), language: None };
            let message = Message::new(
                from,
                chat.into(),
                Origin::Typed(MessageId(day + 1)),
                month.now(),
                text,
            );
            let addressing = if chat.is_dm() { Addressing::Direct } else { Addressing::Mention };
            month
                .handle(Event::Incoming(Incoming::Message(Message { addressing, ..message })))
                .unwrap();
        }
        month.run_until(start + Duration::days(day + 1)).unwrap();
    }
    bot
}

fn with<'a>(records: &'a Value, field: &str, value: &str) -> &'a Value {
    let found = records.as_array().unwrap().iter().find(|it| it[field] == value);
    found.unwrap_or_else(|| panic!("no {field} is {value:?} in {records}"))
}

#[test]
#[ignore = "needs Neo4j and graphiti-core, which .ci/run installs"]
fn graphiti_loads_and_searches_a_month() {
    let neo4j = Neo4j::take_turn();
    let bot = after_a_month(&neo4j.config("['telegram:1', 'telegram:-7']"));
    assert!(bot.output(&["graph", "status"]).contains("The two sides differ."));
    assert!(neo4j.contents().is_empty(), "a status changes nothing");
    bot.output(&["graph", "sync"]);
    assert!(assert_agree(&bot).contains("Scope telegram:1 is the group dm_telegram_1."));
    assert!(!neo4j.holds("secret"), "Bo's DM is not listed");

    let graph = neo4j.graphiti(&["load", ANA]);
    let said = with(&graph["episodes"], "content", "Ana: I live in Berlin");
    let [berlin, lisbon] =
        ["Berlin", "Lisbon"].map(|it| with(&graph["facts"], "fact", &format!("lives_in {it}")));
    assert_eq!([&said["source"], &said["valid_at"]], ["message", "2024-03-02T19:00:00Z"]);
    assert_eq!([&berlin["name"], &berlin["valid_at"]], ["LIVES_IN", "2024-03-02T19:00:00Z"]);
    assert_eq!([&berlin["invalid_at"], &lisbon["valid_at"]], ["2024-03-21T19:00:00Z"; 2]);
    assert!(berlin["expired_at"].is_string() && lisbon["invalid_at"].is_null());
    assert_eq!(
        [&berlin["episodes"], &said["entity_edges"]],
        [&json!([said["uuid"]]), &json!([berlin["uuid"]])]
    );
    let city = &with(&graph["entities"], "name", "Berlin")["uuid"];
    assert_eq!(&berlin["target_node_uuid"], city);
    assert_eq!(
        with(&graph["mentions"], "target_node_uuid", city.as_str().unwrap())["source_node_uuid"],
        said["uuid"]
    );
    assert!(
        with(&graph["entities"], "name", "Ana")["labels"]
            .as_array()
            .unwrap()
            .contains(&json!("Person"))
    );
    with(&graph["entities"], "name", HOSTILE);
    with(&graph["episodes"], "content", &format!("Ana: my best friend is {HOSTILE}"));

    let found = json!({"episodes": ["Ana: I moved to Lisbon"], "entities": ["Lisbon"], "facts": ["lives_in Lisbon"]});
    assert_eq!(neo4j.graphiti(&["search", ANA, "Lisbon"]), found);
    assert_eq!(
        neo4j.graphiti(&["search", CLUB, "Lisbon bouldering"])["facts"],
        json!(["likes bouldering"])
    );
    let likeness = "MATCH (n:Episodic {content: 'Ana: I live in Berlin'}) \
        RETURN vector.similarity.cosine(n.content_embedding, [0.6, -0.8]) > 0.999 AS it";
    assert_eq!(neo4j.ask(likeness), [true]);

    let indexes = || {
        neo4j.ask("SHOW INDEXES YIELD name, type, labelsOrTypes AS of, properties \
        WHERE of[0] IN ['Episodic', 'Entity', 'RELATES_TO', 'MENTIONS'] RETURN [name, type, of, properties] AS it ORDER BY name")
    };
    let ours = indexes();
    neo4j.empty_indexes();
    neo4j.graphiti(&["index"]);
    assert_eq!(ours, indexes(), "they are to be Graphiti's own");
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn the_cypher_export_loads_and_is_what_the_mirror_writes() {
    let neo4j = Neo4j::take_turn();
    let bot = after_a_month(&neo4j.config("'*'"));
    bot.output(&["graph", "sync"]);
    let mirrored = neo4j.contents();
    neo4j.empty();

    bot.output(&["export", "graph.cypher", "--format", "cypher"]);
    for _twice in 0..2 {
        let script = fs::read_to_string(bot.path("graph.cypher")).unwrap();
        script.lines().for_each(|statement| drop(neo4j.ask(statement)));
        assert_eq!(neo4j.contents(), mirrored);
    }
    assert_agree(&bot);
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn a_sync_repairs_what_is_ours_and_leaves_what_is_not() {
    let neo4j = Neo4j::take_turn();
    let bot = after_a_month(&neo4j.config("'*'"));
    bot.output(&["graph", "sync"]);
    neo4j.ask(
        "MATCH (n:Entity {name: 'Berlin'}) SET n.name_embedding = [1.0] \
        CREATE (:Episodic {uuid: 'theirs', group_id: n.group_id, content: 'of another agent'})-[:MENTIONS {uuid: 'too'}]->(n)",
    );
    let whole = neo4j.contents();
    for damage in [
        "MATCH (n:Episodic {content: 'Ana: I live in Berlin'}) DETACH DELETE n",
        "MATCH (n:Episodic {content: 'Ana: I moved to Lisbon'}) SET n.content = 'else'",
        "MATCH (n:Episodic {content: 'Ana: I moved to Lisbon'}) REMOVE n.content_embedding",
        "MATCH (n:Episodic {content: 'Ana: I moved to Lisbon'}) REMOVE n.betimes_key",
        "MATCH (n:Entity {name: 'Lisbon'}) DETACH DELETE n",
        "MATCH ()-[n:MENTIONS]->(:Entity {name: 'Lisbon'}) DELETE n",
        "MATCH ()-[n:RELATES_TO]->() REMOVE n.invalid_at",
        "MATCH (n:Entity {name: 'Lisbon'}) CREATE (m:Entity) SET m = properties(n), m.uuid = n.uuid + '0'",
    ] {
        neo4j.ask(damage);
        assert!(bot.output(&["graph", "status"]).contains("The two sides differ."), "{damage}");
        bot.output(&["graph", "sync"]);
        assert_eq!(neo4j.contents(), whole, "{damage}");
    }

    bot.configure(&format!("{SETTINGS}{}", neo4j.config("['telegram:1']")));
    bot.output(&["graph", "sync"]);
    assert!(neo4j.holds("Lisbon") && !neo4j.holds("secret") && !neo4j.holds("bouldering"));
    bot.configure(&format!("{SETTINGS}{}", neo4j.config("[]")));
    bot.output(&["graph", "sync"]);
    assert_eq!(neo4j.ask("MATCH (n) RETURN n.uuid AS it"), ["theirs"]);
}
