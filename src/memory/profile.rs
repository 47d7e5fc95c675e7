//! Which of a DM's facts make up its person's profile.

use serde::{Deserialize, Serialize};

use super::{RecordId, Scope};
use crate::store::record;

/// It holds no words, so what is removed leaves the profile at once. Any change to the facts
/// removes it, and it is worked out again when it is next needed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProfileIndex {
    pub scope: Scope,
    /// Each fact's subject and id, the most important first.
    pub facts: Vec<(RecordId, RecordId)>,
}

record!(ProfileIndex as "profile", key: Scope = |it| it.scope, about: |it| it.scope.owner());
