//! `betimes import --graphiti`, of what Graphiti's own classes have saved.

use serde_json::{Value, json};

use super::{HOSTILE, Neo4j, assert_agree};
use crate::{
    api::{Api, WEB},
    harness::Bot,
};

const IMPORT: [&str; 2] = ["import", "--graphiti"];

fn facts(api: &Api, group: &str, query: &str, as_of: &str) -> Vec<Value> {
    let found = api.post("search", json!({"group_id": group, "query": query, "as_of": as_of}));
    let all = found["facts"].as_array().unwrap().iter();
    all.filter(|it| it["fact"].as_str().unwrap().contains(query)).cloned().collect()
}

#[test]
#[ignore = "needs Neo4j and graphiti-core, which .ci/run installs"]
fn a_graph_of_graphitis_answers_what_was_true_at_a_date() {
    let neo4j = Neo4j::take_turn();
    neo4j.graphiti(&["save", "ana", HOSTILE]);
    let (saved, mut bot) = (neo4j.contents(), Bot::new(&format!("{WEB}{}", neo4j.config("'*'"))));
    assert!(bot.output(&IMPORT).ends_with("Added episodes: 4, entities: 6, facts: 5.\n"));

    let api = Api::start(&mut bot);
    let sentences = |query, as_of| {
        Vec::from_iter(facts(&api, "ana", query, as_of).iter().map(|it| it["fact"].clone()))
    };
    assert_eq!(sentences("lives", "2019-12-31"), [""; 0]);
    assert_eq!(sentences("lives", "2024-06-01T11:59:59Z"), ["Ana lives in Berlin"]);
    assert_eq!(sentences("lives", "2024-06-01T12:00:00Z"), ["Ana lives in Lisbon"]);
    assert_eq!(
        [sentences("works", "2019-12-31").len(), sentences("works", "2025-01-01").len()],
        [0, 2]
    );
    assert_eq!(sentences("sails", "2025-01-01"), [format!("Ana sails with {HOSTILE}")]);
    let berlin = &facts(&api, "ana", "lives", "2021-01-01")[0];
    let times = ["valid_at", "invalid_at", "end_learned_at"].map(|it| berlin[it].as_str().unwrap());
    assert_eq!(times, ["2020-01-01T12:00:00Z", "2024-06-01T12:00:00Z", "2025-01-10T00:00:00Z"]);
    let said = &api.post("search", json!({"group_id": "ana", "query": "moved"}))["episodes"][0];
    assert_eq!([&said["speaker"], &said["episode_body"]], ["Ana", "I moved to Lisbon"]);

    bot.output(&["graph", "sync"]);
    assert_agree(&bot);
    assert_eq!(neo4j.contents(), saved, "nothing is copied back to where it came from");

    api.post("episodes", json!({"group_id": "ana", "episode_body": "one of our own"}));
    bot.output(&["graph", "sync"]);
    neo4j.ask("MATCH ()-[n {fact: 'Ana works at Acme'}]->() SET n.invalid_at = '2024-12-01T00:00:00+00:00'");
    let again = bot.output(&IMPORT);
    assert!(
        again.ends_with("ended since: 1.\nAdded episodes: 0, entities: 0, facts: 0.\n"),
        "{again}"
    );
    assert_eq!(sentences("works", "2025-01-01"), ["Ana works at Bolt"]);
}

