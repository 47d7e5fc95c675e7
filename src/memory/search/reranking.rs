//! A model's second look at a search's best episodes.

use super::{Found, Query};
use crate::{
    chat::Language,
    config::{Config, LocalModel},
    language::Analysis,
};

/// The episodes that the model reads. Each takes about 16 ms on two cores, and more found no more.
const CANDIDATES: usize = 20;
/// What a point of the model's adds to the logarithm of a score.
const WEIGHT: f32 = 0.08;

pub struct Reranking {
    pub query: String,
    offset: usize,
    limit: usize,
}

impl Reranking {
    /// The query to search with, and what is then still to do.
    pub fn widen(config: &Config, query: Query) -> (Query, Option<Self>) {
        let is_read = match &config.settings.local.reranker {
            // It knows no other language.
            Some(LocalModel::Default) => Analysis::of(config, &query.text)
                .language()
                .is_none_or(|it| it == Language::ENGLISH),
            other => other.is_some(),
        };
        if !is_read || query.offset >= CANDIDATES {
            return (query, None);
        }
        let Query { offset, limit, .. } = query;
        let reranking = Self { query: query.text.clone(), offset, limit };
        (Query { offset: 0, limit: CANDIDATES.max(offset + limit), ..query }, Some(reranking))
    }

    pub fn passages(&self, config: &Config, found: &Found) -> Vec<String> {
        let episodes = found.episodes.iter().take(CANDIDATES).map(|(episode, _)| episode);
        episodes.map(|it| it.as_passage(&config.settings.persona.name)).collect()
    }

    /// Without judgements, the order stays. The candidates trade their scores among themselves, so
    /// that none falls behind an episode which the model has not read.
    pub fn finish(self, Found { mut episodes, facts, bill }: Found, judgements: &[f32]) -> Found {
        let scores = Vec::from_iter(episodes.iter().map(|(_, score)| *score));
        let candidates = &mut episodes[..judgements.len().min(scores.len())];
        for ((_, score), judgement) in candidates.iter_mut().zip(judgements) {
            *score = score.ln() + WEIGHT * judgement;
        }
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.iter_mut().zip(scores).for_each(|((_, own), score)| *own = score);
        Found { episodes: self.page(episodes), facts: self.page(facts), bill }
    }

    fn page<T>(&self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.offset).take(self.limit).collect()
    }
}
