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

pub fn with_overrides(file: toml::Table) -> Result<Settings, ConfigError> {
    let mut layers = Figment::from(Serialized::defaults(file));
    for (key, text) in Env::prefixed("BETIMES_").split("__").iter() {
        if is_service_link(key.as_str(), &text) {
            continue;
        }
        // Its key says whether `007` is a number or a token. Only the provider's keys cannot.
        let is_typed = text.starts_with(['[', '{', '"']) || key.starts_with("model.extra_body");
        let Ok(value) = if is_typed { text.parse() } else { Ok(Value::from(text)) };
        layers = layers.merge(Serialized::default(key.as_str(), value));
    }
    layers
        .extract_lossy()
        .map_err(|error| ConfigError::new(variable_for(&error.path.join(".")), error.kind))
}

pub fn variable_for(key: &str) -> String {
    format!("BETIMES_{}", name_of(key))
}

fn name_of(key: &str) -> String {
    key.replace('.', "__").to_uppercase()
}

fn is_service_link(key: &str, value: &str) -> bool {
    SERVICE_LINK.is_match(&format!("{}={value}", name_of(key)))
}
