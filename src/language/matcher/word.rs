//! Tokens as the matcher compares them.

use std::{hash::BuildHasher, ops::Range};

use rustc_hash::FxBuildHasher;

use super::{Kind, Token};

const PAUSES: &str = "\n.,!;:()~—…。、";
const QUOTES: &str = "“”「」";

/// A hash of the spelling, so that lists which were compiled apart can read the same words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WordId(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    pub id: WordId,
    /// What else it may be: "goood" is "god" or "good".
    pub others: Option<[WordId; 2]>,
    pub kind: Kind,
}

impl Word {
    pub fn new(spelling: &str, kind: Kind) -> Self {
        let id = |spelling: &str| WordId(FxBuildHasher.hash_one(spelling));
        let short = |length| shortened(spelling, length).map(|it| id(&it));
        let others = short(1).and_then(|single| Some([single, short(2)?]));
        Self { id: id(spelling), others, kind }
    }

    pub fn of(token: &Token) -> Self {
        Self::new(&token.word, token.kind)
    }

    pub fn is_mark(&self) -> bool {
        self.kind == Kind::Mark
    }

    pub fn is(&self, id: WordId) -> bool {
        self.id == id || self.others.is_some_and(|ids| ids.contains(&id))
    }
}

/// With each run of three or more like letters cut down to `length`. `None` if it has no such run.
pub fn shortened(word: &str, length: usize) -> Option<String> {
    let is_run = |[a, b, c]: &[u8; 3]| a == b && b == c && a.is_ascii_alphabetic();
    word.as_bytes().array_windows().find(|&it| is_run(it))?;
    let letters: Vec<char> = word.chars().collect();
    let runs = letters.chunk_by(char::eq);
    Some(runs.flat_map(|run| if run.len() > 2 { &run[..length] } else { run }).collect())
}

/// What a pattern sees of a text: "k1ll" is one word, any run of plain punctuation is one `,`, and
/// hyphens and quotation marks are not there.
pub fn pattern_words(tokens: &[Token]) -> Vec<Word> {
    placed_words(tokens).0
}

/// The same, and where each stands in the text.
pub fn placed_words(tokens: &[Token]) -> (Vec<Word>, Vec<Range<usize>>) {
    let mut places = Vec::with_capacity(tokens.len());
    let spells = |it: &Token| {
        matches!((it.kind, &*it.word), (Kind::Letters | Kind::Digits, _) | (_, "'" | "`"))
    };
    let comma = Word::new(",", Kind::Mark);
    let (mut words, mut end) = (Vec::<Word>::with_capacity(tokens.len()), 0);
    for run in tokens.chunk_by(|a, b| a.span.end == b.span.start && spells(a) && spells(b)) {
        let (first, last) = (&run[0], words.last());
        // Chinese chat often has a space where print would have a comma.
        let is_set_off = first.span.start > end && last.is_some_and(|it| it.kind == Kind::Han);
        match (first.kind, &*first.word) {
            _ if run.len() > 1 => words.extend(joined(run)),
            (Kind::Han, _) if is_set_off => words.extend([comma, Word::of(first)]),
            (Kind::Mark, mark) if PAUSES.contains(mark) => {
                words.extend((last != Some(&comma)).then_some(comma));
            }
            (Kind::Mark, mark) if mark.is_ascii() && mark != "?" || QUOTES.contains(mark) => {}
            _ => words.push(Word::of(first)),
        }
        end = run[run.len() - 1].span.end;
        places.resize(words.len(), first.span.start..end);
    }
    (words, places)
}

fn joined(run: &[Token]) -> Option<Word> {
    let parts = || run.iter().filter(|it| it.kind != Kind::Mark);
    let first = parts().find(|it| it.kind == Kind::Letters).or(parts().next())?;
    Some(Word::new(&parts().map(|it| &*it.word).collect::<String>(), first.kind))
}
