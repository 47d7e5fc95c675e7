//! An operator's rule: a count of matching messages over a window, a threshold and a phrase.

use super::*;
use crate::config::Rule;

/// The latest in the window. Up to here a rule's count is exact.
const EPISODES_READ: usize = 5000;

pub struct OwnRule<'a> {
    /// Among the rules, by which its words are known.
    pub place: usize,
    pub rule: &'a Rule,
}

impl Monitor for OwnRule<'_> {
    fn charter(&self) -> Charter {
        let (&Rule { mode, window, period, threshold, .. }, usual) = (self.rule, Charter::HOURLY);
        let (period, threshold) = (period.unwrap_or(usual.period), threshold.into());
        // Resting for the window, it never counts one message towards two remarks.
        Charter { mode, period, threshold, lasts: window.min(usual.lasts), rest: window, ..usual }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let kind = self.rule.signal;
        let extracted = scene.signals(kind.as_slice())?.map(|it| it.episode).collect::<Vec<_>>();

        let matches = |said: &&Said| {
            scene.counts(said)
                && (!self.rule.has_words()
                    || said.analysis.means(&scene.config.awareness_words.rules, self.place))
                && kind.is_none_or(|kind| extracted.contains(&said.id()) || said.reads_as(kind))
        };
        let window = scene.last(EPISODES_READ, self.rule.window)?;
        let matching = scene.marks(window.iter().filter(matches).map(Said::id));
        let count = matching.count();
        let finding = Finding::new(Pattern::Rule, 0.6, matching.ids).counting(count);
        let holds = count as f64 >= scene.threshold;
        Ok(Vec::from_iter(holds.then(|| finding.about(&self.rule.phrase(count)))))
    }
}
