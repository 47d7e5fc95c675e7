//! How long things take them, against how long they expect. The threshold is the usual ratio.

use chrono::Duration;

use super::*;

const LEAST_OUTCOMES: usize = 3;
const OUTCOMES_READ: usize = 20;

pub struct Estimates;

impl Monitor for Estimates {
    fn charter(&self) -> Charter {
        Charter {
            mode: MonitorMode::Off,
            threshold: 1.5,
            lasts: Duration::hours(6),
            ..Charter::HOURLY
        }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let estimates = scene.signals(&[SignalKind::Estimate])?;
        let mut open: Vec<_> = estimates.map(|it| (it, scene.terms(&it.about))).collect();
        let mut outcomes = Vec::new();
        for took in scene.signals(&[SignalKind::Took])?.take(OUTCOMES_READ) {
            let task = scene.terms(&took.about);
            let earlier =
                open.iter().position(|(it, about)| it.at <= took.at && about.overlaps(&task));
            let Some((estimate, _)) = earlier.map(|place| open.remove(place)) else { continue };
            let minutes = took.minutes.zip(estimate.minutes);
            outcomes.extend(minutes.map(|(a, b)| (took.episode, f64::from(a) / f64::from(b))));
        }
        let ratio = median(outcomes.iter().map(|(_, ratio)| *ratio)).filter(|ratio| {
            outcomes.len() >= LEAST_OUTCOMES && ratio.max(ratio.recip()) >= scene.threshold
        });
        let fresh = open.first().map(|(it, _)| it).filter(|it| scene.day_of(it.episode) == 0);
        let finding = fresh.zip(ratio).map(|(fresh, ratio)| {
            let evidence = [fresh.episode].into_iter().chain(outcomes.iter().map(|it| it.0));
            let minutes = (f64::from(fresh.minutes.unwrap_or(0)) * ratio).round() as u32;
            Finding::new(Pattern::BetterEstimate, 0.55, evidence)
                .about(&fresh.about)
                .counting(minutes)
        });
        Ok(Vec::from_iter(finding))
    }
}
