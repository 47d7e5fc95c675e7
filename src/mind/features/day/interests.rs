//! What the persona likes doing: as listed, or else as read from its description.

use crate::{
    chat::Task,
    config::Persona,
    mind::{kernel::Interests, shared::prelude::*},
};

const MOST: usize = 6;
const MOST_WORDS: usize = 4;
const DESCRIPTION_CHARACTERS: usize = 3000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// With a hash of the description.
    Interests(u64),
}

/// Has a new description read: by the word lists at once, and by the helper model once.
pub fn on_settings(cx: &mut Ctx) -> Result<()> {
    let description = cx.config.description();
    let hash = description.as_ref().map(|text| cx.global.hash(text));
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
    let prompt =
        Prompt::single(Task::Helper, system, excerpt(&description, DESCRIPTION_CHARACTERS));
    calls::ask(cx, Asker::Nobody, CallPurpose::Interests, Reading::Interests(hash), prompt)
        .map(drop)
}

/// An answer that lists nothing leaves the local reading, and is not asked for again.
pub fn on_answer(cx: &mut Ctx, job: Reading, answer: Answer) -> Result<()> {
    let (Reading::Interests(description), Ok(answer)) = (job, answer) else { return Ok(()) };
    if cx.config.description().map(|text| cx.global.hash(&text)) != Some(description) {
        return Ok(());
    }
    let listed = listed(&answer);
    if !listed.is_empty() {
        cx.day.interests.read = listed;
    }
    cx.day.interests.by_model = Some(description);
    cx.day.changed = true;
    Ok(())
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
