//! Our calls as jobs for a built-in model.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use betimes_inference::{Job, Message, Purpose, Report, Speaker, Writing};
use tokio::sync::watch;

use super::Worker;
use crate::{
    chat::{Bill, Completion, Ending, ModelFailure, ModelResult, Prompt, Role, Task, Turn},
    config::Settings,
    memory::{Embedding, Embeddings},
    model::{
        clean,
        traits::{Chat, Embedder, OnDraft, Photo, Reranker, TextKind, Transcriber},
    },
};

const TEMPERATURE: f32 = 0.5;
/// All that is lost when embedding gives way to a reply.
const EPISODES_A_JOB: usize = 32;

/// How many jobs someone is waiting for, of any model. They all share the same cores.
static AWAITED: LazyLock<watch::Sender<usize>> = LazyLock::new(watch::Sender::default);

struct Awaited;

impl Awaited {
    fn begin() -> Self {
        AWAITED.send_modify(|jobs| *jobs += 1);
        Self
    }
}

impl Drop for Awaited {
    fn drop(&mut self) {
        AWAITED.send_modify(|jobs| *jobs -= 1);
    }
}

impl Worker {
    async fn at_once(&self, job: Job, on_piece: impl FnMut(&str)) -> ModelResult<Report> {
        let _awaited = Awaited::begin();
        self.run(job, on_piece).await
    }

    /// It is interrupted by each job that someone waits for, and begun again.
    async fn when_idle(&self, job: impl Fn() -> Job) -> ModelResult<Report> {
        let mut awaited = AWAITED.subscribe();
        loop {
            let _never_closed = awaited.wait_for(|&jobs| jobs == 0).await.is_ok();
            tokio::select! {
                report = self.run(job(), |_| ()) => return report,
                _ = awaited.wait_for(|&jobs| jobs > 0) => {}
            }
        }
    }
}

fn mismatch<T>() -> ModelResult<T> {
    Err(ModelFailure::Refused("its report is of another job".to_owned()))
}

pub struct Writer {
    worker: Arc<Worker>,
    most_tokens: usize,
}

impl Writer {
    pub fn new(worker: Arc<Worker>, settings: &Settings) -> Arc<Self> {
        Arc::new(Self { worker, most_tokens: settings.model.max_reply_tokens.get() as usize })
    }

    fn job(&self, prompt: &Prompt) -> Job {
        let message = |Turn { role, text }| Message {
            role: if role == Role::User { Speaker::User } else { Speaker::Assistant },
            content: text,
        };
        let system = Message { role: Speaker::System, content: prompt.system.clone() };
        Job::Write(Writing {
            messages: [system]
                .into_iter()
                .chain(prompt.alternating_turns().into_iter().map(message))
                .collect(),
            most_tokens: self.most_tokens,
            enough_tokens: prompt.enough,
            schema: match &prompt.task {
                Task::Reading { schema } | Task::Extraction { schema } => schema.clone(),
                _ => None,
            },
            temperature: prompt.task.is_message().then_some(TEMPERATURE),
            has_public_prefix: prompt.task.is_reading(),
        })
    }
}

#[async_trait]
impl Chat for Writer {
    async fn ask(&self, prompt: &Prompt, photos: Vec<Photo>, on_draft: OnDraft<'_>) -> ModelResult {
        let (mut prompt, mut draft) = (prompt.clone(), String::new());
        if let Task::MessageWithPhotos { if_unopened, .. } = &prompt.task
            && !photos.is_empty()
        {
            prompt.turns.push(Turn { role: Role::User, text: if_unopened.clone() });
        }
        let on_piece = |piece: &str| {
            draft.push_str(piece);
            clean::answer(&draft).spoken.inspect(|words| on_draft(words));
        };
        let report = match prompt.task {
            Task::Extraction { .. } => self.worker.when_idle(|| self.job(&prompt)).await?,
            _ => self.worker.at_once(self.job(&prompt), on_piece).await?,
        };
        let Report::Written(written) = report else { return mismatch() };
        Ok(Completion {
            ending: if written.is_cut_off { Ending::TokenLimit } else { Ending::Finished },
            bill: Some(Bill::counted(
                written.prompt_tokens as u64,
                0,
                written.answer_tokens as u64,
            )),
            calls: Vec::new(),
            detour: None,
            text: match prompt.task {
                // It may quote a marker, and would no longer parse without it.
                Task::Reading { schema: Some(_) } | Task::Extraction { schema: Some(_) } => {
                    written.text
                }
                _ => clean::answer(&written.text).spoken.ok_or(ModelFailure::Empty(None))?,
            },
        })
    }
}

#[async_trait]
impl Embedder for Worker {
    async fn embed(&self, texts: &[String], kind: TextKind) -> ModelResult<Embeddings> {
        let mut embeddings = Vec::new();
        for texts in texts.chunks(EPISODES_A_JOB) {
            let job = |purpose| Job::Embed { texts: texts.to_vec(), purpose };
            let report = match kind {
                TextKind::Query => self.at_once(job(Purpose::Query), |_| ()).await?,
                TextKind::Episode => self.when_idle(|| job(Purpose::Passage)).await?,
            };
            let Report::Vectors(vectors) = report else { return mismatch() };
            embeddings.extend(vectors.iter().map(|it| Embedding::quantise(it)));
        }
        Ok(Embeddings::uncounted(embeddings, texts))
    }
}

#[async_trait]
impl Reranker for Worker {
    async fn score(&self, query: &str, texts: &[String]) -> ModelResult<Vec<f32>> {
        match self
            .at_once(Job::Rerank { query: query.to_owned(), texts: texts.to_vec() }, |_| ())
            .await?
        {
            Report::Scores(scores) => Ok(scores),
            _ => mismatch(),
        }
    }
}

#[async_trait]
impl Transcriber for Worker {
    async fn transcribe(&self, sound: Vec<u8>) -> ModelResult {
        match self.at_once(Job::Transcribe(BASE64_STANDARD.encode(sound)), |_| ()).await? {
            Report::Heard(words) if words.is_empty() => {
                Err(ModelFailure::Refused("it heard no words".into()))
            }
            Report::Heard(words) => Ok(Completion::of(words)),
            _ => mismatch(),
        }
    }
}
