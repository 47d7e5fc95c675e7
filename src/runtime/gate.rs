//! A few slots, given out by priority and then to people in turn.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use super::{fair_queue::FairQueue, tasks};
use crate::{chat::PersonId, mind::Priority};

pub struct Gate(mpsc::UnboundedSender<Waiter>);

/// Free again once it is dropped.
pub struct Slot {
    _permit: Option<OwnedSemaphorePermit>,
}

type Waiter = (Priority, PersonId, oneshot::Sender<OwnedSemaphorePermit>);

impl Gate {
    pub fn new(slots: usize) -> Self {
        Self::paced(slots, || async {})
    }

    /// `pace` is awaited before each slot is given out. Who gets it is decided only afterwards, so
    /// that having waited at a rate limit keeps nobody ahead of someone more urgent.
    pub fn paced<F>(slots: usize, pace: impl Fn() -> F + Send + 'static) -> Self
    where
        F: Future<Output = ()> + Send,
    {
        let (gate, mut arrivals) = mpsc::unbounded_channel::<Waiter>();
        let (slots, mut waiting) = (Arc::new(Semaphore::new(slots)), FairQueue::default());
        tokio::spawn(async move {
            while let Ok(slot) = slots.clone().acquire_owned().await {
                let first = if waiting.is_empty() { arrivals.recv().await } else { None };
                if arrivals.is_closed() {
                    break;
                }
                tasks::caught("a rate limit", pace()).await;
                let later = std::iter::from_fn(|| arrivals.try_recv().ok());
                for (priority, person, waiter) in first.into_iter().chain(later) {
                    waiting.push(priority, &[person], waiter);
                }
                let mut next = std::iter::from_fn(|| waiting.pop());
                let _gone = next.find(|waiter| !waiter.is_closed()).map(|it| it.send(slot));
            }
        });
        Self(gate)
    }

    /// Dropping the future gives up its place.
    pub async fn enter(&self, priority: Priority, person: PersonId) -> Slot {
        let (waiter, admitted) = oneshot::channel();
        let _shut_down = self.0.send((priority, person, waiter));
        Slot { _permit: admitted.await.ok() }
    }
}
