//! The mirror, the Cypher export and the import from Graphiti. The tests that need Neo4j and
//! `graphiti-core` are ignored, and `.ci/run` runs them.

mod importing;
mod live;
mod month;
mod neo4j;
mod settings;

use std::process::Command;

use serde_json::Value;

use crate::harness::Bot;
use neo4j::Neo4j;

/// A name or a message that would do harm, were it ever taken for Cypher.
const HOSTILE: &str = r#"O'Neil "x" {a: $given}) DETACH DELETE n // \u0027 `小猫` \"#;

impl Neo4j {
    /// Has Graphiti's own classes do something here, and returns what they print.
    fn graphiti(&self, arguments: &[&str]) -> Value {
        let mut python =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/target/graphiti/bin/python"));
        python.args(["-c", include_str!("use_graphiti.py"), &self.url(), neo4j::PASSWORD]);
        let done =
            python.args(arguments).env("GRAPHITI_TELEMETRY_ENABLED", "false").output().unwrap();
        assert!(
            done.status.success(),
            "{}\n{}",
            done.status,
            String::from_utf8_lossy(&done.stderr)
        );
        serde_json::from_slice(&done.stdout).unwrap()
    }

    /// Every property of every node and link, in an order that does not depend on their history.
    fn contents(&self) -> Vec<String> {
        let all = self.ask(
            "CALL () { MATCH (n) RETURN n, labels(n) AS more UNION ALL \
            MATCH (s)-[n]->(o) RETURN n, [type(n), s.uuid, o.uuid] AS more } \
            RETURN [more, [key IN keys(n) | [key, toStringOrNull(n[key]), \
            CASE WHEN n[key] IS :: LIST<ANY> THEN n[key] END]]] AS it",
        );
        let in_order = |mut it: Value| {
            it[1].as_array_mut().unwrap().sort_by_key(Value::to_string);
            it.to_string()
        };
        let mut all = Vec::from_iter(all.into_iter().map(in_order));
        all.sort();
        all
    }

    fn holds(&self, words: &str) -> bool {
        self.contents().iter().any(|it| it.contains(words))
    }
}

#[track_caller]
fn assert_agree(bot: &Bot) -> String {
    let status = bot.output(&["graph", "status"]);
    assert!(status.contains("The two sides agree."), "{status}");
    status
}
