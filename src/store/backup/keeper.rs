//! The thread that makes the automatic backups when they are due, beside whoever writes.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use chrono::{NaiveDate, Utc};
use tracing::warn;

use super::{Automatic, automatic::Unsaved, files::Era};
use crate::store::{Result, Store, StoreError};

const LOOKS_EVERY: Duration = Duration::from_millis(250);
const TRY_AGAIN: Duration = Duration::from_secs(10 * 60);
/// Seldom, so that a clock that is wrong for a moment is unlikely to be asked.
const TIDIES_EVERY: Duration = Duration::from_secs(3600);
/// Between two renewals of the day's backup.
const LEAST_REST: Duration = Duration::from_secs(60);
/// So that renewing takes a thousandth of the time at most, however large the store.
const REST_PER_WORK: u32 = 1000;

/// Dropping it gives up a backup that is under way.
pub struct Keeper {
    /// Nothing is sent. The thread ends when this is gone.
    running: Option<Sender<()>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Keeper {
    /// A backup reads every record. If it meets damage, `on_damage` is called and the keeper ends.
    pub fn start(store: &Store, on_damage: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let (running, stop) = mpsc::channel();
        let backups = store.backups.clone();
        let keep = move || {
            let kept = backups.map_or(Ok(()), |backups| Rounds::new(backups).keep(&stop));
            kept.inspect_err(|_| on_damage())
        };
        let thread = thread::Builder::new().name("backups".to_owned()).spawn(keep)?;
        Ok(Self { running: Some(running), thread: Some(thread) })
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Returns the damage, if it has met any.
    pub fn stop(&mut self) -> Result<()> {
        self.running = None;
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _reported = self.stop();
    }
}

struct Rounds {
    backups: Arc<Automatic>,
    /// The day and the era for which a backup was last made, or tried.
    covered: Option<(NaiveDate, Era)>,
    renew_at: Instant,
    tidy_at: Instant,
    was_suspect: bool,
}

impl Rounds {
    fn new(backups: Arc<Automatic>) -> Self {
        // A kill may have left those that the latest replaces.
        let names = backups.folder.thin_out_backups().and_then(|()| backups.folder.backups());
        let latest = names.ok().and_then(|names| names.first().copied());
        let covered = latest.filter(|_| backups.store.was_read).map(|it| (it.day, it.era));
        let now = Instant::now();
        Self { backups, covered, renew_at: now + LEAST_REST, tidy_at: now, was_suspect: false }
    }

    fn keep(mut self, stop: &Receiver<()>) -> Result<()> {
        loop {
            self.tidy(Instant::now());
            self.look(Instant::now(), || stop.try_recv() == Err(TryRecvError::Empty))?;
            if stop.recv_timeout(LOOKS_EVERY) != Err(RecvTimeoutError::Timeout) {
                return Ok(());
            }
        }
    }

    fn tidy(&mut self, now: Instant) {
        if now >= self.tidy_at {
            self.tidy_at = now + TIDIES_EVERY;
            if let Err(error) = self.backups.folder.clear_what_is_long_aside() {
                warn!("what a restore set aside could not be removed: {error}");
            }
        }
    }

    fn look(&mut self, now: Instant, goes_on: impl Fn() -> bool) -> Result<()> {
        let wanted = (Utc::now().date_naive(), self.backups.era());
        // A read that has failed elsewhere is reason to read it all.
        let is_suspect = self.backups.store.current().disk.is_suspect();
        let is_newly_suspect = !std::mem::replace(&mut self.was_suspect, is_suspect) && is_suspect;
        let is_due = self.backups.take_want() || now >= self.renew_at;
        let is_stale = is_due && self.backups.has_unsaved_changes();
        if self.covered == Some(wanted) && !is_newly_suspect && !is_stale {
            return Ok(());
        }
        let began = Instant::now();
        match self.backups.make(wanted.0, goes_on) {
            Ok(()) => self.renew_at = now + LEAST_REST.max(began.elapsed() * REST_PER_WORK),
            Err(Unsaved::Store(damage @ StoreError::Damaged(_))) => return Err(damage),
            // A new generation has begun, or the process is ending.
            Err(Unsaved::Store(StoreError::Retired)) => {}
            Err(fault) => {
                warn!("{fault}; it will be tried again");
                self.renew_at = now + TRY_AGAIN;
            }
        }
        self.covered = Some(wanted);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::{ANA, folder, note};

    #[test]
    fn the_day_s_backup_is_renewed_after_a_rest_and_only_if_something_has_changed() {
        let (_dir, folder) = folder();
        let mut store = folder.open_or_create().unwrap();
        let mut rounds = Rounds::new(store.backups.clone().unwrap());
        let mut latest_after = |hours: u64| {
            rounds.look(Instant::now() + Duration::from_secs(hours * 3600), || true).unwrap();
            folder.backups().unwrap()[0].number
        };
        assert_eq!([latest_after(0), latest_after(100)], [1, 1]);
        store.put(&note(ANA, 1, "new")).unwrap();
        store.commit().unwrap();
        assert_eq!([latest_after(0), latest_after(200), latest_after(300)], [1, 2, 2]);
    }
}
