//! Something that they meant to apply, and have not. The threshold is the days since it came up.

use super::*;

pub struct Lessons;

impl Monitor for Lessons {
    fn charter(&self) -> Charter {
        Charter { threshold: 14.0, ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let unapplied = scene.stalled(MatterKind::Lesson)?;
        Ok(unapplied.iter().map(|it| it.finding(Pattern::UnappliedLesson, 0.5)).collect())
    }
}
