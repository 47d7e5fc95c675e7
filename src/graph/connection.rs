//! A connection, on which values are only ever parameters.

use std::time::Duration;

use neo4rs::{BoltType, ConfigBuilder, Error, Graph, Query};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::{runtime::Runtime, time::timeout};

use super::Fault;
use crate::{config::GraphSettings, memory::DatabaseId};

const CONNECTS_WITHIN: Duration = Duration::from_secs(15);
/// It covers building an index over a large graph that was there before.
const ANSWERS_WITHIN: Duration = Duration::from_secs(300);
const ROWS_A_FETCH: usize = 1000;

pub struct Neo4j {
    pub server: Server,
    graph: Graph,
    runtime: Runtime,
    settings: GraphSettings,
    patience: Duration,
}

#[derive(Default, Deserialize)]
pub struct Server {
    pub version: String,
    pub database: DatabaseId,
}

/// Of a statement that returns nothing.
#[derive(Deserialize)]
pub(super) struct NoRow {}

impl Neo4j {
    /// Returns once the address, the password and the database have proved right.
    pub fn open(settings: &GraphSettings) -> Result<Self, Fault> {
        let url = settings.url.as_ref().ok_or(Fault::NoAddress)?;
        let connect = || {
            let config = (ConfigBuilder::new().uri(url.to_string()).user(&settings.user))
                .password(settings.password.as_ref().map_or("", |it| it.expose()))
                .db(&*settings.database)
                .max_connections(1)
                .fetch_size(ROWS_A_FETCH)
                .connection_timeout(ANSWERS_WITHIN);
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            Ok(Self {
                server: Server::default(),
                graph: Graph::connect(config.build()?)?,
                runtime,
                settings: settings.clone(),
                patience: CONNECTS_WITHIN,
            })
        };
        let neo4j = connect().map_err(|error| Fault::of(error, settings))?;
        let ask = "CALL dbms.components() YIELD versions CALL db.info() YIELD id \
            RETURN versions[0] AS version, id AS database LIMIT 1";
        let server: Server = neo4j.run(ask, Value::Null)?.pop().ok_or(Fault::Unreadable)?;
        let numbers = server
            .version
            .split(|it: char| !it.is_ascii_digit())
            .map_while(|it| it.parse::<u32>().ok());
        match numbers.ge([5, 26]) {
            true => Ok(Self { server, patience: ANSWERS_WITHIN, ..neo4j }),
            false => Err(Fault::TooOld(server.version)),
        }
    }

    pub fn ping(&self) -> Result<(), Fault> {
        self.run::<NoRow>("FINISH", Value::Null).map(drop)
    }

    /// One statement in one transaction. It finds `given` as `$given`.
    pub(super) fn run<T: DeserializeOwned>(
        &self,
        statement: &str,
        given: Value,
    ) -> Result<Vec<T>, Fault> {
        let mut all = Vec::new();
        self.each(statement, given, |row| {
            all.push(row);
            Ok(())
        })
        .map(|()| all)
    }

    /// For a statement that follows an `UNWIND`.
    pub(super) fn for_rows<T: DeserializeOwned>(
        &self,
        clauses: &str,
        rows: Vec<Value>,
    ) -> Result<Vec<T>, Fault> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        self.run(&format!("UNWIND $given AS row {clauses}"), rows.into())
    }

    /// As [`Neo4j::run`], a row at a time. Not by the driver's `execute`, which tries again for a minute.
    pub(super) fn each<T: DeserializeOwned, E: From<Fault>>(
        &self,
        statement: &str,
        given: Value,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let given = BoltType::try_from(given).map_err(|it| Fault::of(it, &self.settings))?;
        let query = Query::new(statement.to_owned()).param("given", given);
        let mut transaction = self.wait_for(self.graph.start_txn())?;
        let mut rows = self.wait_for(transaction.execute(query))?;
        while let Some(row) = self.wait_for(rows.next(transaction.handle()))? {
            take(row.to_strict().map_err(|_| Fault::OddRow(row.get("uuid").ok()))?)?;
        }
        Ok(self.wait_for(transaction.commit())?)
    }

    fn wait_for<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Fault> {
        let done = self.runtime.block_on(async { timeout(self.patience, work).await });
        done.unwrap_or(Err(Error::ConnectionTimedOut)).map_err(|it| Fault::of(it, &self.settings))
    }
}
