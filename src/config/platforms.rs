//! The `[discord]` and `[telegram]` sections. A platform runs if it has a token.

use std::{num::NonZeroU16, path::PathBuf};

use serde::Deserialize;

use super::{Address, Secret};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlatformSettings {
    /// After loading, also what `token_file` held.
    pub token: Option<Secret>,
    pub token_file: Option<PathBuf>,
    pub api_url: Option<Address>,
    pub proxy: Option<Address>,
    pub calls_a_second: Option<NonZeroU16>,
}
