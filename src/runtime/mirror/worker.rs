//! A running bot's mirror, on a thread of its own. The bot never waits for it.

use std::{
    io,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use backon::{BackoffBuilder, ExponentialBuilder};
use futures::executor::block_on;
use tokio::sync::oneshot;
use tracing::{info, warn};

use super::{Mirror, Pass, Report};
use crate::{
    mind::mirror::{self, Backlog},
    runtime::{Handle, Unavailable, blame},
    store::Store,
};

/// What changes within this shares a transaction there, and a commit here.
const POLL: Duration = Duration::from_millis(500);
/// Shorter than any restart. The driver would reconnect in silence, perhaps to a restored copy.
const PING: Duration = Duration::from_secs(2);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);

type Job = (Pass, oneshot::Sender<Result<Report>>);

/// The thread ends with the last of these.
#[derive(Clone)]
pub struct Worker(Option<mpsc::Sender<Job>>);

impl Worker {
    pub async fn start(bot: Handle) -> Result<Self> {
        if bot.config().settings.graph.url.is_none() {
            return Ok(Self(None));
        }
        let (store, (asking, jobs)) =
            (bot.read(|store| Ok(store.reader())).await?, mpsc::channel());
        let work = Work { bot, store, jobs, asked: None, trouble: None, has_caught_up: false };
        let started: io::Result<_> =
            thread::Builder::new().name("mirror".into()).spawn(|| work.run());
        Ok(started.map(|_| Self(Some(asking)))?)
    }

    pub async fn make(&self, pass: Pass) -> Result<Report> {
        let (answer, report) = oneshot::channel();
        let jobs =
            self.0.as_ref().context("the running bot was started without graph.url; restart it")?;
        let _stopping = jobs.send((pass, answer));
        report.await.map_err(|_| Unavailable::Stopping)?
    }
}

struct Work {
    bot: Handle,
    store: Store,
    jobs: Receiver<Job>,
    asked: Option<Job>,
    /// As last logged.
    trouble: Option<String>,
    has_caught_up: bool,
}

impl Work {
    fn run(mut self) {
        let delays = || {
            ExponentialBuilder::new().with_max_delay(LONGEST_BACKOFF).without_max_times().build()
        };
        let mut backoff = delays();
        loop {
            let pause = match self.while_connected() {
                Ok(()) => Duration::MAX,
                Err(fault) if matches!(fault.downcast_ref(), Some(Unavailable::Stopping)) => return,
                Err(fault) => {
                    if std::mem::take(&mut self.has_caught_up) {
                        backoff = delays();
                    }
                    self.report(fault);
                    backoff.next().unwrap_or(LONGEST_BACKOFF)
                }
            };
            if self.wait(pause).is_err() {
                return;
            }
        }
    }

    /// Returns once there is nothing to keep up, or at the first fault.
    fn while_connected(&mut self) -> Result<()> {
        let (bot, config) = (self.bot.clone(), self.bot.config());
        let has_work = |store: &Store| {
            anyhow::Ok(config.settings.graph.mirrors_any() || mirror::is_in_use(store)?)
        };
        if self.asked.is_none() && !has_work(&self.store)? {
            return Ok(());
        }
        let mut tell = |progress| Ok(block_on(bot.request(|cx| mirror::note(cx, progress)))?);
        let mut mirror = Mirror::open(&config, self.store.reader(), &mut tell)?;
        // While the two were apart, either may have been restored, emptied or set up anew.
        let (mut needs_repair, mut pinged) = (true, Instant::now());
        loop {
            mirror.config = bot.config();
            if let Some(&(pass, _)) = self.asked.as_ref() {
                while mirror.apply_some()? {}
                let report = mirror.make(pass)?;
                needs_repair &= pass != Pass::Repair;
                self.answer(Ok(report));
            }
            if !has_work(&self.store)? {
                return Ok(());
            }
            if std::mem::take(&mut needs_repair) || Backlog::of(&self.store)?.is_incomplete {
                mirror.make(Pass::Repair)?;
            }
            while mirror.apply_some()? {}
            if !std::mem::replace(&mut self.has_caught_up, true) {
                self.trouble = None;
                info!(
                    "{:#}",
                    blame(&config.cast.me, anyhow::anyhow!("the mirror in Neo4j is up to date"))
                );
            }
            if pinged.elapsed() >= PING {
                mirror.neo4j.ping()?;
                pinged = Instant::now();
            }
            self.wait(POLL)?;
        }
    }

    fn wait(&mut self, pause: Duration) -> Result<(), Unavailable> {
        match self.jobs.recv_timeout(pause) {
            Ok(job) => self.asked = Some(job),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Unavailable::Stopping),
        }
        Ok(())
    }

    fn report(&mut self, fault: anyhow::Error) {
        let cause = format!("{fault:#}");
        if self.trouble.replace(cause.clone()).as_ref() != Some(&cause) {
            let line = anyhow::anyhow!("the mirror waits, and the bot goes on: {cause}");
            warn!("{:#}", blame(&self.bot.config().cast.me, line));
        }
        self.answer(Err(fault));
    }

    fn answer(&mut self, outcome: Result<Report>) {
        if let Some((_, asker)) = self.asked.take() {
            let _gone = asker.send(outcome);
        }
    }
}
