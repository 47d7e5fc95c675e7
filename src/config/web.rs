//! The `[web]` section.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{Secret, values::as_written};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct WebSettings {
    /// `None` turns it off.
    #[serde(deserialize_with = "address")]
    #[default(Some((Ipv4Addr::LOCALHOST, 7420).into()))]
    pub listen: Option<SocketAddr>,
    /// After loading, also what `token_file` held. Without one, it is derived from the store's key.
    pub token: Option<Secret>,
    pub token_file: Option<PathBuf>,
}

fn address<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SocketAddr>, D::Error> {
    let text = as_written(input)?;
    let address = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
    if address.is_empty() {
        return Ok(None);
    }
    address.parse().map(Some).map_err(|_| {
        de::Error::custom(format!(
            "`{text}` is not an address and a port; write \"127.0.0.1:7420\", or \"\" for none"
        ))
    })
}
