//! Text as the terms that are searched: stems of words, and Chinese as characters and bigrams.
//!
//! It goes by Unicode's word boundaries and not by tokens, which suit only the listed languages.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

use super::SearchWords;

/// In the order of the text, repeats included.
#[derive(Debug, Default)]
pub struct Terms(pub Vec<String>);

impl Terms {
    pub fn of(words: &SearchWords, text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let text = SearchWords::fold(text);
        let mut terms = Vec::new();
        for run in text.split(|c| !is_unspaced(c)).filter(|run| !run.is_empty()) {
            let characters: Vec<_> = run.chars().collect();
            let grams = characters.windows(1).chain(characters.windows(2)).map(String::from_iter);
            terms.extend(grams.filter(|gram| !words.is_stop_word(gram)));
        }
        for word in text.split(is_unspaced).flat_map(str::unicode_words) {
            if !words.is_stop_word(word) {
                terms.push(stemmer.stem(words.base_form(word)).into_owned());
            }
        }
        Self(terms)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|term| other.0.contains(term))
    }

    /// Whether it holds every one of the other's, and the other has some.
    pub fn covers(&self, other: &Self) -> bool {
        !other.0.is_empty() && other.0.iter().all(|term| self.0.contains(term))
    }
}

/// Han and kana, which are written without gaps between words.
fn is_unspaced(c: char) -> bool {
    crate::chat::is_han(c) || matches!(c, '\u{3040}'..='\u{30ff}')
}
