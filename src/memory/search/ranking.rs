//! How a scope's episodes are scored: by their words and their neighbours', by the facts that
//! cite them, by their meaning, and by the speakers and dates that the query names.
//!
//! The weights were tuned on half of the recall benchmark; see `docs/benchmarks.md`.

use std::{mem, ops::Range};

use super::{
    Query, Terms, dates,
    episodes::{EpisodeIndex, Turn},
    postings::saturated,
};
use crate::{
    config::Config,
    memory::{Embedding, EpisodeId},
};

/// A turn lends this share of its words to each of its neighbours.
const NEIGHBOUR: f32 = 0.3;
/// An answer seldom repeats the words of its question.
const ANSWER: f32 = 0.8;
/// Of the best match beside it, what a turn may score on borrowed words alone.
const BORROWED: f32 = 0.99;

/// A longer turn tends to tell more, up to this many terms.
const LONG_ENOUGH: usize = 50;
const LENGTH_POWER: f32 = 0.15;

// Factors.
const ENDS_BY_ASKING: f32 = 0.8;
const TELLS_WHEN: f32 = 1.5;
const NAMED_SPEAKER: f32 = 1.6;
const NAMED_DATE: f32 = 2.0;

// What is added, where the best match by words has 1.
const CITED: f32 = 0.3;
const MEANING: f32 = 0.65;
const DATE_ALONE: f32 = 0.2;
const SPEAKER_ALONE: f32 = 0.01;

pub fn substance(text: &str, terms: &Terms) -> f32 {
    let by_length = (1.0 + terms.0.len().min(LONG_ENOUGH) as f32).powf(LENGTH_POWER);
    by_length * if text.trim_end().ends_with(['?', '？']) { ENDS_BY_ASKING } else { 1.0 }
}

/// One for each entry, and 0 for those that are not found.
pub fn scores(
    index: &EpisodeIndex,
    config: &Config,
    query: &Query,
    terms: &Terms,
    citations: &[(EpisodeId, f32)],
) -> Vec<f32> {
    let hidden = hidden(index, query);
    let when = if config.search_words.asks_when(&query.text) { TELLS_WHEN } else { 1.0 };
    let prior = |turn: &Turn| turn.substance * if turn.tells_when { when } else { 1.0 };
    let priors: Vec<_> = index.turns.iter().map(prior).collect();
    let mut scores = by_words(index, terms, &hidden, &priors);
    for &(id, share) in citations {
        if let Ok(place) = index.place(id) {
            scores[place] += CITED * share;
        }
    }
    if let Some(embedding) = &query.embedding {
        let meanings = by_meaning(index, embedding, &hidden, &priors);
        for (score, meaning) in scores.iter_mut().zip(meanings) {
            *score += MEANING * meaning;
        }
    }
    for (score, nearness) in scores.iter_mut().zip(dates::nearness(index, config, &query.text)) {
        *score = (*score + DATE_ALONE * nearness) * (1.0 + (NAMED_DATE - 1.0) * nearness);
    }
    let named: Vec<_> = index.first_names.iter().map(|name| terms.covers(name)).collect();
    for ((score, turn), hidden) in scores.iter_mut().zip(&index.turns).zip(hidden) {
        if hidden {
            *score = 0.0;
        } else if named[turn.speaker as usize] {
            *score = (*score + SPEAKER_ALONE) * NAMED_SPEAKER;
        }
    }
    scores
}

fn hidden(index: &EpisodeIndex, query: &Query) -> Vec<bool> {
    let mut hidden = match query.as_of {
        Some(as_of) => index.entries.iter().map(|entry| entry.at > as_of).collect(),
        None => vec![false; index.entries.len()],
    };
    query.except.iter().flat_map(|&id| index.place(id)).for_each(|place| hidden[place] = true);
    hidden
}

/// BM25 over each turn together with its neighbours. They are pooled term by term, so a passage
/// that has all of the query's words goes ahead of one that repeats one of them.
fn by_words(index: &EpisodeIndex, terms: &Terms, hidden: &[bool], priors: &[f32]) -> Vec<f32> {
    let count = index.entries.len();
    let (mut scores, mut matches) = (vec![0.0; count], vec![false; count]);
    let (mut pooled, mut reached) = (vec![0.0; count], Vec::<Range<usize>>::new());
    for (rarity, holders) in index.postings.matches(terms) {
        for (document, frequency) in holders {
            let place = index.places[document].map(|place| place as usize);
            let Some(place) = place.filter(|&place| !hidden[place]) else { continue };
            matches[place] = true;
            let around = index.around(place);
            for near in around.clone() {
                pooled[near] += frequency * share(index, place, near);
            }
            match reached.last_mut() {
                Some(last) if (last.start..=last.end).contains(&around.start) => {
                    last.end = last.end.max(around.end);
                }
                _ => reached.push(around),
            }
        }
        for passage in reached.drain(..) {
            for place in passage {
                scores[place] += rarity * saturated(mem::take(&mut pooled[place]));
            }
        }
    }
    scores.iter_mut().zip(priors).for_each(|(score, prior)| *score *= prior);
    for place in 0..count {
        if scores[place] > 0.0 && !matches[place] {
            let lent = |near: usize| if matches[near] { scores[near] } else { 0.0 };
            let best_lender = index.around(place).map(lent).fold(0.0, higher);
            scores[place] = scores[place].min(BORROWED * best_lender);
        }
    }
    out_of_best(scores)
}

#[inline(always)]
fn share(index: &EpisodeIndex, from: usize, to: usize) -> f32 {
    match to.checked_sub(from) {
        Some(0) => 1.0,
        Some(1) if index.turns[from].asks => ANSWER,
        _ => NEIGHBOUR,
    }
}

/// Models differ in what a cosine means, so only what exceeds the scope's usual one counts.
/// A turn lends its meaning to its neighbours as it does its words.
fn by_meaning(
    index: &EpisodeIndex,
    query: &Embedding,
    hidden: &[bool],
    priors: &[f32],
) -> Vec<f32> {
    let by_row = index.embeddings.cosines(query);
    let cosines: Vec<_> =
        index.entries.iter().map(|it| Some(by_row[it.embedding? as usize])).collect();
    let known = cosines.iter().flatten();
    // One more is counted as 0, so that an only episode can stand out.
    let usual = known.clone().sum::<f32>() / (known.count() + 1) as f32;
    let mut scores = vec![0.0; cosines.len()];
    for (place, cosine) in cosines.iter().enumerate().filter(|&(place, _)| !hidden[place]) {
        let Some(excess) = cosine.map(|it| it - usual).filter(|&it| it > 0.0) else { continue };
        for near in index.around(place) {
            scores[near] += excess * share(index, place, near) * priors[near];
        }
    }
    out_of_best(scores)
}

fn out_of_best(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, higher);
    scores.iter_mut().for_each(|score| *score /= best);
    scores
}

/// One instruction, where `f32::max` takes several to see to NaN.
fn higher(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
