//! The thread that makes the automatic backups when they are due, beside whoever writes.

use std::{
    io,
    sync::{
        Arc,
        atomic::Ordering,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use chrono::{NaiveDate, Utc};
use tracing::warn;

use super::aside::KEPT_FOR;
use crate::store::{Result, Store, home::Home};

const LOOKS_EVERY: Duration = Duration::from_millis(250);
const TRY_AGAIN: Duration = Duration::from_secs(10 * 60);
/// Seldom, so that a clock that is wrong for a moment is unlikely to be asked.
const TIDIES_EVERY: Duration = Duration::from_secs(3600);
/// Between two renewals of the day's backup.
const LEAST_REST: Duration = Duration::from_secs(60);
/// So that renewing takes a thousandth of the time at most, however large the store.
const REST_PER_WORK: u32 = 1000;
/// Anyone can call for a backup, by removing something. So each is paid for with this many times
/// its length, and backups take a tenth of the time at most.
const TIME_PER_WORK: u32 = 10;
/// So much may be owed, so that only a long run of them has to wait.
const CREDIT: Duration = Duration::from_secs(5 * 60);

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
        let home = store.home.clone();
        let keep = move || {
            let kept = home.map_or(Ok(()), |home| Rounds::new(home).keep(&stop));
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
    home: Arc<Home>,
    /// The day and the count of erasures for which a backup was last made, or tried.
    covered: Option<(NaiveDate, u64)>,
    /// The commit that it was of.
    tried: u64,
    renew_at: Instant,
    paid_at: Instant,
    tidy_at: Instant,
    was_suspect: bool,
}

impl Rounds {
    fn new(home: Arc<Home>) -> Self {
        // A kill may have left those that the latest replaces, or come before a rewrite's backup.
        let names = home.folder.thin_out_backups().and_then(|()| home.folder.backups());
        let latest = names.ok().and_then(|names| names.first().copied());
        let latest = latest.filter(|it| home.disk.was_read && it.era == home.era());
        let (covered, now) = (latest.map(|it| (it.day, it.era.erasures)), Instant::now());
        let renew_at = now + LEAST_REST;
        Self { home, covered, tried: 0, renew_at, paid_at: now, tidy_at: now, was_suspect: false }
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
            if let Err(error) = self.home.folder.clear_aside(|since| since + KEPT_FOR <= Utc::now())
            {
                warn!("what a restore set aside could not be removed: {error}");
            }
        }
    }

    fn look(&mut self, now: Instant, goes_on: impl Fn() -> bool) -> Result<()> {
        if self.paid_at > now + CREDIT {
            return Ok(());
        }
        let (tally, is_suspect) = (self.home.tally(), self.home.disk.current().is_suspect());
        let present = (Utc::now().date_naive(), tally.erasures);
        // A read that has failed elsewhere is reason to read it all.
        let is_newly_suspect = !std::mem::replace(&mut self.was_suspect, is_suspect) && is_suspect;
        let is_due = self.home.wanted.load(Ordering::SeqCst) > self.tried || now >= self.renew_at;
        let is_stale = is_due && self.home.has_unsaved_changes();
        if self.covered == Some(present) && !is_newly_suspect && !is_stale {
            return Ok(());
        }
        let began = Instant::now();
        self.renew_at = match self.home.back_up(present.0, goes_on)? {
            true => now + LEAST_REST.max(began.elapsed() * REST_PER_WORK),
            false => now + TRY_AGAIN,
        };
        (self.covered, self.tried) = (Some(present), tally.commits);
        self.paid_at = self.paid_at.max(now) + began.elapsed() * TIME_PER_WORK;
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
        let mut rounds = Rounds::new(store.home.clone().unwrap());
        let mut latest_after = |hours: u64| {
            rounds.look(Instant::now() + Duration::from_secs(hours * 3600), || true).unwrap();
            folder.backups().unwrap()[0].number
        };
        assert_eq!([latest_after(0), latest_after(100)], [1, 1]);
        store.put(&note(ANA, 1, "new")).unwrap();
        store.commit().unwrap();
        assert_eq!([latest_after(0), latest_after(200), latest_after(300)], [1, 2, 2]);
    }

    #[test]
    fn a_long_run_of_removals_has_to_wait_and_is_then_backed_up_at_once() {
        let (_dir, folder) = folder();
        let mut store = folder.open_or_create().unwrap();
        let (mut rounds, now) = (Rounds::new(store.home.clone().unwrap()), Instant::now());
        // Each backup takes some time, so the first uses up what is left.
        rounds.paid_at = now + CREDIT;
        let latest_at = [now, now, now, now + CREDIT].map(|at| {
            store.put(&note(ANA, store.home.as_ref().unwrap().tally().commits, "")).unwrap();
            store.note_erasure();
            store.commit().unwrap();
            rounds.look(at, || true).unwrap();
            folder.backups().unwrap()[0].number
        });
        assert_eq!(latest_at, [1, 1, 1, 2]);
    }
}
