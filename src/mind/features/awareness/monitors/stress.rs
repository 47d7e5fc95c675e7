//! Load and strain, rising above the person's own baseline. The threshold is a z-score.

use chrono::Duration;

use super::*;

const LATELY: i64 = 3;
const LEAST_SIGNS: usize = 3;

pub struct Stress;

impl Monitor for Stress {
    fn charter(&self) -> Charter {
        Charter { threshold: 3.0, lasts: Duration::days(2), caring: true, ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let strain = [SignalKind::Stressed, SignalKind::Tired];
        let lately = scene.observed(&strain, LATELY)?;
        // One bad evening is not a trend.
        if lately.count() < LEAST_SIGNS || lately.days().len() < 2 {
            return Ok(Vec::new());
        }
        let rise =
            scene.observed(&strain, WINDOW_DAYS)?.rise(LATELY, &scene.when(WINDOW_DAYS, |_| true)?);
        let finding = rise.filter(|&z| z >= scene.threshold).map(|z| {
            Finding::new(Pattern::Strain, 0.7 + z / 50.0, lately.ids.clone())
                .counting(lately.count())
        });
        Ok(Vec::from_iter(finding))
    }
}
