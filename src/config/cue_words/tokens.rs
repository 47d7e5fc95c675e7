//! Cuts text into tokens, so that a message and a pattern are spelt alike.

use rustc_hash::FxHashMap;

use crate::chat::{half_width, is_han};

pub type WordId = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A run of letters and digits, or one Chinese character.
    Word,
    Number,
    /// Punctuation or an emoji. It ends a clause.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// `None` for a word that no pattern has.
    pub id: Option<WordId>,
    pub kind: Kind,
}

/// Every word that the patterns use.
#[derive(Default)]
pub struct Lexicon {
    ids: FxHashMap<Box<str>, WordId>,
    variants: FxHashMap<char, char>,
}

impl Lexicon {
    /// Takes pairs such as `殺杀 藥药`, and fails with the first that is not a pair.
    pub fn add_variants<'a>(&mut self, pairs: &'a str) -> Result<(), &'a str> {
        for pair in pairs.split_whitespace() {
            let [variant, usual] = pair.chars().collect::<Vec<_>>()[..] else { return Err(pair) };
            self.variants.insert(variant, usual);
        }
        Ok(())
    }

    /// The ids of the tokens in a piece of a pattern.
    pub fn learn(&mut self, literal: &str) -> Vec<WordId> {
        let mut learnt = Vec::new();
        cut(literal, &self.variants, |word, _| {
            let next = self.ids.len() as WordId;
            learnt.push(*self.ids.entry(word.into()).or_insert(next));
        });
        learnt
    }

    pub fn tokens(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        cut(text, &self.variants, |word, kind| tokens.push(Token { id: self.id(word), kind }));
        tokens
    }

    /// Also knows a word that is drawn out, as in "pleeease" and "killll".
    fn id(&self, word: &str) -> Option<WordId> {
        let known = |word: &str| self.ids.get(word).copied();
        known(word).or_else(|| {
            let mut runs = word.as_bytes().chunk_by(u8::eq);
            runs.find(|run| run.len() > 2 && run[0].is_ascii_alphabetic())?;
            known(&shorten_runs(word, 1)).or_else(|| known(&shorten_runs(word, 2)))
        })
    }
}

/// Cuts each run of three or more like letters down to `length`.
fn shorten_runs(word: &str, length: usize) -> String {
    let letters: Vec<char> = word.chars().collect();
    let runs = letters.chunk_by(char::eq);
    runs.flat_map(|run| if run.len() > 2 { &run[..length] } else { run }).collect()
}

/// What a character does to the text around it.
enum Part {
    QueuedMessage,
    Chinese,
    Unseen,
    Space,
    Pause,
    Sign,
}

fn part(c: char) -> Part {
    match c {
        _ if is_han(c) => Part::Chinese,
        '\'' | '’' | '‘' | 'ʼ' | '`' | '´' => Part::Unseen,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' => Part::Unseen,
        _ if c.is_alphanumeric() => Part::QueuedMessage,
        '\n' | '.' | ',' | '!' | ';' | ':' | '(' | ')' | '~' | '—' | '…' | '。' | '、' => {
            Part::Pause
        }
        '?' => Part::Sign,
        '“' | '”' | '「' | '」' | '–' => Part::Space,
        _ if c.is_ascii() || c.is_whitespace() => Part::Space,
        _ => Part::Sign,
    }
}

/// Any run of plain punctuation is the one token `,`.
fn cut(text: &str, variants: &FxHashMap<char, char>, mut emit: impl FnMut(&str, Kind)) {
    let mut word = String::new();
    let mut before = Part::Space;
    let mut chars = text.chars().map(half_width).chain([' ']).peekable();
    while let Some(c) = chars.next() {
        let this = part(c);
        if !matches!(this, Part::QueuedMessage | Part::Unseen) && !word.is_empty() {
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            emit(&word, if is_number { Kind::Number } else { Kind::Word });
            word.clear();
        }
        // Chinese chat often has a space where print would have a comma.
        let is_comma = c.is_whitespace()
            && matches!(before, Part::Chinese)
            && chars.peek().is_some_and(|&next| is_han(next));
        let this = if is_comma { Part::Pause } else { this };
        match this {
            Part::Unseen | Part::Space => continue,
            Part::QueuedMessage if c.is_ascii() => word.push(c.to_ascii_lowercase()),
            Part::QueuedMessage => word.extend(c.to_lowercase()),
            Part::Chinese => {
                emit(variants.get(&c).unwrap_or(&c).encode_utf8(&mut [0; 4]), Kind::Word)
            }
            Part::Sign => emit(c.encode_utf8(&mut [0; 4]), Kind::Mark),
            Part::Pause if matches!(before, Part::Pause) => {}
            Part::Pause => emit(",", Kind::Mark),
        }
        before = this;
    }
}
