//! The `[graph]` section: a Neo4j server, and which scopes are copied into it.

use std::path::PathBuf;

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{AllowList, BadValue, ScopeRule, Secret};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct GraphSettings {
    pub url: Option<BoltAddress>,
    #[default("neo4j")]
    pub user: String,
    pub password: Option<Secret>,
    pub password_file: Option<PathBuf>,
    #[default("neo4j")]
    pub database: String,
    pub scopes: AllowList<ScopeRule>,
}

impl GraphSettings {
    pub fn mirrors_any(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub(super) fn validate(&self) -> Result<(), BadValue> {
        let has_server = self.url.is_some() || !self.mirrors_any();
        BadValue::unless(has_server, "url", "scopes needs it, as in \"bolt://127.0.0.1:7687\"")
    }
}

/// It holds no password, so it may be shown.
#[derive(Clone, Debug, PartialEq, Deserialize, derive_more::Display)]
#[serde(try_from = "String")]
pub struct BoltAddress(String);

impl TryFrom<String> for BoltAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const SCHEMES: [&str; 6] = ["bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc"];
        const BOLT_PORT: u16 = 7687;
        let not_bolt = "not a Bolt address; write it whole, as in \"bolt://127.0.0.1:7687\"";
        let url = reqwest::Url::parse(text.trim()).map_err(|_| not_bolt)?;
        let host = url.host_str().filter(|_| SCHEMES.contains(&url.scheme())).ok_or(not_bolt)?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("leave the user and the password out of it; set user and password_file");
        }
        if !["", "/"].contains(&url.path()) {
            return Err("it ends with the port; name the database under database");
        }
        Ok(Self(format!("{}://{host}:{}", url.scheme(), url.port().unwrap_or(BOLT_PORT))))
    }
}
