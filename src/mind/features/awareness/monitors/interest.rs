//! A subject that has faded from one week to the next. The threshold is the ratio of the two.

use std::collections::{BTreeMap, HashSet};

use chrono::Duration;
use unicode_segmentation::UnicodeSegmentation;

use super::*;
use crate::memory::EntityKind;

const WEEK: i64 = 7;
/// A real base: this many messages, on this many days.
const LEAST_MENTIONS: usize = 5;
const LEAST_DAYS: usize = 3;

pub struct Interest;

impl Monitor for Interest {
    fn charter(&self) -> Charter {
        Charter { threshold: 0.5, lasts: Duration::days(4), ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let said: Vec<_> = scene.theirs(2 * WEEK)?.collect();
        let mut mentions = BTreeMap::<&str, Vec<&Said>>::new();
        for &said in &said {
            said.terms().0.iter().for_each(|term| mentions.entry(term).or_default().push(said));
        }
        let weeks = |said: &[&Said]| {
            let marks = scene.marks(said.iter().map(|it| it.id()));
            (marks.in_days(WEEK..2 * WEEK), marks.in_days(0..WEEK).count() as f64)
        };
        // If they wrote less of everything, no subject has faded.
        let (all_before, all_since) = weeks(&said);
        let expected = scene.threshold * (all_since / all_before.count().max(1) as f64).min(1.0);
        let subjects = Subjects::of(scene)?;
        let mut findings = Vec::new();
        for (term, said) in mentions.into_iter().filter(|(_, said)| said.len() >= LEAST_MENTIONS) {
            let (base, since) = weeks(&said);
            let before = base.count() as f64;
            if base.count() >= LEAST_MENTIONS
                && base.days().len() >= LEAST_DAYS
                && since < expected * before
                && let Some(subject) = subjects.name(scene, term, &said)
                && !findings.iter().any(|it: &Finding| it.subject == subject)
            {
                // Among many words some halve by chance. Only a fall of two z is worth a word.
                let z = (before - since) / (before + since).sqrt();
                let finding =
                    Finding::new(Pattern::Faded, (z / 4.0).min(0.5 + z / 100.0), base.ids);
                findings.push(finding.missing(&subject).counting(before as u32));
            }
        }
        Ok(findings)
    }
}

enum Subjects<'s> {
    /// The things that extraction has named, by each of their terms.
    Named(BTreeMap<String, &'s str>),
    /// Any content word but these.
    AnyBut(HashSet<String>),
}

impl<'s> Subjects<'s> {
    fn of(scene: &Scene<'s, '_>) -> Result<Self> {
        let plain: HashSet<_> =
            scene.terms(&scene.config.awareness_words.plain_words).0.into_iter().collect();
        let things = scene.entities()?.iter().filter(|it| it.kind != EntityKind::Person);
        let terms =
            things.flat_map(|it| scene.terms(&it.name).0.into_iter().map(|term| (term, &*it.name)));
        let named: BTreeMap<_, _> = terms.filter(|(term, _)| !plain.contains(term)).collect();
        Ok(if named.is_empty() { Self::AnyBut(plain) } else { Self::Named(named) })
    }

    /// As they wrote it. `None` if the term is no subject.
    fn name(&self, scene: &Scene, term: &str, said: &[&Said]) -> Option<String> {
        if term.len() < 3 || term.chars().count() < 2 || !term.chars().all(char::is_alphabetic) {
            return None;
        }
        match self {
            Self::Named(things) => things.get(term).map(|&name| name.to_owned()),
            Self::AnyBut(plain) if plain.contains(term) || has_filler(scene, term) => None,
            Self::AnyBut(_) => {
                let text = &said.last()?.episode.text;
                let word = text.unicode_words().find(|word| scene.terms(word).0 == [term]);
                Some(word.map_or_else(|| widened(term, text, said), str::to_owned))
            }
        }
    }
}

/// A plain word of one character, such as 了, makes a bigram that is no word.
fn has_filler(scene: &Scene, term: &str) -> bool {
    let mut plain = scene.config.awareness_words.plain_words.split_whitespace();
    !term.is_ascii() && plain.any(|word| word.chars().count() == 1 && term.contains(word))
}

/// A Chinese bigram may be part of a word: the longest run around it that every mention has.
fn widened(bigram: &str, text: &str, said: &[&Said]) -> String {
    let characters: Vec<_> = text.chars().collect();
    let mut runs =
        [4, 3].into_iter().flat_map(|length| characters.windows(length).map(String::from_iter));
    let is_shared = |run: &String| {
        run.contains(bigram)
            && run.chars().all(char::is_alphabetic)
            && said.iter().all(|it| it.episode.text.contains(run))
    };
    runs.find(is_shared).unwrap_or_else(|| bigram.to_owned())
}
