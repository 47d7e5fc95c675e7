//! Cuts text into tokens, so that a message and a listed phrase are spelt alike.

use std::{ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{chat::is_han, language::BadValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Letters,
    Digits,
    /// One Chinese character.
    Han,
    /// One character of any other kind: punctuation, an emoji or a line break.
    Mark,
}

#[derive(Debug)]
pub struct Token {
    /// In lower case, half width and the usual variant, without the apostrophes inside it.
    pub word: String,
    /// Only spaces lie outside every span.
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Default)]
pub struct Tokenizer {
    variants: Arc<FxHashMap<char, char>>,
}

impl Tokenizer {
    /// Takes pairs such as `殺杀 藥药`, of which the first is read as the second.
    pub fn add_variants(&mut self, pairs: &str) -> Result<(), BadValue> {
        for pair in pairs.split_whitespace() {
            let [variant, usual] = pair.chars().collect::<Vec<_>>()[..] else {
                return Err(BadValue::new("variants", format!("`{pair}` is not two characters")));
            };
            Arc::make_mut(&mut self.variants).insert(variant, usual);
        }
        Ok(())
    }

    pub fn cut(&self, text: &str) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        for (start, typed) in text.char_indices() {
            let (c, end) = (narrow(typed), start + typed.len_utf8());
            let Some(kind) = kind_of(c) else { continue };
            let letter_follows = || text[end..].starts_with(|c| kind_of(c) == Some(Kind::Letters));
            match tokens.last_mut().filter(|last| last.span.end == start) {
                Some(last) if last.kind == kind && matches!(kind, Kind::Letters | Kind::Digits) => {
                    self.push_folded(&mut last.word, c);
                    last.span.end = end;
                }
                Some(last) if c == '\'' && last.kind == Kind::Letters && letter_follows() => {
                    last.span.end = end;
                }
                last if is_invisible(c) => last.into_iter().for_each(|last| last.span.end = end),
                _ => {
                    let token = Token { word: String::new(), span: start..end, kind };
                    self.push_folded(&mut tokens.push_mut(token).word, c);
                }
            }
        }
        tokens
    }

    fn push_folded(&self, word: &mut String, c: char) {
        match c {
            _ if c.is_ascii() => word.push(c.to_ascii_lowercase()),
            _ if is_han(c) => word.push(*self.variants.get(&c).unwrap_or(&c)),
            _ => word.extend(c.to_lowercase()),
        }
    }
}

/// `None` for a space.
fn kind_of(c: char) -> Option<Kind> {
    match c {
        'a'..='z' | 'A'..='Z' => Some(Kind::Letters),
        '0'..='9' => Some(Kind::Digits),
        _ if is_han(c) || c == '〇' => Some(Kind::Han),
        _ if c.is_whitespace() && c != '\n' => None,
        _ if c.is_alphabetic() => Some(Kind::Letters),
        _ => Some(Kind::Mark),
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}')
}

/// The ASCII twin of a curly apostrophe, a dash, or what a Chinese keyboard types in full width.
pub fn narrow(c: char) -> char {
    match c {
        '’' | '‘' | '´' | 'ʼ' => '\'',
        '–' | '−' => '-',
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

/// Whether a name, or other words that nobody listed, stand in `text` by themselves. Tokens would
/// miss a name with an ending, as in "Wren's" or "さくらちゃん", so only ASCII has boundaries here.
pub fn has_word(text: &str, word: &str) -> bool {
    let fold = |text: &str| text.to_lowercase().chars().map(narrow).collect::<String>();
    let (text, word) = (fold(text), fold(word.trim()));
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    !word.is_empty()
        && text.match_indices(&word).any(|(at, _)| {
            !joins(text[..at].chars().next_back(), word.chars().next())
                && !joins(word.chars().next_back(), text[at + word.len()..].chars().next())
        })
}
