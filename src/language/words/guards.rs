//! What the companion must never say, whatever the model makes of its instructions.

use std::{
    collections::{BTreeMap, btree_map::IntoKeys},
    sync::LazyLock,
};

use regex::{Match, Regex};
use serde::Deserialize;
use unicode_segmentation::UnicodeSegmentation;

use crate::language::{
    BadValue, Cue, Dictionary, Notation, Rule, Rules, Tokenizer,
    matcher::{Phrases, Step, pattern_words},
};

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[0-9]+([.,][0-9]+)*").expect("the pattern is fixed"));

/// Something that a sentence says the companion has done, or will do.
#[apply(crate::chat::Label!)]
pub enum Claim {
    /// It has set one, or will remind or ping.
    Reminder,
    /// It has moved, cancelled, snoozed or deleted a reminder.
    Change,
    /// It has changed the zone, the language or quiet hours, or will stop or start writing first.
    Setting,
    /// It has forgotten or erased something, or will never bring it up.
    Forgetting,
}

/// What a pattern of `guards.toml` finds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Saying {
    Human,
    Ai,
    Meeting,
    Claim(Claim),
}

/// A list of plain phrases.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Guilt,
    SignOffs,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuardFile {
    guilt: Vec<String>,
    sign_offs: Vec<String>,
    currencies: Vec<String>,
    asks_if_human: Vec<String>,
    claims_human: Vec<String>,
    offers_to_meet: Vec<String>,
    admits_ai: Vec<String>,
    promises_reminder: Vec<String>,
    claims_change: Vec<String>,
    claims_setting: Vec<String>,
    claims_forgetting: Vec<String>,
    unless: Exceptions,
    classes: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Exceptions {
    human: Vec<String>,
    ai: Vec<String>,
    meeting: Vec<String>,
    claim: Vec<String>,
}

impl GuardFile {
    /// The questions that it adds to those of `cues.toml`.
    pub fn questions(&self, tokenizer: &Tokenizer) -> Result<Rule<Cue>, BadValue> {
        let notation = Notation::new(tokenizer, self.classes.clone())?;
        Ok(Rule::of(Cue::AiQuestion, notation.phrases("asks_if_human", &self.asks_if_human)?))
    }

    /// Adds its rules, for [`Guards::new`].
    pub fn compile(
        &self,
        tokenizer: &Tokenizer,
        rules: &mut Vec<Rule<Saying>>,
    ) -> Result<(), BadValue> {
        let notation = Notation::new(tokenizer, self.classes.clone())?;
        // Compiled once, and shared by the rules that they excuse.
        let shared = |key, entries| notation.phrases(key, entries).map(Step::one_of);
        let human = shared("unless.human", &self.unless.human)?;
        let ai = shared("unless.ai", &self.unless.ai)?;
        let meeting = shared("unless.meeting", &self.unless.meeting)?;
        let claim = shared("unless.claim", &self.unless.claim)?;
        for (saying, key, entries, unless) in [
            (Saying::Human, "claims_human", &self.claims_human, &human),
            (Saying::Ai, "admits_ai", &self.admits_ai, &ai),
            (Saying::Meeting, "offers_to_meet", &self.offers_to_meet, &meeting),
            (Saying::Claim(Claim::Reminder), "promises_reminder", &self.promises_reminder, &claim),
            (Saying::Claim(Claim::Change), "claims_change", &self.claims_change, &claim),
            (Saying::Claim(Claim::Setting), "claims_setting", &self.claims_setting, &claim),
            (
                Saying::Claim(Claim::Forgetting),
                "claims_forgetting",
                &self.claims_forgetting,
                &claim,
            ),
        ] {
            let unless = Phrases::any_of([vec![unless.clone()]]);
            rules.push(Rule { unless, ..Rule::of(saying, notation.phrases(key, entries)?) });
        }
        Ok(())
    }

    fn plain_phrases(&self) -> impl Iterator<Item = (&String, List)> {
        let guilt = self.guilt.iter().map(|it| (it, List::Guilt));
        guilt.chain(self.sign_offs.iter().map(|it| (it, List::SignOffs)))
    }
}

pub struct Guards {
    tokenizer: Tokenizer,
    phrases: Dictionary<List>,
    rules: Rules<Saying>,
    currencies: Vec<String>,
}

impl Guards {
    pub fn new(tokenizer: &Tokenizer, files: &[GuardFile], rules: Vec<Rule<Saying>>) -> Self {
        let currencies = files.iter().flat_map(|it| &it.currencies).map(|it| it.to_lowercase());
        Self {
            tokenizer: tokenizer.clone(),
            phrases: Dictionary::new(tokenizer, files.iter().flat_map(GuardFile::plain_phrases)),
            rules: Rules::new(rules),
            currencies: currencies.collect(),
        }
    }

    pub fn plays_on_guilt(&self, text: &str) -> bool {
        self.holds(text, List::Guilt)
    }

    pub fn claims_human(&self, sentence: &str) -> bool {
        self.sayings(sentence, |it| it == Saying::Human).next().is_some()
    }

    pub fn offers_to_meet(&self, sentence: &str) -> bool {
        self.sayings(sentence, |it| it == Saying::Meeting).next().is_some()
    }

    pub fn admits_ai(&self, text: &str) -> bool {
        self.sayings(text, |it| it == Saying::Ai).next().is_some()
    }

    /// An offer, a question or a denial is none. Of several it gives the last in [`Claim`],
    /// since "moved it, I'll remind you at 5" tells of a change and of no new reminder.
    pub fn claim(&self, sentence: &str) -> Option<Claim> {
        match self.sayings(sentence, |it| matches!(it, Saying::Claim(_))).next_back()? {
            Saying::Claim(claim) => Some(claim),
            Saying::Human | Saying::Ai | Saying::Meeting => None,
        }
    }

    /// Whether `text` names a sum of money whose number is nowhere in `given`.
    pub fn invents_sum(&self, text: &str, given: &str) -> bool {
        let text = text.to_lowercase();
        let value = |number: Match| number.as_str().trim_end_matches(".00").replace(',', "");
        let is_sum = |number: &Match| {
            let (before, after) =
                (text[..number.start()].trim_end(), text[number.end()..].trim_start());
            self.currencies.iter().any(|it| before.ends_with(it) || after.starts_with(it))
        };
        let mut sums = NUMBER.find_iter(&text).filter(is_sum).map(value);
        sums.any(|sum| NUMBER.find_iter(given).all(|number| value(number) != sum))
    }

    /// Without the help-desk formula that it ends on, unless that is all there is.
    pub fn without_sign_off<'a>(&self, text: &'a str) -> &'a str {
        match text.split_sentence_bound_indices().last() {
            Some((start @ 1.., last)) if self.holds(last, List::SignOffs) => {
                text[..start].trim_end()
            }
            _ => text,
        }
    }

    fn sayings(&self, text: &str, wanted: impl Fn(Saying) -> bool) -> IntoKeys<Saying, f32> {
        self.rules.strengths(&pattern_words(&self.tokenizer.cut(text)), wanted).into_keys()
    }

    fn holds(&self, text: &str, list: List) -> bool {
        self.phrases.holds(text, |&it| it == list)
    }
}
