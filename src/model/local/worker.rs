//! Keeps one model's process: starts it when there is a job, again if it dies, and ends it when idle.

use std::{
    io,
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use betimes_inference::{Choice, Job, Report, Setup};
use parking_lot::Mutex;
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::{Instant, sleep, timeout},
};
use tracing::warn;

use super::process::Process;
use crate::{
    chat::{ModelFailure, ModelResult},
    config::{ConfigError, Settings},
};

/// The reading needs this much, however small `model.context_tokens` is.
const LEAST_WINDOW: u32 = 4096;
/// A process that works reports every second. Loading from a slow disk takes longest.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
/// Nobody waits for a download longer than this.
const WAIT_FOR_FETCH: Duration = Duration::from_secs(20);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(30);

/// So that a reload keeps a model and its caches, and never loads a second copy.
static WORKERS: Mutex<Vec<Weak<Worker>>> = Mutex::new(Vec::new());

pub struct Worker {
    terms: Terms,
    orders: OnceLock<UnboundedSender<Order>>,
    is_fetching: Arc<AtomicBool>,
}

#[derive(Clone, PartialEq)]
struct Terms {
    setup: Setup,
    threads: usize,
    unload_after: Duration,
}

struct Order {
    job: Job,
    reports: UnboundedSender<Report>,
}

impl Worker {
    pub fn for_model(
        choice: Choice,
        Settings { local, model, .. }: &Settings,
    ) -> Result<Arc<Self>, ConfigError> {
        let terms = Terms {
            setup: Setup {
                choice,
                dir: super::dir(local)?,
                window: model.context_tokens().max(LEAST_WINDOW) as usize,
            },
            threads: local.threads.into(),
            unload_after: local.unload_after.to_std().unwrap_or_default(),
        };
        let mut workers = WORKERS.lock();
        workers.retain(|it| it.strong_count() > 0);
        let running = workers.iter().filter_map(Weak::upgrade).find(|it| it.terms == terms);
        Ok(running.unwrap_or_else(|| {
            let worker =
                Arc::new(Self { terms, orders: OnceLock::new(), is_fetching: Arc::default() });
            workers.push(Arc::downgrade(&worker));
            worker
        }))
    }

    pub fn begin_fetching(self: &Arc<Self>) {
        self.order(Job::Fetch);
    }

    /// Jobs are done in the order in which they come. Dropping the future interrupts this one.
    pub(super) async fn run(
        &self,
        job: Job,
        mut on_piece: impl FnMut(&str),
    ) -> ModelResult<Report> {
        let (mut reports, name) = (self.order(job), &self.terms.setup.choice.source);
        let unavailable = |cause| Err(ModelFailure::Unavailable { cause, retry_after: None });
        loop {
            return match timeout(WAIT_FOR_FETCH, reports.recv()).await {
                Err(_) if self.is_fetching.load(Relaxed) => {
                    unavailable(format!("{name} is still being fetched"))
                }
                Err(_) => continue,
                Ok(Some(Report::Piece(piece))) => {
                    on_piece(&piece);
                    continue;
                }
                Ok(Some(Report::Unusable(cause))) => unavailable(cause),
                Ok(Some(Report::TooLong(cause))) => Err(ModelFailure::TooLarge(cause)),
                Ok(Some(Report::Refused(cause))) => Err(ModelFailure::Refused(cause)),
                Ok(Some(report)) => Ok(report),
                Ok(None) => unavailable(format!(
                    "{name} stopped in the middle of its work, and is started again"
                )),
            };
        }
    }

    fn order(&self, job: Job) -> UnboundedReceiver<Report> {
        let orders = self.orders.get_or_init(|| {
            let (orders, queue) = unbounded_channel();
            let (terms, is_fetching) = (self.terms.clone(), self.is_fetching.clone());
            tokio::spawn(Keeper { terms, is_fetching, process: None, failed: None }.serve(queue));
            orders
        });
        let (reports, answers) = unbounded_channel();
        let _shut_down = orders.send(Order { job, reports });
        answers
    }
}

struct Keeper {
    terms: Terms,
    is_fetching: Arc<AtomicBool>,
    process: Option<Process>,
    /// When and why the model could last not be fetched or loaded.
    failed: Option<(Instant, String)>,
}

