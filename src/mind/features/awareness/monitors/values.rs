//! A stated priority that their days leave out. The threshold is the share of days that have it.

use super::*;

const FORTNIGHT: i64 = 14;
/// With fewer days' talk, it cannot tell how they spend them.
const LEAST_DAYS: usize = 7;
const PRIORITIES_READ: usize = 10;

pub struct Values;

impl Monitor for Values {
    fn charter(&self) -> Charter {
        Charter { mode: MonitorMode::Off, threshold: 0.1, ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let wrote = scene.when(FORTNIGHT, |_| true)?.days().len();
        let mut findings = Vec::new();
        for priority in scene.signals(&[SignalKind::Priority])?.take(PRIORITIES_READ) {
            let subject = scene.terms(&priority.about);
            let lived = scene.when(FORTNIGHT, |said| said.terms().overlaps(&subject))?;
            if wrote >= LEAST_DAYS
                && !subject.0.is_empty()
                && scene.day_of(priority.episode) >= FORTNIGHT
                && (lived.days().len() as f64) < scene.threshold * wrote as f64
            {
                let finding = Finding::new(Pattern::Neglected, 0.55, [priority.episode]);
                findings.push(finding.missing(&priority.about));
            }
        }
        Ok(findings)
    }
}
