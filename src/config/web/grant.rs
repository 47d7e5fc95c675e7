//! What an agent may reach: some scopes, perhaps only to read them.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::chat::AccountId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub scopes: Vec<ScopeRule>,
    pub read_only: bool,
}

/// One entry of a list of scopes.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Display, SerializeDisplay, DeserializeFromStr,
)]
pub enum ScopeRule {
    /// A DM, a group, a channel or a server. An id alone does not say which.
    Chat(AccountId),
    Name(String),
    /// Every name that begins so. It never stands for a chat.
    #[display("{_0}*")]
    Prefix(String),
}

impl ScopeRule {
    pub fn names(&self, group_id: &str) -> bool {
        let chat = group_id.parse::<AccountId>().ok();
        match self {
            Self::Chat(id) => chat == Some(*id),
            Self::Name(name) => name == group_id,
            Self::Prefix(start) => chat.is_none() && group_id.starts_with(start),
        }
    }
}

impl Grant {
    pub fn names(&self, group_id: &str) -> bool {
        self.scopes.iter().any(|rule| rule.names(group_id))
    }

    pub fn chats(&self) -> impl Iterator<Item = AccountId> {
        self.scopes.iter().filter_map(|rule| match rule {
            ScopeRule::Chat(id) => Some(*id),
            _ => None,
        })
    }

    /// Its scope, if it has just one.
    pub fn only_scope(&self) -> Option<String> {
        match &self.scopes[..] {
            [only @ (ScopeRule::Chat(_) | ScopeRule::Name(_))] => Some(only.to_string()),
            _ => None,
        }
    }

    pub fn listed(&self) -> String {
        Vec::from_iter(self.scopes.iter().map(|rule| format!("`{rule}`"))).join(", ")
    }
}

impl FromStr for ScopeRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let start = text.strip_suffix('*');
        match start {
            _ if text.trim().is_empty() => Err("a scope's name must not be empty".to_owned()),
            _ if start.unwrap_or(text).contains('*') => {
                Err(format!("`{text}`: a * may stand only at the end, as in \"team-*\""))
            }
            Some(start) if format!("{start}1").parse::<AccountId>().is_ok() => Err(format!(
                "`{text}`: a * never opens a chat; name each one, as in \"telegram:123\""
            )),
            Some(start) => Ok(Self::Prefix(start.to_owned())),
            None => Ok(text.parse().map_or_else(|_| Self::Name(text.to_owned()), Self::Chat)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chat_is_opened_only_by_its_id_however_that_is_spelled() {
        for (rule, group_id, is_named) in [
            ("*", "notes", true),
            ("*", "telegram:1", false),
            ("*", " Discord : +01", false),
            ("tele*", "telephone", true),
            ("tele*", "telegram:-5", false),
            ("team-*", "Team-a", false),
            ("notes", "notes ", false),
            ("Telegram: 1", "telegram:01", true),
            ("telegram:1", "discord:1", false),
        ] {
            let grant = Grant { scopes: vec![rule.parse().unwrap()], read_only: false };
            assert_eq!(grant.names(group_id), is_named, "{rule} {group_id}");
        }
    }
}
