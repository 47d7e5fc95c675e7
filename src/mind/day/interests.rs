//! What the persona likes doing: as listed, or else as read from its description.

use crate::chat::excerpt;
use serde::{Deserialize, Serialize};

use crate::{
    chat::{Prompt, Role, Task, Turn},
    config::{Config, Instruction, Persona, Phrase},
    mind::{
        Ctx, Priority, budget,
        calls::{self, Job},
    },
    store::Result,
};

const MOST: usize = 6;
const MOST_WORDS: usize = 4;
const DESCRIPTION_CHARACTERS: usize = 3000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Interests {
    read: Vec<String>,
    /// A hash of the description that a model has read, if `read` is its answer.
    by_model: Option<u64>,
}

impl Interests {
    pub fn read_locally(config: &Config) -> Self {
        let language = config.settings.persona.language;
        let built_in = || config.phrases.say(language, Phrase::Description, 0);
        let description = config.description().unwrap_or_else(built_in);
        Self { read: config.life_words.interests_in(&description), by_model: None }
    }

    pub fn in_force<'a>(&'a self, persona: &'a Persona) -> &'a [String] {
        if persona.interests.is_empty() { &self.read } else { &persona.interests }
    }
}

/// Has a new description read: by the word lists at once, and by the helper model once.
pub fn review(cx: &mut Ctx) -> Result<()> {
    let description = cx.config.description();
    let hash = description.as_ref().map(|text| cx.world.hash(text));
    if hash.is_some() && hash == cx.day.interests.by_model {
        return Ok(());
    }
    cx.day.interests = Interests::read_locally(cx.config);
    cx.day.changed = true;
    let (Some(description), Some(hash)) = (description, hash) else { return Ok(()) };
    if !cx.settings.persona.interests.is_empty()
        || !cx.has_model()
        || budget::spend(cx, None, Priority::Background)?.is_some()
    {
        return Ok(());
    }
    let system = cx.voice_in(None, None).instruct(Instruction::Interests);
    let turns =
        vec![Turn { role: Role::User, text: excerpt(&description, DESCRIPTION_CHARACTERS) }];
    calls::ask(cx, None, Job::Interests(hash), Prompt { task: Task::Helper, system, turns })
        .map(drop)
}

/// An answer that lists nothing leaves the local reading, and is not asked for again.
pub fn answered(cx: &mut Ctx, description: u64, answer: &str) {
    if cx.config.description().map(|text| cx.world.hash(&text)) != Some(description) {
        return;
    }
    let listed = listed(answer);
    if !listed.is_empty() {
        cx.day.interests.read = listed;
    }
    cx.day.interests.by_model = Some(description);
    cx.day.changed = true;
}

fn listed(answer: &str) -> Vec<String> {
    let list = answer.rsplit([':', '：']).next().unwrap_or(answer);
    let items = list.split([',', '\n', ';', '，', '、']);
    let names = items.map(|item| item.trim_matches(|c: char| !c.is_alphabetic()));
    let names = names.map(|name| name.strip_prefix("and ").unwrap_or(name).to_lowercase());
    let is_name = |name: &String| {
        (2..=Persona::MAX_NAME_CHARS).contains(&name.chars().count())
            && name.split_whitespace().count() <= MOST_WORDS
            && name != "none"
    };
    names.filter(is_name).take(MOST).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_however_the_model_sets_it_out() {
        for answer in [
            "swimming, old radios",
            "Their hobbies are:\n1. Swimming\n2. Old radios.",
            r#"["swimming", "old radios"]"#,
            "swimming, and old radios",
        ] {
            assert_eq!(listed(answer), ["swimming", "old radios"], "{answer}");
        }
        assert!(listed("I cannot tell what this person likes to do.").is_empty());
    }
}
