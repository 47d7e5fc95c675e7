//! Work beside the actor. A panic in it is logged, and costs that one piece of work.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tokio::task::spawn_blocking;
use tokio_util::task::AbortOnDropHandle;
use tracing::error;

use super::stream::{Input, Job, Stream};
use crate::{
    chat::{ModelFailure, ModelResult},
    mind::Event,
};

/// `None` if it panics.
pub async fn caught<T>(what: &str, work: impl Future<Output = T>) -> Option<T> {
    AssertUnwindSafe(work).catch_unwind().await.inspect_err(|_| log_panic(what)).ok()
}

/// The same on a thread that may block. It runs to its end even if the future is dropped.
pub async fn blocking<T: Send + 'static>(
    what: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let ended = spawn_blocking(work).await;
    if ended.as_ref().is_err_and(|fault| fault.is_panic()) {
        log_panic(what);
    }
    ended.ok()
}

/// Reports the event that the work ends in, or else `failure`. Dropping the handle cuts it off.
pub fn spawn(
    stream: &Stream,
    job: Job,
    work: impl Future<Output = Option<Event>> + Send + 'static,
    failure: Option<Event>,
) -> AbortOnDropHandle<()> {
    let stream = stream.clone();
    AbortOnDropHandle::new(tokio::spawn(async move {
        let event = caught("a call or a search", work).await.flatten();
        stream.report(Input::Ended(job, event.or(failure)));
    }))
}

/// Any other failure would count against a model that is well.
pub fn own_fault<T>() -> ModelResult<T> {
    Err(ModelFailure::Refused("the call met a bug in Betimes".to_owned()))
}

fn log_panic(what: &str) {
    error!("{what} panicked, and counts as failed; this is a bug in Betimes");
}
