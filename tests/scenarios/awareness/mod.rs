//! Weeks of talk, what the monitors make of them, and what is then said.

mod drift;
mod matters;
mod moments;
mod patterns;
mod raising;
mod upkeep;

use std::ops::Range;

use serde_json::{Value, json};

use super::story::*;
use betimes::{
    memory::{Episode, Scope},
    mind::{awareness, views::Listed},
};

const ANAS: Scope = dm(ANA);
const SMALL_TALK: &str = "the weather is mild here";
const STRAIN: &str = "I'm so stressed about the audit";
const HOLDING_UP: &str = "Ask gently how they are holding up";

/// Words of a line, the list of the extraction's answer that they go into, and the item.
type Note = (&'static str, &'static str, Value);

/// With a model that takes these notes, and answers everything else with "I see."
fn taking_notes(toml: &str, notes: Vec<Note>) -> Story {
    let mut story = Story::new(&format!("{MODEL}memory.extract = true\n{toml}"));
    story.model = Box::new(move |request| {
        if !matches!(request.prompt.task, Task::Extraction { .. }) {
            let asked = &request.prompt.turns.last().unwrap().text;
            let reply = if asked.ends_with("a recipe?") {
                "I will look up a ramen recipe."
            } else {
                "I see."
            };
            return Some(Ok(reply.to_owned()));
        }
        let mut answer = json!({"loops": [], "signals": [], "entities": []});
        for (number, line) in
            request.prompt.turns[0].text.lines().filter_map(|it| it.split_once(". ["))
        {
            for (_, list, item) in notes.iter().filter(|(words, ..)| line.contains(words)) {
                let mut item = item.clone();
                item["line"] = number.into();
                answer[list].as_array_mut().unwrap().push(item);
            }
        }
        Some(Ok(answer.to_string()))
    });
    story
}

impl Story {
    /// At noon on each of these days Ana makes small talk, and then says her `lines`.
    fn days(&mut self, days: Range<i64>, lines: &[&str]) -> &mut Self {
        for number in days {
            self.at(day(number, "12:00")).say(ANA, SMALL_TALK);
            for line in lines {
                self.pass("1m").say(ANA, line);
            }
        }
        self
    }

    /// Two plain weeks, and then strain on three days running, which has been noticed.
    fn under_strain(&mut self) -> &mut Self {
        self.days(0..14, &[]).days(14..17, &[STRAIN]).pass("1h")
    }

    /// For each insight that the monitor has found, what its evidence says.
    fn found(&self, wanted: &str) -> Vec<Vec<String>> {
        let text = |evidence: &str| {
            let id = evidence.strip_prefix("episode:").unwrap().parse().unwrap();
            let episode = self.store().get::<Episode>((ANAS, betimes::memory::EpisodeId(id)));
            episode.unwrap().unwrap().text
        };
        let found = self.journal.iter().filter_map(|entry| match &entry.happening {
            Happening::Insight { monitor, evidence, .. } if monitor == wanted => {
                Some(evidence.iter().map(|it| text(&it.to_string())).collect())
            }
            _ => None,
        });
        found.collect()
    }

    fn raised(&self) -> Vec<(Time, &str)> {
        let raised = self.journal.iter().filter_map(|entry| match &entry.happening {
            Happening::InsightRaised { monitor, .. } => Some((entry.at, monitor.as_str())),
            _ => None,
        });
        raised.collect()
    }

    /// How many prompts held these words.
    fn told(&self, words: &str) -> usize {
        self.requests.iter().filter(|request| text_of(request).contains(words)).count()
    }

    fn insights(&self, toml: &str, scope: Scope) -> Vec<Listed> {
        let overview = awareness::Overview::of(
            self.store(),
            &config(toml),
            Language::default(),
            scope,
            self.now(),
        );
        overview.unwrap().insights
    }

    /// The monitor found one thing, on this evidence, and one prompt held the `instruction`.
    #[track_caller]
    fn assert_raised(&self, monitor: &str, evidence: &[&str], instruction: &str) {
        assert_eq!(self.found(monitor), [evidence]);
        assert_eq!(self.told(instruction), 1, "{:?}", self.raised());
    }

    #[track_caller]
    fn assert_silent(&self, monitor: &str) {
        assert_eq!(self.found(monitor), Vec::<Vec<String>>::new());
    }
}
