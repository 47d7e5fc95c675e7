//! Many decisions in one day, or being unable to choose. The threshold is the day's decisions.

use chrono::Duration;

use super::*;

/// Being unable to choose weighs as much as two decisions.
const UNDECIDED_WEIGHS: f64 = 2.0;
const UNUSUAL: f64 = 2.0;

pub struct Fatigue;

impl Monitor for Fatigue {
    fn charter(&self) -> Charter {
        Charter { threshold: 5.0, lasts: Duration::hours(6), ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let choices = [SignalKind::Decided, SignalKind::Undecided];
        let (today, stuck) = (scene.observed(&choices, 1)?, scene.observed(&choices[1..], 1)?);
        let (pattern, signs) = if stuck.count() as f64 * UNDECIDED_WEIGHS >= scene.threshold {
            (Pattern::CannotChoose, stuck)
        } else if today.count() as f64 >= scene.threshold {
            (Pattern::ManyDecisions, today)
        } else {
            return Ok(Vec::new());
        };
        let rise =
            scene.observed(&choices, WINDOW_DAYS)?.rise(1, &scene.when(WINDOW_DAYS, |_| true)?);
        let finding = Finding::new(pattern, 0.65, signs.ids.clone()).counting(signs.count());
        Ok(Vec::from_iter(rise.filter(|&z| z >= UNUSUAL).map(|_| finding)))
    }
}
