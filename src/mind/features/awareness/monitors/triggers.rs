//! A state that shows in what was just said. The threshold is the messages that show it.

use super::*;

/// The first that shows is the one to heed.
const STATES: [(Sign, Pattern); 5] = [
    (Sign::Exhaustion, Pattern::Exhaustion),
    (Sign::Overwhelm, Pattern::Overwhelm),
    (Sign::Frustration, Pattern::Frustration),
    (Sign::Avoidance, Pattern::Avoidance),
    (Sign::Flow, Pattern::Flow),
];

pub struct Triggers;

impl Monitor for Triggers {
    fn charter(&self) -> Charter {
        Charter::IMMEDIATE
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let (sitting, is_theirs) = (scene.sitting()?, |said: &&Said| said.episode.is_theirs());
        let turn = sitting.clone().skip_while(|said| !is_theirs(said)).take_while(is_theirs);
        let finding = STATES.into_iter().find_map(|(sign, pattern)| {
            let shows = |said: &&Said| scene.counts(said) && said.has(sign);
            let _fresh = turn.clone().find(shows)?;
            let showing = scene.marks(sitting.clone().filter(shows).map(Said::id));
            (showing.count() as f64 >= scene.threshold)
                .then(|| Finding::new(pattern, 0.4, showing.ids))
        });
        Ok(Vec::from_iter(finding))
    }
}
