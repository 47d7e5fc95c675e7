//! Tells what they say in earnest from what they suppose or act out.

use super::{
    Reader,
    clauses::{self, Clause},
    cursor::Cursor,
};
use crate::language::words::time::{Ask, Cue, Ending};

/// A clause that states or asks for something. It does not wonder, suppose or report.
pub struct Earnest<'t> {
    pub text: &'t str,
    /// Its subject is another person: "my sister moved to Tokyo".
    pub is_of_another: bool,
}

impl Reader<'_> {
    pub fn earnest<'t>(&self, text: &'t str) -> Vec<Earnest<'t>> {
        let tokens = self.words.scan(text);
        let mut found = Vec::new();
        for sentence in clauses::sentences(&tokens) {
            // What is reported or supposed runs on to the end of its sentence.
            let mut is_void = false;
            for clause in clauses::of(text, sentence) {
                let words = clause.words.skipping(&[Cue::Filler, Cue::And]).past_all(&[Ask::Lead]);
                let is_polite = words.starts_with(&[Cue::Please]) || words.opens(&[Ask::Polite]);
                is_void |= words.holds(&[Ask::Hedge]) && !is_polite;
                if !is_void && (is_polite || !is_question(clause)) {
                    let is_of_another = words.skipping(&[Cue::My]).starts_with(&[Cue::People])
                        || words.opens(&[Ask::ThirdPerson]);
                    found.push(Earnest { text: clause.words.quote(text), is_of_another });
                }
            }
        }
        found
    }

    pub fn is_of_the_past(&self, text: &str) -> bool {
        Cursor(&self.words.scan(text)).contains(&[Cue::Past])
    }

    /// Whether it has a stage direction, like "*draws his sword*". A mere "*sighs*" is chat.
    pub fn is_acted(&self, text: &str) -> bool {
        let parts = Vec::from_iter(text.split('*'));
        let enclosed = parts[..parts.len() - 1].iter().skip(1).step_by(2);
        enclosed.filter(|part| part.starts_with(char::is_alphabetic)).any(|part| {
            let tokens = self.words.scan(part);
            let words = Cursor(&tokens);
            let is_verb = |word: &str| self.words.stem(word, Ending::Plural).is_some();
            words.words() >= 2
                && (words.is_chinese()
                    || words.starts_with(&[Cue::Me, Cue::Others, Cue::Article])
                    || words.first().is_some_and(|it| is_verb(&it.word)))
        })
    }
}

/// "Cancel it please?" asks for something, and not about it.
fn is_question(clause: Clause) -> bool {
    clause.is_question() && !clause.words.contains(&[Cue::Please])
}
