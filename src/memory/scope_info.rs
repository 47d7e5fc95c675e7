//! What is kept about a scope as a whole.

use serde::{Deserialize, Serialize};

use super::EpisodeId;
use crate::{
    chat::{PersonId, Scope},
    store::Record,
};

/// There is one for each scope that has held an episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeInfo {
    pub scope: Scope,
    /// The `group_id` by which the API knows it.
    pub name: String,
    /// No episode before this one lacks its embedding. `None` if none does.
    pub unembedded_from: Option<EpisodeId>,
}

impl Record for ScopeInfo {
    const KIND: &'static str = "shelf";
    type Key = Scope;

    fn key(&self) -> Scope {
        self.scope
    }

    fn about(&self) -> Option<PersonId> {
        self.scope.owner()
    }
}
