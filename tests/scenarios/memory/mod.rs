//! Memory, with a helper model that notes whatever a script says of each line.

mod extraction;
mod forgetting;
mod known;
mod profile;
mod removal;
mod scopes;
mod time;
mod topics;

use serde_json::{Value, json};

use super::story::*;
use betimes::{
    memory::{EpisodeId, Fact, NewEpisode, Provenance, Scope, Speaker, search::Query},
    mind::admin::{Bring, Outcome},
};

const ANA_DM: Scope = dm(ANA);

/// If a line holds these words, this item goes into this list, or becomes this field.
type Script = Vec<(&'static str, &'static str, Value)>;

fn fact(words: &'static str, relation: &str, object: &str) -> (&'static str, &'static str, Value) {
    let sentence = format!("{relation} {object}");
    (
        words,
        "facts",
        json!({"subject": "I", "relation": relation, "object": object, "sentence": sentence}),
    )
}

fn homes() -> Script {
    vec![fact("in Berlin", "lives_in", "Berlin"), fact("to Lisbon", "lives_in", "Lisbon")]
}

fn remembering(toml: &str, script: Script) -> Story {
    let mut story = Story::new(&format!("{MODEL}memory.extract = true\n{toml}"));
    story.model = Box::new(move |request| {
        let Task::Extraction { .. } = request.prompt.task else {
            return Some(Ok("I see.".to_owned()));
        };
        let mut answer =
            json!({"facts": [], "entities": [], "loops": [], "busy": [], "signals": []});
        for (number, line) in
            request.prompt.turns[0].text.lines().filter_map(|it| it.split_once(". ["))
        {
            for (_, list, item) in script.iter().filter(|(words, ..)| line.contains(words)) {
                let mut item = item.clone();
                match answer[list].as_array_mut() {
                    Some(list) => {
                        item["line"] = number.parse::<u32>().unwrap().into();
                        list.push(item);
                    }
                    None => answer[list] = item,
                }
            }
        }
        Some(Ok(answer.to_string()))
    });
    story
}

impl Story {
    /// Ana says it, and the lull follows.
    fn tell(&mut self, text: &str) -> &mut Self {
        self.say(ANA, text);
        self.pass("11m")
    }

    fn bring(&mut self, group_id: &str, at: Time, text: &str) -> (Scope, Outcome) {
        let (identity, speaker) = (format!("{at} {text}"), Speaker::Person("Ana".to_owned()));
        let (at, text, provenance) = (Some(at), text.to_owned(), Provenance::default());
        let episodes = vec![NewEpisode { identity, speaker, at, text, provenance }];
        let brought =
            self.take_in(Bring { group_id: group_id.to_owned(), episodes, extract: true });
        self.pass("11m");
        (brought.scope, brought.outcomes[0])
    }

    /// Each fact's sentence, and the days on which it began and ended.
    fn facts(&self, scope: Scope) -> Vec<(String, Option<i64>, Option<i64>)> {
        let mut facts = self.store().all::<Fact>(scope).unwrap();
        facts.sort_by_key(|fact| fact.valid_at);
        let number = |at: Time| (at - day(0, "00:00")).num_days();
        facts
            .into_iter()
            .map(|it| (it.sentence, it.valid_at.map(number), it.invalid_at.map(number)))
            .collect()
    }

    /// The sentences of the facts found, then the texts of the episodes.
    fn finds(
        &mut self,
        scope: Scope,
        query: &str,
        as_of: Option<Time>,
    ) -> (Vec<String>, Vec<String>) {
        let found = self.search(Query { as_of, ..Query::new(scope, query.to_owned(), 10) });
        let facts = found.facts.into_iter().map(|(fact, _)| fact.sentence);
        (facts.collect(), found.episodes.into_iter().map(|(episode, _)| episode.text).collect())
    }

    /// Pushes what was said before out of the prompt's history.
    fn start_afresh(&mut self) -> &mut Self {
        self.say(ANA, "/new");
        self
    }
}

fn held(sentence: &str, from: i64, to: Option<i64>) -> (String, Option<i64>, Option<i64>) {
    (sentence.to_owned(), Some(from), to)
}

fn added(outcome: Outcome) -> EpisodeId {
    let Outcome::Added(id) = outcome else { panic!("{outcome:?}") };
    id
}
