//! The `BETIMES_*` variables, which override the file.

use std::sync::LazyLock;

use figment::{
    Figment,
    providers::{Env, Serialized},
    value::Value,
};
use regex::Regex;

use super::{ConfigError, Settings};

/// What Kubernetes and Docker's links set for a service called `betimes` or `betimes-something`,
/// as `NAME=value` without the prefix. No setting's name has any of these forms.
static SERVICE_LINK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
          ^ (?: [^=]*[^_=]_ )? (?:
              SERVICE_HOST= | SERVICE_PORT (?:_\w+)? = | PORT_\d+_(?:TCP|UDP|SCTP) (?:_\w+)? =
            | PORT=(?:tcp|udp|sctp):// | NAME=/[^/]+/[^/]+$ )
        | ^ (?: [^_=]+_ )* (?: PORT= | ENV_ )";
    Regex::new(pattern).expect("the pattern is fixed")
});

pub fn with_overrides(mut file: toml::Table) -> Result<Settings, ConfigError> {
    let mut personas = Vec::new();
    if let Some(toml::Value::Table(tables)) = file.get_mut("personas") {
        let in_lower_case = |(key, table): (String, _)| (key.to_lowercase(), table);
        *tables = std::mem::take(tables).into_iter().map(in_lower_case).collect();
        personas.extend(tables.keys().cloned());
    }
    let servers = file.get("tools").and_then(|it| it.get("mcp")?.as_table());
    let servers = Vec::from_iter(servers.into_iter().flat_map(|it| it.keys().cloned()));
    let tokens = file.get("web").and_then(|it| it.get("tokens")?.as_table());
    let tokens = Vec::from_iter(tokens.into_iter().flat_map(|it| it.keys().cloned()));
    let mut layers = Figment::from(Serialized::defaults(file));
    for (key, text) in Env::prefixed("BETIMES_").split("__").iter() {
        if is_service_link(key.as_str(), &text) {
            continue;
        }
        let key = as_in_the_file(key.as_str(), "personas.", &personas);
        let key = as_in_the_file(&key, "web.tokens.", &tokens);
        let key = in_a_server(&key, &servers).unwrap_or(key);
        // Its key says whether `007` is a number or a token. Only the provider's keys cannot.
        let is_typed = text.starts_with(['[', '{', '"']) || key.contains("model.extra_body");
        let Ok(value) = if is_typed { text.parse() } else { Ok(Value::from(text)) };
        layers = layers.merge(Serialized::default(&key, value));
    }
    layers
        .extract_lossy()
        .map_err(|error| ConfigError::new(variable_for(&error.path.join(".")), error.kind))
}

/// A shell allows no hyphen in a variable's name, so `OLD_VLAD` stands for `[personas.old-vlad]` too.
fn as_in_the_file(key: &str, section: &str, names: &[String]) -> String {
    let respelled = || {
        let (named, rest) = key.strip_prefix(section)?.split_once('.')?;
        let is_meant = |it: &&String| it.replace('-', "_") == named;
        let meant = names.iter().filter(is_meant).max_by_key(|it| *it == named)?;
        Some(format!("{section}{meant}.{rest}"))
    };
    respelled().unwrap_or_else(|| key.to_owned())
}

/// Keys arrive in lower case, but a server's name is as in the file, and its variables in capitals.
fn in_a_server(key: &str, servers: &[String]) -> Option<String> {
    let (named, rest) = key.strip_prefix("tools.mcp.")?.split_once('.')?;
    let meant = servers.iter().find(|it| name_of(it) == name_of(named)).map_or(named, |it| it);
    Some(match rest.split_once('.') {
        Some((table, variable)) => format!("tools.mcp.{meant}.{table}.{}", variable.to_uppercase()),
        None => format!("tools.mcp.{meant}.{rest}"),
    })
}

pub fn variable_for(key: &str) -> String {
    format!("BETIMES_{}", name_of(key))
}

fn name_of(key: &str) -> String {
    key.replace('.', "__").replace('-', "_").to_uppercase()
}

fn is_service_link(key: &str, value: &str) -> bool {
    SERVICE_LINK.is_match(&format!("{}={value}", name_of(key)))
}
