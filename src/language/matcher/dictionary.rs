//! Phrases that are listed as plain text, punctuation and all.

use std::cmp::Reverse;

use super::{Phrases, Step, Token, Tokenizer, Word, narrow};

pub struct Dictionary<T> {
    tokenizer: Tokenizer,
    phrases: Phrases<T>,
}

impl<T> Dictionary<T> {
    pub fn new<'e>(tokenizer: &Tokenizer, entries: impl Iterator<Item = (&'e String, T)>) -> Self {
        let phrases =
            entries.map(|(text, meaning)| (Step::spelling(words(tokenizer, text)), meaning));
        Self { tokenizer: tokenizer.clone(), phrases: Phrases::new(phrases) }
    }

    pub fn holds(&self, text: &str, wanted: impl Fn(&T) -> bool) -> bool {
        !self.phrases.find(&words(&self.tokenizer, text), wanted).is_empty()
    }

    /// In order. Of phrases that overlap, it takes the first, the longest and the last listed.
    pub fn meanings(&self, text: &str) -> Vec<&T> {
        let mut found = self.phrases.find(&words(&self.tokenizer, text), |_| true);
        found.sort_by_key(|it| (it.span.start, Reverse((it.span.end, it.place))));
        found.dedup_by(|next, taken| next.span.start < taken.span.end);
        found.into_iter().map(|it| it.meaning).collect()
    }
}

/// "Guitar's" is also "guitar".
fn words(tokenizer: &Tokenizer, text: &str) -> Vec<Word> {
    let word = |token: &Token| match text[token.span.clone()].split_once(|c| narrow(c) == '\'') {
        Some((stem, _)) => {
            let stem = Word::new(&stem.to_lowercase(), token.kind);
            Word { others: Some([stem.id; 2]), ..Word::of(token) }
        }
        None => Word::of(token),
    };
    tokenizer.cut(text).iter().map(word).collect()
}
