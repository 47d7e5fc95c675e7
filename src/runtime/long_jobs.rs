//! Work that grows with someone's history or with the store, on threads beside the actor.

use std::{sync::Arc, time::Instant};

use tokio::sync::Mutex;
use tracing::{info, warn};

use super::{
    gate::{Gate, Slot},
    stream::{Input, Stream},
    tasks,
};
use crate::{
    chat::PersonId,
    mind::{Event, ExportFile, Priority, Scan},
    store::{Result, Store, StoreError},
};

/// Each may take 10 MB.
const EXPORTS_IN_MEMORY: usize = 2;

pub struct LongJobs {
    store: Store,
    stream: Stream,
    /// One at a time, so that replies keep a core.
    reads: Gate,
    exports: Gate,
    rewriting: Mutex<()>,
}

impl LongJobs {
    pub fn new(store: &Store, stream: Stream) -> Arc<Self> {
        let (reads, exports) = (Gate::new(1), Gate::new(EXPORTS_IN_MEMORY));
        Arc::new(Self { store: store.reader(), stream, reads, exports, rewriting: Mutex::new(()) })
    }

    pub async fn scan(self: Arc<Self>, scan: Scan) -> Option<Event> {
        self.read("a scan", Priority::Reply, scan.person, |store| scan.run(store)).await
    }

    /// The slot is to be held for as long as the content is.
    pub async fn read_export(
        self: &Arc<Self>,
        priority: Priority,
        person: PersonId,
        export: ExportFile,
    ) -> Option<(String, Slot)> {
        let slot = self.exports.enter(priority, person).await;
        let read = move |store: &Store| export.read(store).map(|content| (content, slot));
        let read = self.read("an export", priority, person, read);
        read.await?.inspect_err(|fault| warn!("an export could not be read: {fault}")).ok()
    }

    /// `None` if it has failed, or the actor has stopped.
    pub async fn rewrite(self: Arc<Self>) -> Option<()> {
        let (_alone, began) = (self.rewriting.lock().await, Instant::now());
        let rewrite = self.quick_stage(Store::begin_rewrite).await?;
        let copied = self.slow_stage(|| rewrite.copy()).await?;
        let replaced = self.quick_stage(|store| store.finish_rewrite(copied)).await?;
        self.slow_stage(|| replaced.delete()).await?;
        self.stream.report(Input::Event(Event::Rewritten));
        self.stream.reported().await.ok()?;
        info!("the store was rewritten without what was erased, in {:.2?}", began.elapsed());
        Some(())
    }

    /// Any failure that does not leave the store whole stops the actor.
    async fn quick_stage<T: Send + 'static>(
        &self,
        stage: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let done = self.stream.with_store(|store| match stage(store) {
            Err(fault @ StoreError::NotRewritten(_)) => {
                warn!("{fault}; it will be tried again");
                Ok(None)
            }
            done => done.map(Some),
        });
        done.await.ok()?
    }

    async fn slow_stage<T: Send + 'static>(
        &self,
        stage: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let done = tasks::blocking("a rewrite", stage).await?;
        self.quick_stage(|_| done).await
    }

    async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        what: &str,
        priority: Priority,
        person: PersonId,
        work: impl FnOnce(&Store) -> T + Send + 'static,
    ) -> Option<T> {
        let (slot, this) = (self.reads.enter(priority, person).await, self.clone());
        let read = move || {
            let _until_done = slot;
            work(&this.store)
        };
        tasks::blocking(what, read).await
    }
}
