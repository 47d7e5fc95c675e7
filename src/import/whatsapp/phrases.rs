//! WhatsApp's own wording, from `words/whatsapp.toml`, and the marks that hide among it.

use std::{collections::HashSet, sync::LazyLock};

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../words/whatsapp.toml")).expect("the tests read this file")
});

#[derive(Deserialize)]
pub struct Phrases {
    pub clock: Clock,
    pub notices: Notices,
}

#[derive(Deserialize)]
pub struct Clock {
    pub fillers: List,
    pub am: List,
    pub pm: List,
    pub midday: List,
    pub night: List,
}

#[derive(Deserialize)]
pub struct Notices {
    pub bracketed: List,
    pub attached: List,
    pub media: List,
    pub documents: List,
    pub omitted: List,
    pub whole: List,
    pub encryption: Vec<String>,
    pub marked: Vec<String>,
    pub polls: List,
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct List(HashSet<Folded>);

impl From<Vec<String>> for List {
    fn from(phrases: Vec<String>) -> Self {
        Self(phrases.iter().map(|phrase| Folded::of(phrase)).collect())
    }
}

impl List {
    pub fn has(&self, phrase: &Folded) -> bool {
        self.0.contains(phrase)
    }

    /// Whether `phrase` is one of these and then one of `others`.
    pub fn has_with(&self, others: &Self, phrase: &Folded) -> bool {
        let mut rests = self.0.iter().filter_map(|first| phrase.0.strip_prefix(&first.0));
        rests.any(|rest| others.has(&Folded(rest.to_owned())))
    }
}

/// Without case, dots, spaces and marks, in all of which versions differ.
#[derive(PartialEq, Eq, Hash)]
pub struct Folded(String);

impl Folded {
    pub fn of(text: &str) -> Self {
        let counts = |it: &char| !(it.is_whitespace() || is_mark(*it) || matches!(it, '.' | '。'));
        Self(text.chars().filter(counts).flat_map(char::to_lowercase).nfc().collect())
    }
}

/// It only steers the direction of writing. Joiners are not among these: they are part of a spelling.
pub fn is_mark(character: char) -> bool {
    matches!(character, '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
