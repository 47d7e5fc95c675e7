//! What helped before, when they are low again. The threshold is the days since it helped.

use chrono::Duration;

use super::*;

pub struct Recovery;

impl Monitor for Recovery {
    fn charter(&self) -> Charter {
        Charter { threshold: 3.0, caring: true, ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let low = scene.observed(&[SignalKind::Low], 1)?;
        let Some(&now_low) = low.ids.first() else { return Ok(Vec::new()) };
        let hard = [SignalKind::Low, SignalKind::Stressed, SignalKind::Tired];
        let hard = scene.observed(&hard, i64::MAX)?.ids;
        // A remedy is what helped when things were hard, not whatever was once of use.
        let remedy =
            scene.observed(&[SignalKind::Helped], i64::MAX)?.ids.into_iter().find(|helped| {
                now_low.time() - helped.time() >= scene.threshold_days()
                    && hard
                        .iter()
                        .any(|it| it <= helped && helped.time() - it.time() < Duration::weeks(1))
            });
        let finding = remedy.map(|helped| Finding {
            identity: Some(helped.to_string()),
            ..Finding::new(Pattern::Remedy, 0.85, [helped, now_low])
        });
        Ok(Vec::from_iter(finding))
    }
}
