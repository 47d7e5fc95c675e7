//! Finds compiled phrases among words.
//!
//! No phrase repeats and no match spans more than [`LONGEST`] words, so the work at each word is
//! bounded, and all the places where a match may have got to fit in one `u64`.

use std::{iter, ops::Range, sync::Arc};

use super::{
    Kind,
    choice::Choice,
    word::{Word, WordId},
};

pub const LONGEST: usize = 63;
/// So many marks may stand before the start of a text, or after its end.
const FRINGE: usize = 8;

#[derive(Clone)]
pub enum Step {
    Word(WordId),
    Number,
    /// Up to this many words, within the clause.
    Gap(u8),
    ClauseStart,
    ClauseEnd,
    TextStart,
    TextEnd,
    /// A class is compiled once and shared by all that name it.
    OneOf(Arc<Choice>),
}

/// Sequences of steps, each with a meaning, indexed by the words with which they can open.
pub struct Phrases<T = ()> {
    branches: Box<[(Box<[Step]>, T)]>,
    /// Sorted pairs of a first word and a branch.
    by_first_word: Box<[(WordId, usize)]>,
    /// Branches that need no particular first word.
    open: Box<[usize]>,
}

pub struct Match<'p, T> {
    pub span: Range<usize>,
    /// The phrase's place in its list.
    pub place: usize,
    pub meaning: &'p T,
}

/// The fewest and the most words that a match can take.
#[derive(Clone, Copy)]
pub struct Extent {
    pub fewest: usize,
    pub most: usize,
}

impl Extent {
    pub fn of(steps: &[Step]) -> Self {
        steps.iter().map(Step::extent).fold(Self { fewest: 0, most: 0 }, |sum, step| Self {
            fewest: sum.fewest + step.fewest,
            most: sum.most + step.most,
        })
    }
}

impl Phrases {
    pub fn any_of(branches: impl IntoIterator<Item = Vec<Step>>) -> Self {
        Self::new(branches.into_iter().map(|steps| (steps, ())))
    }
}

impl<T> Phrases<T> {
    pub fn new(branches: impl IntoIterator<Item = (Vec<Step>, T)>) -> Self {
        let branches: Box<[(Box<[Step]>, T)]> =
            branches.into_iter().map(|(steps, meaning)| (steps.into(), meaning)).collect();
        let (mut by_first_word, mut open) = (Vec::new(), Vec::new());
        for (branch, (steps, _)) in branches.iter().enumerate() {
            let mut words = Vec::new();
            match first_words(steps, &mut words) {
                Opening::Listed => by_first_word.extend(words.iter().map(|&word| (word, branch))),
                Opening::Anything | Opening::MayBeEmpty => open.push(branch),
            }
        }
        by_first_word.sort_unstable();
        by_first_word.dedup();
        Self { branches, by_first_word: by_first_word.into(), open: open.into() }
    }

    /// Every match with a `wanted` meaning, overlapping ones too, by start, length and place.
    pub fn find(&self, words: &[Word], wanted: impl Fn(&T) -> bool) -> Vec<Match<'_, T>> {
        let mut found = Vec::new();
        for start in 0..words.len() {
            self.each_candidate(words.get(start), |place| {
                let (steps, meaning) = &self.branches[place];
                let lengths = if wanted(meaning) { follow(steps, words, start) } else { 0 };
                for length in bits(lengths).filter(|&length| length > 0) {
                    found.push(Match { span: start..start + length, place, meaning });
                }
            });
        }
        found.sort_by_key(|it| (it.span.start, it.span.end, it.place));
        found
    }

    /// Bit `n` is set if a branch matches the `n` words from `start`.
    pub(super) fn lengths(&self, words: &[Word], start: usize) -> u64 {
        let mut lengths = 0;
        self.each_candidate(words.get(start), |place| {
            lengths |= follow(&self.branches[place].0, words, start);
        });
        lengths
    }

    /// Adds the words with which a branch can open.
    pub(super) fn first_words(&self, words: &mut Vec<WordId>) -> Opening {
        words.extend(self.by_first_word.iter().map(|&(word, _)| word));
        let open = self.open.iter().map(|&branch| &self.branches[branch].0);
        open.map(|steps| first_words(steps, words)).max().unwrap_or(Opening::Listed)
    }

    /// The place of each branch that may open with `word`.
    fn each_candidate(&self, word: Option<&Word>, mut visit: impl FnMut(usize)) {
        self.open.iter().for_each(|&place| visit(place));
        let Some(word) = word else { return };
        let mut look_up = |id| {
            let from = self.by_first_word.partition_point(|&(first, _)| first < id);
            self.by_first_word[from..]
                .iter()
                .take_while(|it| it.0 == id)
                .for_each(|it| visit(it.1));
        };
        look_up(word.id);
        if let Some(ids) = word.others {
            ids.into_iter().for_each(look_up);
        }
    }
}

