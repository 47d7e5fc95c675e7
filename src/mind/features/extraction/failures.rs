//! The scopes in which extraction is failing, so that nobody reads the whole queue to find them.

use super::queue::{self, Batch};
use crate::mind::shared::prelude::*;

/// A queue that is longer is shown as this long, so that counting it stays quick.
pub const MOST_COUNTED: usize = 5000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Failing {
    pub(super) scope: Scope,
    pub(super) cause: String,
}

impl Owned for Failing {}
record!(Failing as "failing", key: Scope = |it| it.scope, about: |it| it.scope.owner());

/// In batches.
pub struct Backlog {
    pub waiting: usize,
    pub given_up: usize,
}

impl Backlog {
    pub fn count(store: &Store) -> Result<Self> {
        let batches = store.scan::<Batch>(()).take(MOST_COUNTED).collect::<Result<Vec<_>>>()?;
        let waiting = batches.iter().filter(|batch| !batch.is_given_up()).count();
        if batches.len() < MOST_COUNTED {
            return Ok(Self { waiting, given_up: batches.len() - waiting });
        }
        let failing = store.scan::<Failing>(()).filter_map(Result::ok);
        let theirs = failing.flat_map(|it| store.scan::<Batch>(it.scope)).take(MOST_COUNTED);
        let given_up = theirs.filter(|it| it.as_ref().is_ok_and(Batch::is_given_up)).count();
        Ok(Self { waiting, given_up })
    }
}

pub fn cause_of_failure(store: &Store) -> Result<Option<String>> {
    Ok(store.first::<Failing>(())?.map(|failing| failing.cause))
}

/// Batches are read in order, so any that has failed is at the front.
pub(super) fn clear_if_mended(cx: &mut Ctx, scope: Scope) -> Result<()> {
    let store = &mut cx.store;
    let Some(failing) = store.get::<Failing>(scope)? else { return Ok(()) };
    if store.first::<Batch>(scope)?.is_none_or(|first| first.failures == 0) {
        store.remove(&failing);
    }
    Ok(())
}

/// Gives every failed batch a fresh start, and returns how many had been given up.
pub fn retry_failed(cx: &mut Ctx) -> Result<usize> {
    let mut given_up = 0;
    for failing in cx.store.all::<Failing>(())? {
        cx.store.remove(&failing);
        for mut batch in cx.store.all_that(failing.scope, |it: &Batch| it.failures > 0)? {
            given_up += usize::from(batch.is_given_up());
            (batch.failures, batch.schema_refused) = (0, false);
            cx.store.put(&batch)?;
        }
        queue::go_on(cx, failing.scope)?;
    }
    Ok(given_up)
}