#[test]
#[ignore = "needs Neo4j and graphiti-core, which .ci/run installs"]
fn two_jobs_at_once_outlast_a_deletion_and_no_other_address_brings_a_copy() {
    let neo4j = Neo4j::take_turn();
    neo4j.graphiti(&["save", "ana", "Cy"]);
    neo4j.ask(
        "MATCH ()-[n {uuid: 'ana-to-Acme'}]->(), (e {uuid: 'ana-four'}) SET n.episodes = ['ana-one', 'ana-two'], \
        n.valid_at = datetime('1879-03-14T11:30[Europe/Berlin]'), e.content = reduce(s = 'ab', _ IN range(1, 16) | s + s)",
    );
    let (saved, config) = (neo4j.contents(), format!("{WEB}{}", neo4j.config("'*'")));
    let mut bot = Bot::new(&config);
    assert!(bot.output(&IMPORT).contains("Episodes cut to 100000 characters: 1."));
    bot.configure(&config.replace("bolt://127.0.0.1", "bolt://localhost"));
    bot.output(&["graph", "sync"]);
    assert_eq!(neo4j.contents(), saved);

    let api = Api::start(&mut bot);
    let moved = &api.post("search", json!({"group_id": "ana", "query": "moved"}))["episodes"][0];
    assert_eq!(
        api.ask(&format!("DELETE /v1/episodes/{}", moved["id"].as_str().unwrap()), "").0,
        200
    );
    assert_eq!(facts(&api, "ana", "works", "2025-01-01").len(), 2);
    assert_eq!(facts(&api, "ana", "works", "1900-01-01")[0]["valid_at"], "1879-03-14T10:36:32Z");
}

#[test]
#[ignore = "needs Neo4j, which .ci/run installs"]
fn an_episode_of_ours_that_was_saved_anew_is_still_ours() {
    let neo4j = Neo4j::take_turn();
    let bot = Bot::new(&neo4j.config("'*'"));
    for (group, text) in [("kept", "bats"), ("kept", "owls"), ("dropped", "moths")] {
        bot.write("notes.jsonl", json!({"group_id": group, "episode_body": text}).to_string());
        bot.output(&["import", "notes.jsonl"]);
    }
    bot.output(&["graph", "sync"]);
    // Graphiti replaces all of a node's properties with those that it knows.
    neo4j.ask("MATCH (n:Episodic) WHERE n.content <> 'owls' REMOVE n.betimes_key");
    assert!(bot.run(&IMPORT).stderr.contains("holds nothing of Graphiti's"));
    neo4j.ask("MATCH (n {content: 'bats'}) CREATE (n)-[:MENTIONS {uuid: 'a link'}]->(:Entity {uuid: 'x'})");

    bot.configure(&neo4j.config("'kept'"));
    bot.output(&["graph", "sync"]);
    assert_agree(&bot);
    assert!(neo4j.holds("a link") && !neo4j.holds("moths"));
}

#[test]
#[ignore = "needs Neo4j and graphiti-core, which .ci/run installs"]
fn groups_stay_apart_and_a_bad_record_stores_nothing() {
    let neo4j = Neo4j::take_turn();
    let bot = Bot::new(&neo4j.config("[]"));
    let fails_with = |more: &[&str], words: &str| {
        let run = bot.run(&[&IMPORT, more].concat());
        assert!(run.code == Some(1) && run.stderr.contains(words), "{run:?}");
        assert!(!bot.path("data").exists());
    };
    fails_with(&[], "holds nothing of Graphiti's");
    neo4j.graphiti(&["save", "ana", "Cy"]);
    neo4j.graphiti(&["save", "", "Dee"]);
    fails_with(&["--person", "telegram:1"], r#"--from-group and one of ["", "ana"]"#);
    fails_with(&[], r#"with --from-group "" and --group NAME"#);
    neo4j.ask("MATCH ()-[n {uuid: 'ana-to-Acme'}]->() SET n.valid_at = 'last spring'");
    fails_with(&["--from-group", "ana"], "nothing was stored: the fact ana-to-Acme: valid_at");
    neo4j.ask("MATCH ()-[n {uuid: 'ana-to-Acme'}]->() SET n.fact = 7");
    fails_with(&["--from-group", "ana"], "the record ana-to-Acme has a property of the wrong type");

    bot.output(&[&IMPORT[..], &["--from-group", "", "--person", "telegram:1"]].concat());
    let stored = bot.export();
    assert!(
        stored.contains("fact/dm:telegram:1/")
            && stored.contains("Dee")
            && !stored.contains("Cy\"")
    );
}
