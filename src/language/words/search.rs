//! The words that search leaves out, those that it adds, and those that tell it of times.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// Of both languages together, since a chat may mix them.
#[derive(Default)]
pub struct SearchWords {
    stop_words: HashSet<String>,
    first_person: HashSet<String>,
    base_forms: HashMap<String, String>,
    asks_when: Vec<Regex>,
    tells_when: Vec<Regex>,
    numbers: HashMap<String, u16>,
    dates: Vec<Regex>,
    relations: BTreeMap<String, String>,
}

/// As much of a date as was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedDate {
    pub year: Option<u16>,
    pub month: Option<u16>,
    pub day: Option<u16>,
}

#[derive(Deserialize)]
pub struct File {
    stop_words: String,
    first_person: String,
    forms: String,
    asks_when: String,
    tells_when: String,
    numbers: Vec<String>,
    dates: Vec<String>,
    relations: BTreeMap<String, String>,
}

impl SearchWords {
    pub fn add(&mut self, file: File) -> Result<(), String> {
        self.stop_words.extend(words(&Self::fold(&file.stop_words)));
        self.first_person.extend(words(&file.first_person));
        for mut forms in Self::fold(&file.forms).split(',').map(words) {
            let base = forms.next().unwrap_or_default();
            self.base_forms.extend(forms.map(|form| (form, base.clone())));
        }
        self.asks_when.push(compile("asks_when", &file.asks_when)?);
        self.tells_when.push(compile("tells_when", &file.tells_when)?);
        for (number, names) in (1..=u16::MAX).zip(&file.numbers) {
            self.numbers.extend(words(names).map(|name| (name, number)));
        }
        let names = file.numbers.iter().flat_map(|names| words(names));
        let any_name = names.map(|name| regex::escape(&name)).collect::<Vec<_>>().join("|");
        for pattern in file.dates {
            self.dates.push(compile("dates", &pattern.replace("{number}", &any_name))?);
        }
        for (relation, words) in file.relations {
            self.relations.entry(relation).or_default().push_str(&format!("{words}\n"));
        }
        Ok(())
    }

    /// In lower case, without accents, and with full-width letters as plain ones.
    pub fn fold(text: &str) -> String {
        if text.is_ascii() {
            return text.to_ascii_lowercase();
        }
        let bare = text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}'));
        bare.nfc().collect::<String>().to_lowercase().replace('’', "'")
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    pub fn is_first_person(&self, name: &str) -> bool {
        self.first_person.contains(&name.to_lowercase())
    }

    /// "Buy" for "bought", which no stemmer knows.
    pub fn base_form<'a>(&'a self, word: &'a str) -> &'a str {
        self.base_forms.get(word).map_or(word, String::as_str)
    }

    pub fn asks_when(&self, text: &str) -> bool {
        self.asks_when.iter().any(|pattern| pattern.is_match(text))
    }

    pub fn tells_when(&self, text: &str) -> bool {
        self.tells_when.iter().any(|pattern| pattern.is_match(text))
    }

    pub fn dates_in(&self, text: &str) -> BTreeSet<NamedDate> {
        let (mut unread, mut dates) = (text.to_lowercase(), BTreeSet::new());
        for pattern in &self.dates {
            let take = |found: &Captures| {
                let [year, month, day] = ["year", "month", "day"].map(|part| {
                    let written = found.name(part)?.as_str();
                    written.parse().ok().or_else(|| self.numbers.get(written).copied())
                });
                dates.insert(NamedDate { year, month, day });
                "\n"
            };
            unread = pattern.replace_all(&unread, take).into_owned();
        }
        dates
    }

    /// The words in which people ask about a relation.
    pub fn for_relation(&self, relation: &str) -> &str {
        self.relations.get(relation).map_or("", String::as_str)
    }
}

fn words(list: &str) -> impl Iterator<Item = String> {
    list.split_whitespace().map(str::to_lowercase)
}

/// `\b` goes by ASCII, so that it also lies between a digit and a Chinese character.
fn compile(key: &str, pattern: &str) -> Result<Regex, String> {
    let built = RegexBuilder::new(pattern).unicode(false).case_insensitive(true).build();
    built.map_err(|error| format!("{key}: {error}"))
}
