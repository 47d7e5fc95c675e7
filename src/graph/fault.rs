//! What went wrong with Neo4j, in words that name the setting to change.

use neo4rs::{Error, Neo4jClientErrorKind, Neo4jErrorKind};

use crate::config::GraphSettings;

/// It never holds the server's own message, which may quote what someone wrote.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("graph.url: it is not set; write it under [graph], as in \"bolt://127.0.0.1:7687\"")]
    NoAddress,
    #[error("graph.url: nothing answers at {url} ({cause})")]
    Unreachable { url: String, cause: String },
    #[error("graph.url: what answers at {0} does not speak Bolt, whose port is usually 7687")]
    NotBolt(String),
    #[error("graph.password: Neo4j refuses the user `{0}` with this password")]
    WrongPassword(String),
    #[error("graph.password: it is not set, and Neo4j wants one; set password_file")]
    NoPassword,
    #[error("graph.password: Neo4j wants its first password changed before it is used")]
    FirstPassword,
    #[error("graph.database: Neo4j has none called `{0}`")]
    NoDatabase(String),
    #[error("graph.url: this is Neo4j {0}, and Graphiti's schema needs 5.26 or later")]
    TooOld(String),
    #[error("Neo4j answers {0}")]
    Refused(String),
    #[error("Neo4j's answer cannot be read")]
    Unreadable,
    #[error("the record {} has a property of the wrong type", .0.as_deref().unwrap_or("without a uuid").escape_debug())]
    OddRow(Option<String>),
    #[error("the {kind} {uuid}: {cause}")]
    BadRecord { kind: &'static str, uuid: String, cause: String },
}

impl Fault {
    pub(super) fn of(error: Error, settings: &GraphSettings) -> Self {
        let url = settings.url.as_ref().map(ToString::to_string).unwrap_or_default();
        let password = || match settings.password {
            Some(_) => Self::WrongPassword(settings.user.clone()),
            None => Self::NoPassword,
        };
        match error {
            Error::AuthenticationError(_) => password(),
            Error::Neo4j(it) if it.code().ends_with(".CredentialsExpired") => Self::FirstPassword,
            Error::Neo4j(it) if it.code().ends_with(".Unauthorized") => password(),
            Error::Neo4j(it)
                if it.kind() == Neo4jErrorKind::Client(Neo4jClientErrorKind::FatalDiscovery) =>
            {
                Self::NoDatabase(settings.database.clone())
            }
            Error::Neo4j(it) => Self::Refused(it.code().to_owned()),
            Error::ProtocolMismatch(_) | Error::UnsupportedVersion(..) => Self::NotBolt(url),
            Error::IOError { detail } => Self::Unreachable { url, cause: detail.to_string() },
            Error::ConnectionError | Error::ConnectionTimedOut | Error::InvalidDnsName(_) => {
                Self::Unreachable { url, cause: error.to_string() }
            }
            _ => Self::Unreadable,
        }
    }
}
