//! What an MCP client's model is told about the tools.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    chat::Language,
    config::{ConfigError, Settings, word_files::WordFile},
};

#[derive(Deserialize)]
pub struct AgentWords {
    pub instructions: String,
    /// `{}` stands for the list of scopes.
    pub some_scopes: String,
    /// `{}` stands for its name.
    pub one_scope: String,
    pub tools: BTreeMap<String, ToolWords>,
}

#[derive(Deserialize)]
pub struct ToolWords {
    pub title: String,
    pub description: String,
}

impl AgentWords {
    /// Read at each use, since most bots never need them.
    pub fn load(settings: &Settings) -> Result<Self, ConfigError> {
        WordFile::whole("agents.toml", settings.words_dir.as_deref()).read(Language::ENGLISH)
    }
}
