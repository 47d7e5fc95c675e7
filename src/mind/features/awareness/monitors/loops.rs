//! Threads that were left open, and talk that circles. The threshold is the days of silence.

use chrono::Duration;

use super::*;
use crate::memory::Matter;

/// It has come up on this many of the last fourteen days, and is still open.
const CIRCLING_DAYS: usize = 4;

pub struct Loops;

impl Monitor for Loops {
    fn charter(&self) -> Charter {
        Charter { threshold: 7.0, rest: Duration::days(3), ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let days_raised =
            |matter: &Matter| scene.marks(matter.mentions.clone()).in_days(0..14).days().len();
        let open = scene.ripe(|matter, last| {
            let is_thread = matches!(matter.kind, MatterKind::Thread | MatterKind::Plan);
            let circles = days_raised(matter) >= CIRCLING_DAYS;
            let ripens = if circles { last } else { last + scene.threshold_days() };
            (is_thread && matter.due.is_none()).then_some(ripens)
        })?;
        let priorities: Vec<_> =
            scene.signals(&[SignalKind::Priority])?.map(|it| scene.terms(&it.about)).collect();
        let findings = open.iter().map(|it| {
            let age = (it.idle_days as f64 / 30.0).min(1.0);
            let recurrence = (it.matter.mentions.len() as f64 / 5.0).min(1.0);
            let subject = scene.terms(&it.matter.text);
            let matters = f64::from(priorities.iter().any(|priority| priority.overlaps(&subject)));
            let strength = 0.5 + 0.1 * age + 0.15 * recurrence + 0.15 * matters;
            match days_raised(it.matter) {
                days @ CIRCLING_DAYS.. => Finding {
                    is_absence: false,
                    ..it.finding(Pattern::Circling, strength).counting(days)
                },
                _ => it.finding(Pattern::LeftOpen, strength),
            }
        });
        Ok(findings.collect())
    }
}
