//! Patterns with blanks, which give back the words that fill them.
//!
//! The head of `words/en/news.toml` explains the notation.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    Notation, Phrases, Step, Word,
    phrases::{Extent, bits},
};
use crate::language::BadValue;

/// What `<words>` takes at most.
const LONGEST_BLANK: usize = 7;
/// So that no form takes long to try.
const MOST_PARTS: usize = 9;

static PART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[a-z]*>|\{[^{}]*\}|[^<{]+|[<{]").expect("the pattern is fixed"));

pub struct Form(Vec<Part>);

enum Part {
    Fixed(Phrases),
    Noun(Phrases),
    Name,
    Word,
    Words,
}

/// Each is a range of words.
#[derive(Clone, Default)]
pub struct Filled {
    pub whole: Range<usize>,
    pub noun: Option<Range<usize>>,
    /// From the first blank to the last.
    pub blank: Option<Range<usize>>,
}

/// A text as a form reads it.
pub struct Sheet<'a> {
    pub words: &'a [Word],
    /// Whether the word at this place has a capital.
    pub is_name: &'a dyn Fn(usize) -> bool,
    /// No blank is filled by one of these alone.
    pub no_blank: &'a Phrases,
}

impl Form {
    /// With its longest fixed part, without which it cannot match.
    pub fn new(notation: &Notation, pattern: &str) -> Result<(Self, Vec<Vec<Step>>), BadValue> {
        let fault = |problem| BadValue::new("any", format!("`{pattern}`: {problem}"));
        let (mut parts, mut anchor) = (Vec::new(), (0, Vec::new()));
        for part in PART.find_iter(pattern).map(|it| it.as_str().trim()).filter(|it| !it.is_empty())
        {
            let noun = part.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
            parts.push(match (part, noun) {
                ("<name>", _) => Part::Name,
                ("<word>", _) => Part::Word,
                ("<words>", _) => Part::Words,
                (_, Some(noun)) => Part::Noun(Phrases::any_of(notation.fragment("any", noun)?)),
                _ if part.starts_with(['<', '{']) => return Err(fault("there is no such blank")),
                _ => {
                    let branches = notation.fragment("any", part)?;
                    let fewest = branches.iter().map(|it| Extent::of(it).fewest).min().unwrap_or(0);
                    if fewest >= anchor.0.max(1) {
                        anchor = (fewest, branches.clone());
                    }
                    Part::Fixed(Phrases::any_of(branches))
                }
            });
        }
        match anchor {
            (0, _) => Err(fault("it needs a word that is not optional")),
            _ if parts.len() > MOST_PARTS => Err(fault("it has too many blanks")),
            (_, anchor) => Ok((Self(parts), anchor)),
        }
    }

    pub fn fill(&self, sheet: &Sheet, start: usize) -> Option<Filled> {
        fill(&self.0, sheet, Filled { whole: start..start, ..Filled::default() })
    }
}

/// A fixed part takes as many words as it can, and a blank as few.
fn fill(parts: &[Part], sheet: &Sheet, so_far: Filled) -> Option<Filled> {
    let Some((part, rest)) = parts.split_first() else { return Some(so_far) };
    let at = so_far.whole.end;
    let in_clause =
        |most| sheet.words[at..].iter().take(most).take_while(|it| !it.is_mark()).count();
    let blanks = |most| {
        Vec::from_iter(bits(
            ((2 << in_clause(most)) - 2) & !sheet.no_blank.lengths(sheet.words, at),
        ))
    };
    let lengths = match part {
        Part::Fixed(phrases) | Part::Noun(phrases) => {
            Vec::from_iter(bits(phrases.lengths(sheet.words, at))).into_iter().rev().collect()
        }
        Part::Name => blanks(usize::from((sheet.is_name)(at))),
        Part::Word => blanks(1),
        Part::Words => blanks(LONGEST_BLANK),
    };
    lengths.into_iter().find_map(|length| {
        let mut next = so_far.clone();
        next.whole.end += length;
        match part {
            Part::Fixed(_) => {}
            Part::Noun(_) => next.noun = Some(at..at + length),
            Part::Name | Part::Word | Part::Words => {
                next.blank = Some(so_far.blank.as_ref().map_or(at, |it| it.start)..at + length)
            }
        }
        fill(rest, sheet, next)
    })
}
