//! As much of a long text as a prompt has room for: its start, and what bears on a question.

use std::collections::{BTreeMap, BTreeSet};

use unicode_segmentation::UnicodeSegmentation;

use super::eighth;
use crate::{
    chat::BYTES_A_TOKEN,
    language::{SearchWords, Terms},
    mind::{kernel::prelude::*, shared::identity::Contact},
};

/// A paragraph or so.
const PASSAGE_BYTES: usize = 400;
const GAP: &str = "[…]\n";
/// An answer often stands just after the heading that names its subject.
const FROM_THE_ONE_BEFORE: f32 = 0.4;

/// Of the pages and files in a history, it is enough to know what they were.
pub fn cut_to_their_start(cx: &Ctx, contact: &Contact, episode: &mut Episode) {
    let mut texts =
        Vec::from_iter(episode.enclosures.iter_mut().filter_map(Enclosure::document_mut));
    share(&cx.config.search_words, &mut texts, "", eighth(cx, contact));
}

/// Leaves the texts `room` tokens between them, and what a short one does not need goes to the
/// longer. True if any was cut.
pub fn share(
    words: &SearchWords,
    texts: &mut [&mut String],
    question: &str,
    mut room: usize,
) -> bool {
    texts.sort_by_key(|text| text.len());
    let (count, mut was_cut) = (texts.len(), false);
    for (done, text) in texts.iter_mut().enumerate() {
        let its_part = room / (count - done);
        if tokens(text) > its_part {
            (**text, was_cut) = (of(words, text, question, its_part), true);
        }
        room = room.saturating_sub(tokens(text));
    }
    was_cut
}

fn of(words: &SearchWords, text: &str, question: &str, room: usize) -> String {
    let mut room = room * BYTES_A_TOKEN;
    let passages = passages(text, PASSAGE_BYTES.min(room / 3).max(GAP.len()));
    let scores = scores(words, &passages, question);
    // The sort is stable, so where nothing bears on the question it reads on from the start.
    let mut ranked = Vec::from_iter(1..passages.len());
    ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let fits = |&place: &usize| {
        room.checked_sub(passages[place].len() + GAP.len()).map(|left| room = left).is_some()
    };
    let chosen = BTreeSet::from_iter([0].into_iter().chain(ranked).take_while(fits));
    let with_gap = |&place: &usize| {
        let is_followed = chosen.contains(&(place + 1)) || place + 1 == passages.len();
        [passages[place], if is_followed { "" } else { GAP }]
    };
    chosen.iter().flat_map(with_gap).collect()
}

/// Whole sentences, where they are short enough. Together they are the text.
fn passages(mut text: &str, longest: usize) -> Vec<&str> {
    let mut passages = Vec::new();
    while text.len() > longest {
        let most = &text[..text.floor_char_boundary(longest)];
        let sentence = most.split_sentence_bound_indices().last().map(|(start, _)| start);
        let word = most.rfind(' ').map(|space| space + 1);
        let end = [sentence, word].into_iter().flatten().find(|&end| end > longest / 3);
        let (passage, rest) = text.split_at(end.unwrap_or(most.len()));
        passages.push(passage);
        text = rest;
    }
    passages.push(text);
    passages
}

/// A word of the question counts for more the fewer passages have it.
fn scores(words: &SearchWords, passages: &[&str], question: &str) -> Vec<f32> {
    let wanted = BTreeSet::from_iter(Terms::of(words, question).0);
    let mut scores = vec![0.0; passages.len()];
    if wanted.is_empty() {
        return scores;
    }
    let mut places = BTreeMap::<String, BTreeSet<usize>>::new();
    for (place, passage) in passages.iter().enumerate() {
        for term in Terms::of(words, passage).0.into_iter().filter(|it| wanted.contains(it)) {
            places.entry(term).or_default().insert(place);
        }
    }
    for places in places.values() {
        let rarity = (passages.len() as f32 / places.len() as f32).ln();
        for &place in places {
            scores[place] += rarity;
            scores
                .iter_mut()
                .skip(place + 1)
                .take(1)
                .for_each(|it| *it += rarity * FROM_THE_ONE_BEFORE);
        }
    }
    scores
}