impl Keeper {
    async fn serve(mut self, mut queue: UnboundedReceiver<Order>) {
        while let Some(order) = self.next_order(&mut queue).await {
            let outcome = match order.job {
                Job::Fetch if self.process.is_some() => continue,
                Job::Fetch => self.start().await.map(drop).inspect_err(|cause| warn!("{cause}")),
                _ if order.reports.is_closed() => continue,
                _ => self.carry_out(&order).await,
            };
            if let Err(cause) = outcome {
                let _gone = order.reports.send(Report::Unusable(cause));
            }
        }
    }

    async fn next_order(&mut self, queue: &mut UnboundedReceiver<Order>) -> Option<Order> {
        if let Some(process) = &mut self.process {
            tokio::select! {
                biased;
                // Between jobs it says nothing, unless by ending.
                _ = process.report() => self.warn_of_stop("its process ended"),
                order = queue.recv() => return order,
                () = sleep(self.terms.unload_after) => {}
            }
            self.process = None;
        }
        queue.recv().await
    }

    /// A process with its model on disk, though not yet loaded.
    async fn start(&mut self) -> Result<Process, String> {
        if let Some((_, cause)) =
            self.failed.as_ref().filter(|(at, _)| at.elapsed() < REST_AFTER_FAILURE)
        {
            return Err(cause.clone());
        }
        let fetch = async {
            let mut process = Process::start(&self.terms.setup, self.terms.threads).await?;
            process.send(&Job::Fetch).await?;
            io::Result::Ok((process.report().await?, process))
        };
        self.is_fetching.store(true, Relaxed);
        let fetched = fetch.await;
        self.is_fetching.store(false, Relaxed);
        match fetched {
            Ok((Report::Unusable(cause), _)) => Err(self.rest(cause)),
            Ok((_, process)) => Ok(process),
            Err(cause) => {
                Err(format!("{} cannot be started: {cause}", self.terms.setup.choice.source))
            }
        }
    }

    fn rest(&mut self, cause: String) -> String {
        self.failed.insert((Instant::now(), cause)).1.clone()
    }

    /// A job of which nothing has been passed on gets a second process.
    async fn carry_out(&mut self, order: &Order) -> Result<(), String> {
        let mut has_answered = false;
        for _ in 0..2 {
            let mut process = match self.process.take() {
                Some(process) => process,
                None => self.start().await?,
            };
            match relay(&mut process, order, &mut has_answered).await {
                Ok(Report::Unusable(cause)) => return Err(self.rest(cause)),
                Ok(last) => {
                    (self.process, has_answered) = (Some(process), true);
                    let _gone = order.reports.send(last);
                }
                Err(cause) => self.warn_of_stop(cause),
            }
            if has_answered || order.reports.is_closed() {
                return Ok(());
            }
        }
        let name = &self.terms.setup.choice.source;
        Err(self
            .rest(format!("{name} stopped twice in a row; the machine may lack the memory for it")))
    }

    fn warn_of_stop(&self, cause: impl std::fmt::Display) {
        warn!(
            "{} stopped, and is started again when it is needed: {cause}",
            self.terms.setup.choice.source
        );
    }
}

/// Passes the job's pieces on, and returns its last report.
async fn relay(
    process: &mut Process,
    Order { job, reports }: &Order,
    has_answered: &mut bool,
) -> io::Result<Report> {
    let silent = |_| io::Error::other("it no longer answered");
    timeout(LONGEST_SILENCE, process.send(job)).await.map_err(silent)??;
    let (mut open_jobs, mut is_wanted) = (1, true);
    loop {
        let report = tokio::select! {
            report = timeout(LONGEST_SILENCE, process.report()) => report.map_err(silent)??,
            () = reports.closed(), if is_wanted => {
                (open_jobs, is_wanted) = (open_jobs + 1, false);
                process.send(&Job::Rest).await?;
                continue;
            }
        };
        open_jobs -= usize::from(report.is_last());
        match report {
            _ if open_jobs == 0 => return Ok(report),
            Report::Unusable(_) => return Ok(report),
            Report::Piece(_) => *has_answered |= reports.send(report).is_ok(),
            _ => {}
        }
    }
}
