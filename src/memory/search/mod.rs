//! Search by keyword, embedding, graph and date. Indexes live in memory only, so that no plain
//! text reaches the disk, and hold ids: what is found is read from the store.

mod dates;
mod episodes;
mod facts;
mod postings;
mod ranking;
mod reranking;
#[cfg(test)]
mod tests;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use lru::LruCache;

use crate::language::Terms;

use super::{Embedding, Episode, EpisodeId, Fact, Scope};
use crate::{
    chat::Time,
    config::Config,
    store::{Record, Result, Store},
};
use episodes::EpisodeIndex;
use facts::FactIndex;
use parking_lot::Mutex;
pub use reranking::Reranking;

/// For all indexes together. The one in use is kept even if it is larger.
const MOST_BYTES: usize = 64 << 20;
/// Past this, building an index afresh is quicker than catching up.
const MOST_NEWS: usize = 5000;

#[derive(Clone, Debug)]
pub struct Query {
    pub scope: Scope,
    /// Searched as well: a channel's own memory, from before its server had one.
    pub earlier: Option<Scope>,
    pub text: String,
    pub embedding: Option<Embedding>,
    /// Only what had been said by then, and what was true then.
    pub as_of: Option<Time>,
    /// Of episodes, and as many facts.
    pub limit: usize,
    pub offset: usize,
    pub except: Vec<EpisodeId>,
    /// Adds the facts that a friend always has in mind, such as where they live.
    pub with_basics: bool,
}

impl Query {
    pub fn new(scope: Scope, text: String, limit: usize) -> Self {
        let except = Vec::new();
        Self {
            scope,
            earlier: None,
            text,
            limit,
            offset: 0,
            embedding: None,
            as_of: None,
            except,
            with_basics: false,
        }
    }
}

/// Each with its score, the best first.
#[derive(Debug, Default)]
pub struct Found {
    pub episodes: Vec<(Episode, f32)>,
    pub facts: Vec<(Fact, f32)>,
    /// For the embedding of the query.
    pub bill: crate::chat::Bill,
}

/// What has been committed in a scope since its index was built.
#[derive(Clone, Copy, Debug)]
pub enum News {
    /// It is new, or its text has changed.
    Episode(EpisodeId),
    Vector(EpisodeId),
    Facts,
    /// Something was removed, of which the index must keep no trace.
    Erased,
}

/// The indexes of the scopes that were searched last.
pub struct Indexes {
    config: Arc<Config>,
    most_bytes: usize,
    open: Mutex<Open>,
}

struct Open {
    scopes: LruCache<Scope, Arc<Slot>>,
    bytes: usize,
}

/// The news has a lock of its own, so that telling it never waits for a search.
#[derive(Default)]
struct Slot {
    news: Mutex<Vec<News>>,
    index: Mutex<Option<(EpisodeIndex, FactIndex)>>,
    bytes: AtomicUsize,
}

impl Indexes {
    pub fn new(config: Arc<Config>) -> Self {
        let open = Mutex::new(Open { scopes: LruCache::unbounded(), bytes: 0 });
        Self { config, most_bytes: MOST_BYTES, open }
    }

    pub fn tell(&self, scope: Scope, news: News) {
        let mut open = self.open.lock();
        let Some(slot) = open.scopes.peek(&scope).cloned() else { return };
        let mut waiting = slot.news.lock();
        waiting.push(news);
        if matches!(news, News::Erased) || waiting.len() > MOST_NEWS {
            open.scopes.pop(&scope);
            open.bytes -= slot.bytes.load(Relaxed);
        }
    }

    pub fn search(&self, store: &Store, query: &Query) -> Result<Found> {
        let mut found = self.search_one(store, query)?;
        if let Some(scope) = query.earlier {
            let earlier = self.search_one(store, &Query { scope, ..query.clone() })?;
            merge(&mut found.episodes, earlier.episodes, query.limit);
            merge(&mut found.facts, earlier.facts, query.limit);
        }
        Ok(found)
    }

    /// Builds the scope's index if it is cold, which takes time in proportion to the scope.
    fn search_one(&self, store: &Store, query: &Query) -> Result<Found> {
        let slot = self.open.lock().scopes.get_or_insert(query.scope, Arc::default).clone();
        let (scope, config) = (query.scope, &*self.config);
        let mut held = slot.index.lock();
        // Taken out of its slot while it changes, so that a panic leaves nothing half done.
        let (mut episodes, mut facts) = match held.take() {
            Some(index) => index,
            None => (
                EpisodeIndex::build(store, config, scope)?,
                FactIndex::build(store, config, scope)?,
            ),
        };
        let news = std::mem::take(&mut *slot.news.lock());
        episodes.catch_up(store, config, scope, &news)?;
        if news.iter().any(|news| matches!(news, News::Facts)) {
            facts = FactIndex::build(store, config, scope)?;
        }
        let terms = Terms::of(&config.search_words, &query.text);
        let of_facts = facts.scores(query, &terms);
        let found_facts = facts.best(store, query, &of_facts)?;
        let scores = ranking::scores(&episodes, config, query, &terms, &facts.citations(&of_facts));
        let found_episodes =
            read_best(store, query, &scores, |place| (scope, episodes.entries[place].id))?;
        self.weigh(scope, &slot, episodes.bytes() + facts.bytes());
        *held = Some((episodes, facts));
        Ok(Found { episodes: found_episodes, facts: found_facts, ..Found::default() })
    }

    /// Closes the indexes that were used longest ago, until the rest fit.
    fn weigh(&self, scope: Scope, slot: &Arc<Slot>, bytes: usize) {
        let mut open = self.open.lock();
        if open.scopes.get(&scope).is_some_and(|current| Arc::ptr_eq(current, slot)) {
            open.bytes = open.bytes + bytes - slot.bytes.swap(bytes, Relaxed);
        }
        while open.bytes > self.most_bytes
            && open.scopes.len() > 1
            && let Some((_, closed)) = open.scopes.pop_lru()
        {
            open.bytes -= closed.bytes.load(Relaxed);
        }
    }
}

fn merge<R>(found: &mut Vec<(R, f32)>, more: Vec<(R, f32)>, limit: usize) {
    found.extend(more);
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.truncate(limit);
}

/// The records at the places that scored highest, each with its score.
fn read_best<R: Record>(
    store: &Store,
    query: &Query,
    scores: &[f32],
    key_at: impl Fn(usize) -> R::Key,
) -> Result<Vec<(R, f32)>> {
    let read = |place| store.get(key_at(place)).map(|found| Some((found?, scores[place])));
    best(scores, query).into_iter().map(read).filter_map(Result::transpose).collect()
}

/// The places of the highest positive scores, the best first. Of equals, the later comes first.
fn best(scores: &[f32], query: &Query) -> Vec<usize> {
    let limit = query.offset + query.limit;

    let falling = |&a: &usize, &b: &usize| scores[b].total_cmp(&scores[a]).then(b.cmp(&a));
    // Most scores fall below the best so far, and are passed over at once.
    let (mut places, mut floor) = (Vec::new(), 0.0);
    for (place, &score) in scores.iter().enumerate().rev() {
        if score > floor {
            places.push(place);
            if places.len() > 2 * limit {
                floor = scores[*places.select_nth_unstable_by(limit, falling).1];
                places.truncate(limit);
            }
        }
    }
    places.sort_unstable_by(falling);
    places.truncate(limit);
    places.split_off(query.offset.min(places.len()))
}
