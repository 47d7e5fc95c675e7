//! A real Neo4j on the loopback, from the jars that `tests/neo4j/install` fetches.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;

pub const PASSWORD: &str = "of-this-test-only";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Neo4j {
    port: u16,
    /// It ends with its input, and so with this process.
    process: Option<Child>,
}

impl Neo4j {
    /// It takes long to start, so the tests have one in turn. Each finds it without data or indexes.
    pub fn take_turn() -> MutexGuard<'static, Self> {
        static ONE: LazyLock<Mutex<Neo4j>> = LazyLock::new(|| {
            let _absent = std::fs::remove_dir_all(Neo4j::folder());
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            Mutex::new(Neo4j { port, process: None })
        });
        let mut neo4j = ONE.lock();
        neo4j.start();
        neo4j.empty();
        neo4j
    }

    fn folder() -> String {
        format!("{}/neo4j-{}", env!("CARGO_TARGET_TMPDIR"), env!("CARGO_CRATE_NAME"))
    }

    pub fn start(&mut self) {
        if self.process.is_some() {
            return;
        }
        let mut java = Command::new("java");
        java.args(["-Xmx2g", "-cp", "target/neo4j/*", "tests/neo4j/Server.java"]).current_dir(ROOT);
        java.args([&Self::folder(), &self.port.to_string(), PASSWORD]);
        let mut process = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(process.stdout.take().unwrap()).lines();
        self.process = Some(process);
        assert!(said.any(|line| line.unwrap() == "ready"), "Neo4j did not start");
    }

    pub fn kill(&mut self) {
        let mut process = self.process.take().unwrap();
        process.kill().and_then(|()| process.wait()).unwrap();
    }

    pub fn empty(&self) {
        self.ask("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS");
        self.empty_indexes();
    }

    pub fn empty_indexes(&self) {
        for name in
            self.ask("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name AS it")
        {
            self.ask(&format!("DROP INDEX {}", name.as_str().unwrap()));
        }
    }

    pub fn url(&self) -> String {
        format!("bolt://127.0.0.1:{}", self.port)
    }

    /// Its table in the configuration. `scopes` is TOML.
    pub fn config(&self, scopes: &str) -> String {
        format!("[graph]\nurl = '{}'\npassword = '{PASSWORD}'\nscopes = {scopes}\n", self.url())
    }

    /// The column `it` of each row.
    #[tokio::main(flavor = "current_thread")]
    pub async fn ask(&self, statement: &str) -> Vec<Value> {
        let graph = neo4rs::Graph::new(self.url(), "neo4j", PASSWORD).unwrap();
        let (mut rows, mut all) = (graph.execute(statement).await.expect(statement), Vec::new());
        while let Some(row) = rows.next().await.expect(statement) {
            all.push(row.get("it").unwrap());
        }
        all
    }
}
