//! Searches, embeddings and monitors, beside the actor.

use std::{sync::Arc, time::Duration};

use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};
use tracing::warn;

use crate::{
    chat::{Bill, ModelResult},
    config::Config,
    memory::{
        Embeddings,
        search::{Found, Indexes, Query, Reranking},
    },
    mind::{Recall, Survey, awareness::Report},
    model::{Models, TextKind},
    store::{Result, Store, StoreError},
};

const READERS: usize = 4;
/// After these a reply goes on with what it has. A cold index is still built, for the next.
const INDEX_WAIT: Duration = Duration::from_millis(200);
/// A server that it listens to holds far more, and nobody there minds a moment.
const GROUP_INDEX_WAIT: Duration = Duration::from_secs(5);
const REPLY_MODEL_WAIT: Duration = Duration::from_millis(1500);
const SEARCH_MODEL_WAIT: Duration = Duration::from_secs(10);

/// A reload makes a new one, since the indexes depend on the words and on the embedding model.
pub struct SearchService {
    pub config: Arc<Config>,
    pub indexes: Indexes,
    store: Store,
    pub models: Models,
    readers: Arc<Semaphore>,
    /// Background embeddings go one call at a time.
    embedding: Semaphore,
    /// So do the monitors' passes, which leaves readers free for replies.
    surveying: Semaphore,
}

impl SearchService {
    pub fn new(config: Arc<Config>, models: Models, store: &Store) -> Arc<Self> {
        Arc::new(Self {
            models,
            indexes: Indexes::new(config.clone()),
            config,
            store: store.reader(),
            readers: Arc::new(Semaphore::new(READERS)),
            embedding: Semaphore::new(1),
            surveying: Semaphore::new(1),
        })
    }

    /// Reads what is committed, on a thread that may block.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (permit, this) = (self.readers.clone().acquire_owned().await, self.clone());
        let read = spawn_blocking(move || {
            let _until_done = permit;
            work(&this.store)
        });
        read.await.map_err(|broken| StoreError::Io(broken.into()))?
    }

    pub async fn search(self: &Arc<Self>, recall: Recall) -> Result<Found> {
        let (query, bill) = self.embedded(recall, SEARCH_MODEL_WAIT).await;
        let (query, reranking) = Reranking::widen(&self.config, query);
        let found = self.reranked(self.look_up(query).await?, reranking, SEARCH_MODEL_WAIT).await;
        Ok(Found { bill, ..found })
    }

    pub async fn recall_for_reply(self: &Arc<Self>, recall: Recall) -> Found {
        let (query, bill) = self.embedded(recall, REPLY_MODEL_WAIT).await;
        let (query, reranking) = Reranking::widen(&self.config, query);
        let patience = if query.scope.is_group() { GROUP_INDEX_WAIT } else { INDEX_WAIT };
        let found = timeout(patience, self.look_up(query)).await.ok();
        let found = found.and_then(|found| found.inspect_err(|error| warn!("{error}")).ok());
        Found {
            bill,
            ..self.reranked(found.unwrap_or_default(), reranking, REPLY_MODEL_WAIT).await
        }
    }

    pub async fn survey(self: &Arc<Self>, survey: Survey) -> Result<Report> {
        let (_one_at_a_time, config) = (self.surveying.acquire().await, self.config.clone());
        let report = self.read(move |store| Ok(survey.run(store, &config))).await?;
        report.failures().for_each(|(monitor, cause)| warn!("monitor {monitor} failed: {cause}"));
        Ok(report)
    }

    pub async fn embed_in_background(&self, texts: &[String]) -> ModelResult<Embeddings> {
        let _one_at_a_time = self.embedding.acquire().await;
        self.models.embed(texts, TextKind::Episode).await
    }

    async fn embedded(&self, Recall { query, embed }: Recall, patience: Duration) -> (Query, Bill) {
        let Some(text) = embed else { return (query, Bill::default()) };
        let embedded = timeout(patience, self.models.embed(&[text], TextKind::Query)).await;
        let Embeddings { mut vectors, bill } =
            embedded.ok().and_then(|it| it.ok()).unwrap_or_default();
        (Query { embedding: vectors.pop(), ..query }, bill)
    }

    async fn reranked(
        &self,
        found: Found,
        reranking: Option<Reranking>,
        patience: Duration,
    ) -> Found {
        let Some(reranking) = reranking.filter(|_| !found.episodes.is_empty()) else {
            return found;
        };
        let passages = reranking.passages(&self.config, &found);
        let scores = timeout(patience, self.models.rerank(&reranking.query, &passages)).await;
        reranking.finish(found, &scores.ok().flatten().unwrap_or_default())
    }

    async fn look_up(self: &Arc<Self>, query: Query) -> Result<Found> {
        let this = self.clone();
        self.read(move |store| this.indexes.search(store, &query)).await
    }
}
