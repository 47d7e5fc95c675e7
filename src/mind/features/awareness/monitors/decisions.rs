//! A decision that has made no progress. The threshold is the days since it last came up.

use super::*;

pub struct Decisions;

impl Monitor for Decisions {
    fn charter(&self) -> Charter {
        Charter { threshold: 30.0, ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let stalled = scene.stalled(MatterKind::Decision)?;
        Ok(stalled.iter().map(|it| it.finding(Pattern::StalledDecision, 0.6)).collect())
    }
}
