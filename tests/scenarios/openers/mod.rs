//! Openers as their reader would judge them.

mod balance;
mod occasions;
mod truth;
mod writer;

use betimes::mind::journal::Source;

use super::story::*;

/// The rules read facts, and there is no model.
const RULES: &str = "memory.extract = true\n";

impl Story {
    /// Each opener's time, kind and words.
    fn topics(&self) -> Vec<(Time, Source, String)> {
        let opener = |entry: &Entry| match &entry.happening {
            Happening::Sent { text, topic: Some(topic), .. } => {
                Some((entry.at, topic.source, text.clone()))
            }
            _ => None,
        };
        self.journal.iter().filter_map(opener).collect()
    }

    fn raised_as(&self, source: Source) -> Vec<(Time, String)> {
        self.topics()
            .into_iter()
            .filter(|it| it.1 == source)
            .map(|(at, _, text)| (at, text))
            .collect()
    }

    /// Ana says this each evening.
    fn each_evening(&mut self, days: std::ops::Range<i64>, text: &str) -> &mut Self {
        days.for_each(|number| drop(self.at(day(number, "19:00")).say(ANA, text)));
        self
    }
}
