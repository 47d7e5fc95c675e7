//! The `[tools]` section: whether links are read, and the MCP servers.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::Ipv6Addr,
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::Url;
use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{
    AllowList, BadValue, Secret,
    values::{as_written, entries, millis},
};
use crate::chat::AccountId;

/// A model knows a tool by its server's name and its own, in 64 characters.
const LONGEST_NAME: usize = 24;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ToolSettings {
    #[default(true)]
    pub links: bool,
    /// Each as a parsed link spells its host.
    #[serde(deserialize_with = "hosts")]
    pub allow_hosts: BTreeSet<String>,
    pub mcp: BTreeMap<String, McpServer>,
}

impl ToolSettings {
    pub fn without_servers(&self) -> Self {
        Self { mcp: BTreeMap::new(), ..self.clone() }
    }
}

/// It has either a `command` or a `url`.
#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct McpServer {
    pub command: Option<PathBuf>,
    #[serde(deserialize_with = "entries")]
    pub args: Vec<String>,
    /// After a load it holds what `env_files` names too.
    #[serde(deserialize_with = "variables")]
    pub env: BTreeMap<String, Secret>,
    pub env_files: BTreeMap<String, PathBuf>,
    /// Where the command runs: beside the file that names it.
    #[serde(skip)]
    #[default(".".into())]
    pub folder: PathBuf,
    /// Some services put the key in it.
    pub url: Option<Secret>,
    pub token: Option<Secret>,
    pub token_file: Option<PathBuf>,
    /// `None` allows the tools that the server marks as read-only.
    #[serde(deserialize_with = "some_names")]
    pub allow: Option<BTreeSet<String>>,
    /// Tools that count as marked. Many servers mark none, and each search would need a yes.
    #[serde(deserialize_with = "names")]
    pub read_only: BTreeSet<String>,
    #[default(AllowList::All)]
    pub people: AllowList<AccountId>,
    #[serde(rename = "timeout_ms", deserialize_with = "millis")]
    #[default(Duration::from_secs(20))]
    pub timeout: Duration,
}

impl ToolSettings {
    /// The names of the servers that this person may use.
    pub fn servers_for(&self, account: AccountId) -> Vec<String> {
        let open = self.mcp.iter().filter(|(_, server)| server.people.contains(&account));
        open.map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn validate(&self) -> Result<(), BadValue> {
        self.mcp.iter().try_for_each(|(name, server)| {
            let table = format!("mcp.{name}");
            let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
            let cure = format!("a server's name is 1 to {LONGEST_NAME} of a-z, 0-9, - and _");
            BadValue::unless(is_plain && (1..=LONGEST_NAME).contains(&name.len()), &table, &cure)?;
            let has_one = server.command.is_some() != server.url.is_some();
            BadValue::unless(has_one, &table, "it needs a command or a url, and not both")?;
            server.validate().map_err(|bad| bad.within(&table))
        })
    }
}

impl McpServer {
    fn validate(&self) -> Result<(), BadValue> {
        let is_remote = self.url.is_some();
        for (key, is_set, is_for_remote) in [
            ("args", !self.args.is_empty(), false),
            ("env_files", !self.env_files.is_empty(), false),
            ("env", !self.env.is_empty(), false),
            ("token_file", self.token_file.is_some(), true),
            ("token", self.token.is_some(), true),
        ] {
            let cure = match is_for_remote {
                true => "it goes with url; a command gets its keys by env or env_files",
                false => "it goes with command; a url gets its key by token_file",
            };
            BadValue::unless(!is_set || is_for_remote == is_remote, key, cure)?;
        }
        let is_web = |url: Url| ["http", "https"].contains(&url.scheme());
        let is_whole = self.url.as_ref().is_none_or(|it| Url::parse(it.expose()).is_ok_and(is_web));
        BadValue::unless(is_whole, "url", "write it whole, as in \"http://127.0.0.1:8000/mcp\"")?;
        let is_named = self.command.as_ref().is_none_or(|it| !it.as_os_str().is_empty());
        BadValue::unless(is_named, "command", "it must not be empty")?;
        let are_names = self.env.keys().all(|name| !name.is_empty() && !name.contains(['=', '\0']));
        BadValue::unless(are_names, "env", VARIABLES)?;
        let are_allowed = self.allow.as_ref().is_none_or(|it| it.is_superset(&self.read_only));
        BadValue::unless(are_allowed, "read_only", "it names a tool that allow leaves out")?;
        let is_in_range = !self.timeout.is_zero() && self.timeout <= LONGEST_TIMEOUT;
        BadValue::unless(is_in_range, "timeout_ms", "it must be from 1 to 120000")
    }

    /// A command's bare name stays as it is, to be looked for in `PATH`.
    pub(super) fn make_paths_absolute(&mut self, folder: &Path, full: impl Fn(&Path) -> PathBuf) {
        self.folder = folder.to_owned();
        if let Some(command) = self.command.as_mut().filter(|it| it.components().count() > 1) {
            *command = full(command);
        }
    }
}

const VARIABLES: &str = "write it as { NAME = \"value\" }";

/// Serde's own errors would quote what was written, which may be a key.
fn variables<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Secret>, D::Error> {
    let toml::Value::Table(table) = toml::Value::deserialize(input)? else {
        return Err(de::Error::custom(VARIABLES));
    };
    let variable = |(name, value): (String, toml::Value)| {
        let is_plain = !value.is_table() && !value.is_array();
        let text = as_written(value).ok().filter(|_| is_plain);
        text.map(|text| (name, text.into())).ok_or_else(|| de::Error::custom(VARIABLES))
    };
    table.into_iter().map(variable).collect()
}

fn some_names<'de, D: Deserializer<'de>>(input: D) -> Result<Option<BTreeSet<String>>, D::Error> {
    names(input).map(Some)
}

fn names<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeSet<String>, D::Error> {
    Ok(entries(input)?.into_iter().collect())
}

fn hosts<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeSet<String>, D::Error> {
    let cure = "write each host alone, as in \"wiki.lan\" or \"192.168.1.5\", with no scheme, port, range or *";
    entries(input)?
        .iter()
        .map(|it| host(it.trim()).ok_or_else(|| de::Error::custom(cure)))
        .collect()
}

fn host(written: &str) -> Option<String> {
    let host = match written.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) if written.contains([':', '/', '\\', '*', '@', '?', '#']) => return None,
        Err(_) => written.to_owned(),
    };
    let url = Url::parse(&format!("http://{host}")).ok()?;
    Some(url.host_str()?.trim_end_matches('.').to_owned())
}
