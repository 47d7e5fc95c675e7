//! What a comparison of the two sides has found.

use serde::{Deserialize, Serialize};

use crate::{memory::graphiti::Kind, mind::mirror::Backlog};

const SCOPES_LISTED: usize = 50;

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub episodes: Counts,
    pub entities: Counts,
    pub facts: Counts,
    /// The first ones, each by its name and its `group_id`.
    pub scopes: Vec<(String, String)>,
    pub further_scopes: usize,
    /// Changes that came by the queue meanwhile, which the counts therefore leave out.
    pub applied: usize,
    pub backlog: Backlog,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    /// All that should be there.
    pub stored: usize,
    pub missing: usize,
    pub different: usize,
    /// There, and no longer to be.
    pub stray: usize,
}

impl Report {
    pub fn faults(&self) -> usize {
        let all = [self.episodes, self.entities, self.facts];
        all.iter().map(|it| it.missing + it.different + it.stray).sum()
    }

    pub(super) fn of(&mut self, kind: Kind) -> &mut Counts {
        match kind {
            Kind::Episode => &mut self.episodes,
            Kind::Entity => &mut self.entities,
            Kind::Fact => &mut self.facts,
        }
    }

    pub(super) fn add_scope(&mut self, name: String, group_id: String) {
        match self.scopes.len() < SCOPES_LISTED {
            true => self.scopes.push((name, group_id)),
            false => self.further_scopes += 1,
        }
    }
}