fn follow(steps: &[Step], words: &[Word], start: usize) -> u64 {
    let mut reached = 1;
    for step in steps {
        reached = bits(reached).fold(0, |next, n| next | step.lengths(words, start + n) << n);
        if reached == 0 {
            break;
        }
    }
    reached
}

impl Step {
    /// Steps that match just these words.
    pub fn spelling(words: impl IntoIterator<Item = Word>) -> Vec<Self> {
        words.into_iter().map(|word| Self::Word(word.id)).collect()
    }

    pub fn one_of(branches: impl IntoIterator<Item = Vec<Self>>) -> Self {
        Self::OneOf(Arc::new(Choice::new(branches)))
    }

    fn lengths(&self, words: &[Word], at: usize) -> u64 {
        let in_clause = |at: usize| words.get(at).is_some_and(|word| !word.is_mark());
        let is_fringe = |rest: &[Word]| rest.len() <= FRINGE && rest.iter().all(Word::is_mark);
        let takes = |length: usize, holds: bool| u64::from(holds) << length;
        match self {
            Self::Word(id) => takes(1, words.get(at).is_some_and(|word| word.is(*id))),
            Self::Number => takes(1, words.get(at).is_some_and(|word| word.kind == Kind::Digits)),
            Self::Gap(most) => {
                let words = (at..at + usize::from(*most)).take_while(|&at| in_clause(at)).count();
                (2 << words) - 1
            }
            Self::ClauseStart => takes(0, at == 0 || !in_clause(at - 1)),
            Self::ClauseEnd => takes(0, !in_clause(at)),
            Self::TextStart => takes(0, words.get(..at).is_some_and(is_fringe)),
            Self::TextEnd => takes(0, words.get(at..).is_some_and(is_fringe)),
            Self::OneOf(choice) => choice.lengths(words, at),
        }
    }

    fn extent(&self) -> Extent {
        match self {
            Self::Word(_) | Self::Number => Extent { fewest: 1, most: 1 },
            Self::Gap(most) => Extent { fewest: 0, most: usize::from(*most) },
            Self::ClauseStart | Self::ClauseEnd | Self::TextStart | Self::TextEnd => {
                Extent { fewest: 0, most: 0 }
            }
            Self::OneOf(choice) => choice.extent,
        }
    }
}

/// How a sequence can open, from the most telling to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opening {
    Listed,
    MayBeEmpty,
    Anything,
}

/// Adds the words with which `steps` can open.
fn first_words(steps: &[Step], words: &mut Vec<WordId>) -> Opening {
    for step in steps {
        let opening = match step {
            Step::Word(word) => {
                words.push(*word);
                Opening::Listed
            }
            Step::Number | Step::Gap(_) => Opening::Anything,
            Step::ClauseStart | Step::ClauseEnd | Step::TextStart | Step::TextEnd => {
                Opening::MayBeEmpty
            }
            Step::OneOf(choice) => choice.first_words(words),
        };
        if opening != Opening::MayBeEmpty {
            return opening;
        }
    }
    Opening::MayBeEmpty
}

/// The positions of the set bits, lowest first.
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
