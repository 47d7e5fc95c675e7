//! A conversation in a sentence, for when it has scrolled out of the history.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{EpisodeId, Scope};
use crate::store::record;

/// It goes with any of its episodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub scope: Scope,
    pub first: EpisodeId,
    pub last: EpisodeId,
    pub text: String,
}

impl Summary {
    /// So the summary of an episode lies no further than this behind it.
    pub const LONGEST_SPAN: Duration = Duration::days(1);
}

record!(Summary as "summary", key: (Scope, EpisodeId) = |it| (it.scope, it.last), about: |it| it.scope.owner());
