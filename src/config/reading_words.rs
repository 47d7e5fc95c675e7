//! What the reading is told, and the words that its answer is checked by: `reading.toml`.

use std::{collections::BTreeMap, path::Path};

use serde::Deserialize;

use super::{ConfigError, word_files::WordFile};
use crate::chat::{Prompt, Role, Task, Turn};
use crate::{
    chat::{Label, Language},
    language::{Dictionary, Tokenizer},
};

/// What the model may call a message. The instructions explain each.
#[apply(Label!)]
pub enum Tag {
    Remind,
    ChangeReminder,
    SnoozeReminder,
    CancelReminder,
    ListReminders,
    Plan,
    MovePlan,
    CancelPlan,
    Away,
    Back,
    StopWriting,
    PauseWriting,
    QuietHours,
    WriteFirst,
    Timezone,
    Language,
    CallMe,
    Forget,
    DropSubject,
    Correct,
    Undo,
    Crisis,
    Danger,
    Heavy,
    AiQuestion,
    Farewell,
    Yes,
    No,
    WhatIf,
    Other,
}

impl Tag {
    pub fn is_about_an_item(self) -> bool {
        use Tag::*;
        matches!(
            self,
            ChangeReminder | SnoozeReminder | CancelReminder | MovePlan | CancelPlan | Correct
        )
    }
}

/// A time word, and what it is in English.
pub struct Gloss {
    pub language: Language,
    pub word: String,
    pub english: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Listed {
    For(Tag),
    Against(Tag),
    Other(Hint),
}

/// The file explains each, under `[signs]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    Unreal,
    Today,
    Past,
    All,
    TheLast,
    AMessage,
    NewReminder,
    Objection,
    Exception,
    Laughter,
    Figure,
    Refusal,
    Leave,
    Addressed,
    Repeat,
    Minutes,
    Hours,
    Morning,
    Evening,
}

/// A list is of phrases, parted by commas or lines. Only the English file has the instructions.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    instructions: String,
    examples: Vec<[String; 2]>,
    needs: BTreeMap<Tag, String>,
    against: BTreeMap<Tag, String>,
    enough: BTreeMap<Tag, String>,
    signs: BTreeMap<Hint, String>,
    glossary: BTreeMap<String, String>,
    literal: BTreeMap<String, String>,
}

pub struct ReadingWords {
    instructions: String,
    examples: Vec<[String; 2]>,
    /// The tags that need a sign.
    guarded: Vec<Tag>,
    signs: Dictionary<Listed>,
    /// Each with the phrase as it is listed.
    plain: Dictionary<(Tag, String)>,
    glossaries: BTreeMap<Language, Dictionary<Gloss>>,
    literals: BTreeMap<Language, Dictionary<String>>,
}

fn phrases(list: &str) -> impl Iterator<Item = String> {
    list.split([',', '\n']).map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned)
}

fn dictionary<T>(
    tokenizer: &Tokenizer,
    entries: impl Iterator<Item = (String, T)>,
) -> Dictionary<T> {
    let (words, meanings): (Vec<_>, Vec<_>) = entries.unzip();
    Dictionary::new(tokenizer, words.iter().zip(meanings))
}

impl ReadingWords {
    pub fn load(words_dir: Option<&Path>, tokenizer: &Tokenizer) -> Result<Self, ConfigError> {
        let files = WordFile::open("reading.toml", words_dir).read_all::<File>()?;
        let mut files = BTreeMap::from_iter(files);
        let glossary = |(&language, file): (&Language, &File)| {
            let entries = file.glossary.iter().flat_map(|(english, list)| {
                phrases(list).map(move |word| {
                    (word.clone(), Gloss { language, word, english: english.clone() })
                })
            });
            (!file.glossary.is_empty()).then(|| (language, dictionary(tokenizer, entries)))
        };
        let glossaries = files.iter().filter_map(glossary).collect();
        let literal = |(&language, file): (&Language, &File)| {
            let entries = (file.glossary.iter().chain(&file.literal))
                .flat_map(|(english, list)| phrases(list).map(|word| (word, english.clone())));
            (!file.literal.is_empty()).then(|| (language, dictionary(tokenizer, entries)))
        };
        let literals = files.iter().filter_map(literal).collect();
        let lists = files.values().flat_map(|File { needs, against, signs, .. }| {
            (needs.iter().map(|(&tag, list)| (Listed::For(tag), list)))
                .chain(against.iter().map(|(&tag, list)| (Listed::Against(tag), list)))
                .chain(signs.iter().map(|(&kind, list)| (Listed::Other(kind), list)))
        });
        let signs = dictionary(
            tokenizer,
            lists.flat_map(|(sign, list)| phrases(list).map(move |it| (it, sign))),
        );
        let plain = files.values().flat_map(|file| &file.enough);
        let plain =
            plain.flat_map(|(&tag, list)| phrases(list).map(move |it| (it.clone(), (tag, it))));
        let plain = dictionary(tokenizer, plain);
        let File { instructions, examples, needs, .. } =
            files.remove(&Language::ENGLISH).unwrap_or_default();
        Ok(Self {
            instructions,
            examples,
            guarded: needs.into_keys().collect(),
            signs,
            plain,
            glossaries,
            literals,
        })
    }

    pub fn instructions(&self) -> &str {
        self.instructions.trim()
    }

    /// All of it but the case is the same for everyone.
    pub fn prompt(&self, case: String, schema: Option<serde_json::Value>) -> Prompt {
        let turn = |role, text: &str| Turn { role, text: text.trim().to_owned() };
        let example =
            |[case, answer]: &[String; 2]| [turn(Role::User, case), turn(Role::Assistant, answer)];
        let turns =
            self.examples.iter().flat_map(example).chain([Turn { role: Role::User, text: case }]);
        Prompt {
            task: Task::Reading { schema },
            system: self.instructions().to_owned(),
            turns: turns.collect(),
            ..Prompt::default()
        }
    }

    /// Whether the text holds a word that such an act is said with, if it needs one.
    pub fn speaks_for(&self, tag: Tag, text: &str) -> bool {
        !self.guarded.contains(&tag)
            || self.shows(text, Listed::For(tag))
            || self.plain.holds(text, |it| it.0 == tag)
    }

    /// The acts that the text names in so many words, each with those words.
    pub fn plainly_said(&self, text: &str) -> Vec<(Tag, &str)> {
        self.plain.meanings(text).into_iter().map(|(tag, sign)| (*tag, sign.as_str())).collect()
    }

    pub fn speaks_against(&self, tag: Tag, text: &str) -> bool {
        self.shows(text, Listed::Against(tag))
    }

    pub fn has(&self, sign: Hint, text: &str) -> bool {
        self.shows(text, Listed::Other(sign))
    }

    fn shows(&self, text: &str, sign: Listed) -> bool {
        self.signs.holds(text, |&it| it == sign)
    }

    /// For each language whose times can be put into English word for word, its phrases.
    pub fn literals(&self) -> impl Iterator<Item = (Language, &Dictionary<String>)> {
        self.literals.iter().map(|(&language, phrases)| (language, phrases))
    }

    pub fn has_glossary(&self, language: Language) -> bool {
        self.glossaries.contains_key(&language)
    }

    pub fn glosses(&self, language: Language, text: &str) -> Vec<&Gloss> {
        self.glossaries.get(&language).map(|it| it.meanings(text)).unwrap_or_default()
    }
}
