//! sled meets damage with an error, a panic or an endless loop. Each becomes a [`Sign`] here.

use std::{
    io::{self, ErrorKind},
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use super::Disk;
use crate::store::{Result, StoreError, error::Sign};

const WATCHED: &str = "store check";
/// Patience is counted in these, so that none is spent while the process is suspended.
const TICK: Duration = Duration::from_millis(100);

impl Disk {
    /// Every use of sled goes through this.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match caught(work) {
            Err(StoreError::Damaged(_)) if self.is_retired() => Err(StoreError::Retired),
            Err(damage @ StoreError::Damaged(_)) => {
                if !self.suspect.swap(true, Ordering::SeqCst) {
                    // To close, sled would wait for threads that the damage may have ended.
                    std::mem::forget(self.tree.clone());
                }
                Err(damage)
            }
            outcome => outcome,
        }
    }

    pub fn is_suspect(&self) -> bool {
        self.suspect.load(Ordering::SeqCst)
    }

    pub(super) fn is_retired(&self) -> bool {
        self.retired.load(Ordering::SeqCst)
    }
}

/// Does the work on a thread of its own, which is given up once it shows no progress for so long.
pub fn watched<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce(&dyn Fn()) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (idle_ticks, (sender, outcome)) = (Arc::new(AtomicU64::new(0)), mpsc::channel());
    let ticks = idle_ticks.clone();
    let work = move || drop(sender.send(caught(|| work(&|| ticks.store(0, Ordering::Relaxed)))));
    thread::Builder::new().name(WATCHED.to_owned()).spawn(work)?;
    while u128::from(idle_ticks.fetch_add(1, Ordering::Relaxed)) * TICK.as_millis()
        < patience.as_millis()
    {
        if let Ok(outcome) = outcome.recv_timeout(TICK) {
            return outcome;
        }
    }
    Err(Sign::Endless.into())
}

fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        // sled also panics when the system refuses it a thread, and that is no damage.
        let text = panic.downcast_ref::<String>().and_then(|text| text.split_once("Os { code: "));
        let code = text.and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
        Err(code.map_or(Sign::Garbled.into(), |code| io::Error::from_raw_os_error(code).into()))
    })
}

/// Such a panic is reported as damage, and its own text would only bury that.
pub fn hush_panics_over_damage() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_in_sled = panic.location().is_some_and(|place| place.file().contains("/sled-0."));
        if !is_in_sled && thread::current().name() != Some(WATCHED) {
            usual(panic);
        }
    }));
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        match error {
            sled::Error::Io(cause) if !is_of_a_missing_part(&cause) => Self::Io(cause),
            _ => Sign::Garbled.into(),
        }
    }
}

fn is_of_a_missing_part(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::NotFound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_panics_or_never_ends_is_taken_for_damage_unless_the_system_is_the_cause() {
        let panics = watched::<()>(Duration::MAX, |_| panic!("a page is missing"));
        assert!(matches!(panics, Err(StoreError::Damaged(Sign::Garbled))));

        let refusal = io::Error::from_raw_os_error(11);
        let starved = watched::<()>(Duration::MAX, move |_| panic!("no thread: {refusal:?}"));
        assert!(matches!(starved, Err(StoreError::Io(_))));

        let (_held, never) = mpsc::channel::<()>();
        let hangs = watched(TICK, move |_| Ok(never.recv()));
        assert!(matches!(hangs, Err(StoreError::Damaged(Sign::Endless))));
    }
}
