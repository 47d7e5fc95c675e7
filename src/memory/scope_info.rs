//! What is kept about a scope as a whole.

use serde::{Deserialize, Serialize};

use super::EpisodeId;
use crate::{chat::Scope, store::record};

/// There is one for each scope that has held an episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeInfo {
    pub scope: Scope,
    /// The `group_id` by which the API knows it.
    pub name: String,
    /// No episode before this one lacks its embedding. `None` if none does.
    pub unembedded_from: Option<EpisodeId>,
}

record!(ScopeInfo as "shelf", key: Scope = |it| it.scope, about: |it| it.scope.owner());
