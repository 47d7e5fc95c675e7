//! What the companion must never say, whatever the model makes of its instructions.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::{Match, Regex};
use serde::Deserialize;
use unicode_segmentation::UnicodeSegmentation;

use crate::language::{Dictionary, Tokenizer};

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[0-9]+([.,][0-9]+)*").expect("the pattern is fixed"));

/// An entry of `guards.toml`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Guilt,
    ClaimsHuman,
    AsksIfHuman,
    AdmitsAi,
    PromisesReminder,
    SignOffs,
    Currencies,
}

pub struct Guards {
    phrases: Dictionary<List>,
    currencies: Vec<String>,
}

impl Guards {
    pub fn new(tokenizer: &Tokenizer, files: &[BTreeMap<List, Vec<String>>]) -> Self {
        let entries =
            || files.iter().flatten().flat_map(|(&list, all)| all.iter().map(move |it| (it, list)));
        let currencies =
            entries().filter(|it| it.1 == List::Currencies).map(|it| it.0.to_lowercase());
        Self { phrases: Dictionary::new(tokenizer, entries()), currencies: currencies.collect() }
    }

    pub fn plays_on_guilt(&self, text: &str) -> bool {
        self.holds(text, List::Guilt)
    }

    pub fn claims_human(&self, text: &str) -> bool {
        self.holds(text, List::ClaimsHuman)
    }

    pub fn asks_if_human(&self, text: &str) -> bool {
        self.holds(text, List::AsksIfHuman)
    }

    pub fn admits_ai(&self, text: &str) -> bool {
        self.holds(text, List::AdmitsAi)
    }

    pub fn promises_reminder(&self, text: &str) -> bool {
        self.holds(text, List::PromisesReminder)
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

    fn holds(&self, text: &str, list: List) -> bool {
        self.phrases.holds(text, |&it| it == list)
    }
}
