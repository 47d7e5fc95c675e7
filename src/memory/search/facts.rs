//! One scope's facts, ranked by their words and by one hop through the entities that they share.

use std::collections::HashMap;

use super::{Query, Terms, postings::Postings, read_best};
use crate::{
    config::Config,
    memory::{Entity, EpisodeId, Fact, RecordId, Scope},
    store::{Record, Result, Store},
};

/// Of a fact's score, what one that shares an entity with it gets.
const HOP: f32 = 0.5;
/// What holds now goes ahead of what has ended.
const ENDED: f32 = 0.6;
/// The score of a basic fact that nothing in the query points at.
const BASIC: f32 = 0.001;

#[derive(Default)]
pub struct FactIndex {
    postings: Postings,
    /// Without their sentences.
    facts: Vec<Fact>,
    /// Each fact's subject and object, as places in `degrees`.
    ends: Vec<[usize; 2]>,
    degrees: Vec<u32>,
}

impl FactIndex {
    pub fn build(store: &Store, config: &Config, scope: Scope) -> Result<Self> {
        let entities = store.all::<Entity>(scope)?;
        let entities: HashMap<RecordId, _> = entities.iter().map(|it| (it.id, it)).collect();
        let (mut index, mut nodes) = (Self::default(), HashMap::new());
        for fact in store.scan::<Fact>(scope) {
            let mut fact = fact?;
            let ends = [fact.subject, fact.object].map(|id| entities.get(&id));
            let names: Vec<_> = ends.iter().flatten().flat_map(|entity| entity.names()).collect();
            let sentence = std::mem::take(&mut fact.sentence);
            let relation = config.search_words.for_relation(fact.relation.name());
            let text = format!("{sentence}\n{relation}\n{}", names.join("\n"));
            index.postings.add(Terms::of(&config.search_words, &text));
            // In a group, two speakers' entities of one name are one node.
            index.ends.push(ends.map(|entity| {
                let next = nodes.len();
                *nodes.entry(entity.map(|entity| entity.name.to_lowercase())).or_insert(next)
            }));
            index.facts.push(fact);
        }
        index.degrees = vec![0; nodes.len()];
        index.ends.iter().flatten().for_each(|&node| index.degrees[node] += 1);
        Ok(index)
    }

    pub fn best(&self, store: &Store, query: &Query, scores: &[f32]) -> Result<Vec<(Fact, f32)>> {
        read_best(store, query, scores, |place| self.facts[place].key())
    }

    /// The episodes behind the facts that match, each with its fact's share of the best score.
    pub fn citations(&self, scores: &[f32]) -> Vec<(EpisodeId, f32)> {
        let highest = scores.iter().copied().fold(1.0, f32::max);
        let matching = self.facts.iter().zip(scores).filter(|(_, score)| **score > BASIC);
        matching
            .flat_map(|(fact, score)| fact.episodes.iter().map(move |&id| (id, score / highest)))
            .collect()
    }

    /// One for each fact.
    pub fn scores(&self, query: &Query, terms: &Terms) -> Vec<f32> {
        let own = self.postings.scores(terms);
        let mut reached = vec![0.0_f32; self.degrees.len()];
        for (ends, &score) in self.ends.iter().zip(&own) {
            // An entity that is in every fact, as the person is, leads nowhere in particular.
            let through = |node: usize| HOP * score / (self.degrees[node].max(2) - 1) as f32;
            ends.iter().for_each(|&node| reached[node] = reached[node].max(through(node)));
        }
        let score = |(place, fact): (usize, &Fact)| {
            let hop: f32 = self.ends[place].iter().map(|&node| reached[node]).sum();
            let basic = query.with_basics && fact.relation.has_one_value();
            let score = own[place].max(hop).max(if basic { BASIC } else { 0.0 });
            match query.as_of {
                Some(as_of) if !fact.holds_at(as_of) => 0.0,
                None if fact.invalid_at.is_some() => score * ENDED,
                _ => score,
            }
        };
        self.facts.iter().enumerate().map(score).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.postings.bytes() + self.facts.capacity() * size_of::<Fact>() * 2
    }
}
