//! A model's process: it takes jobs on standard input, and reports on standard output.

use std::{
    fs,
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;

use crate::{
    chat::{ChatModel, TooLong},
    library::{Library, Progress},
    protocol::{Job, Report, Role, Setup},
    search::{Embedder, Reranker},
    speech::Transcriber,
};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// Long work looks at it often, and gives up once another job waits.
pub struct Interruption {
    waiting_jobs: Arc<AtomicUsize>,
    last_beat: Mutex<Instant>,
}

#[derive(Debug, thiserror::Error)]
#[error("another job came")]
struct Interrupted;

impl Interruption {
    pub fn check(&self) -> Result<()> {
        ensure!(self.waiting_jobs.load(Ordering::Relaxed) == 0, Interrupted);
        let mut last_beat = self.last_beat.lock();
        if last_beat.elapsed() >= HEARTBEAT {
            *last_beat = Instant::now();
            send(&Report::Working)?;
        }
        Ok(())
    }
}

enum Model {
    Chat(Box<ChatModel>),
    Embeddings(Box<Embedder>),
    Reranker(Box<Reranker>),
    Transcription(Box<Transcriber>),
}

/// The process ends with its input, even in the middle of a job, so it never outlives the bot.
pub fn serve() -> Result<()> {
    let setup: Setup = serde_json::from_str(&io::stdin().lines().next().context("no set-up")??)?;
    // Short of memory, Linux then ends this process and no other.
    let _elsewhere = fs::write("/proc/self/oom_score_adj", "1000");
    let (waiting_jobs, (queue, jobs)) = (Arc::<AtomicUsize>::default(), mpsc::channel());
    let interruption =
        Interruption { waiting_jobs: waiting_jobs.clone(), last_beat: Instant::now().into() };
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            waiting_jobs.fetch_add(1, Ordering::Relaxed);
            let _ended = queue.send(line);
        }
        std::process::exit(0);
    });
    let mut model = None;
    for line in jobs {
        interruption.waiting_jobs.fetch_sub(1, Ordering::Relaxed);
        send(&work(&setup, &mut model, serde_json::from_str(&line)?, &interruption))?;
    }
    Ok(())
}

fn work(setup: &Setup, model: &mut Option<Model>, job: Job, interruption: &Interruption) -> Report {
    let unusable = |cause: anyhow::Error| Report::Unusable(format!("{cause:#}"));
    let model = match (&job, model) {
        (Job::Rest, _) => return Report::Done,
        (Job::Fetch, _) => {
            let fetched = Library::at(&setup.dir).fetch(&setup.choice, Progress::Lines);
            return fetched.map_or_else(unusable, |()| Report::Done);
        }
        (_, Some(model)) => model,
        (_, unloaded) => match Model::load(setup) {
            Ok(model) => unloaded.insert(model),
            Err(cause) => return unusable(cause),
        },
    };
    model.run(job, interruption).unwrap_or_else(|cause| match cause {
        _ if cause.is::<Interrupted>() => Report::Interrupted,
        _ if cause.is::<TooLong>() => Report::TooLong(cause.to_string()),
        _ => Report::Refused(format!("{cause:#}")),
    })
}

impl Model {
    fn load(Setup { choice, dir, window }: &Setup) -> Result<Self> {
        let files = Library::at(dir).to_load(choice)?;
        let model = match choice.role {
            Role::Chat => ChatModel::load(&files, *window).map(|it| Self::Chat(it.into())),
            Role::Embeddings => Embedder::load(&files.model).map(|it| Self::Embeddings(it.into())),
            Role::Reranker => Reranker::load(&files.model).map(|it| Self::Reranker(it.into())),
            Role::Transcription => {
                Transcriber::load(&files.model).map(|it| Self::Transcription(it.into()))
            }
        };
        model.with_context(|| format!("{} cannot be loaded", choice.source))
    }

    fn run(&mut self, job: Job, interruption: &Interruption) -> Result<Report> {
        Ok(match (self, job) {
            (Self::Chat(model), Job::Write(writing)) => {
                let on_piece = |piece: &str| send(&Report::Piece(piece.to_owned()));
                Report::Written(model.write(&writing, interruption, on_piece)?)
            }
            (Self::Embeddings(model), Job::Embed { texts, purpose }) => {
                Report::Vectors(model.embed(&texts, purpose, interruption)?)
            }
            (Self::Reranker(model), Job::Rerank { query, texts }) => {
                Report::Scores(model.score(&query, &texts, interruption)?)
            }
            (Self::Transcription(model), Job::Transcribe(sound)) => {
                Report::Heard(model.transcribe(&BASE64_STANDARD.decode(sound)?, interruption)?)
            }
            _ => bail!("that is a job for another kind of model"),
        })
    }
}

fn send(report: &Report) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(report)?)?)
}
