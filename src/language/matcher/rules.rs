//! Weighted lists of patterns with their exceptions, all looked for in one pass.

use std::{collections::BTreeMap, mem, ops::Range};

use super::{Phrases, Step, Word, phrases::Match};

/// How far `unless_near` reaches on each side, in words: about a sentence.
const NEAR: usize = 16;

/// What an exception under `unless_near` excuses.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Nearby,
    /// It stops at punctuation or an emoji.
    Clause,
}

impl Reach {
    fn around(self, span: Range<usize>, words: &[Word]) -> Range<usize> {
        let passes = |word: &&Word| self == Self::Nearby || !word.is_mark();
        let before = words[..span.start].iter().rev().take(NEAR).take_while(passes).count();
        let after = words[span.end..].iter().take(NEAR).take_while(passes).count();
        span.start - before..span.end + after
    }
}

pub struct Rule<T> {
    pub(in crate::language) meaning: T,
    pub(in crate::language) weight: f32,
    pub(in crate::language) any: Vec<Vec<Step>>,
    pub(in crate::language) unless: Phrases,
    pub(in crate::language) unless_near: Phrases,
    pub(in crate::language) reach: Reach,
}

/// The rules of all languages together, since people mix them within one message.
pub struct Rules<T> {
    /// What was each rule's `any`. A phrase means its rule's place.
    any: Phrases<usize>,
    rules: Vec<Rule<T>>,
}

impl<T: Copy + Ord> Rules<T> {
    pub fn new(mut rules: Vec<Rule<T>>) -> Self {
        let any = rules.iter_mut().enumerate().flat_map(|(place, rule)| {
            mem::take(&mut rule.any).into_iter().map(move |steps| (steps, place))
        });
        Self { any: Phrases::new(any), rules }
    }

    /// Up to 1. Each rule that holds closes its weight's share of what is left to 1.
    pub fn strengths(&self, words: &[Word], wanted: impl Fn(T) -> bool) -> BTreeMap<T, f32> {
        let mut found = self.any.find(words, |&place| wanted(self.rules[place].meaning));
        found.sort_by_key(|it| it.meaning);
        let mut strengths = BTreeMap::new();
        for matches in found.chunk_by(|a, b| a.meaning == b.meaning) {
            let rule = &self.rules[*matches[0].meaning];
            if !rule.excuses(matches, words) {
                let strength = strengths.entry(rule.meaning).or_insert(0.0);
                *strength += (1.0 - *strength) * rule.weight;
            }
        }
        strengths
    }
}

impl<T> Default for Rules<T> {
    fn default() -> Self {
        Self { any: Phrases::new([]), rules: Vec::new() }
    }
}

impl<T> Rule<T> {
    /// Of full weight, and with no exception.
    pub(in crate::language) fn of(meaning: T, any: Vec<Vec<Step>>) -> Self {
        let (unless, unless_near) = (Phrases::any_of([]), Phrases::any_of([]));
        Self { meaning, weight: 1.0, any, unless, unless_near, reach: Reach::Nearby }
    }

    /// An exception excuses only the match that it touches, never the rest of the message.
    fn excuses(&self, matches: &[Match<usize>], words: &[Word]) -> bool {
        let excused = self.excused(words);
        matches.iter().all(|it| excused[it.span.clone()].contains(&true))
    }

    /// For each word, whether an exception touches it.
    pub(in crate::language) fn excused(&self, words: &[Word]) -> Vec<bool> {
        let mut excused = vec![false; words.len()];
        for Match { span, .. } in self.unless.find(words, |()| true) {
            excused[span].fill(true);
        }
        for Match { span, .. } in self.unless_near.find(words, |()| true) {
            excused[self.reach.around(span, words)].fill(true);
        }
        excused
    }
}
