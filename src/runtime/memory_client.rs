//! Where `betimes mcp` sends its calls: the running bot, or else the store itself. A client stays
//! open for days, so the store is held for one call at a time, and is free for a bot in between.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::Value;
use tokio::{
    sync::{Mutex, watch},
    task::spawn_blocking,
};
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::{
    CastModels, Handle, clock,
    control::{self, Answerer},
    search_service::SearchService,
    stream::{Input, Inputs, Stream},
};
use crate::{
    config::Config,
    mind::{Action, Mind},
    model::Models,
    store::{self, Folder, OpenError, Store},
};

/// For a bot that is starting or stopping, or for another client's call.
const PATIENCE: Duration = Duration::from_secs(30);
const NAP: Duration = Duration::from_millis(100);

pub struct MemoryClient {
    /// The default character's.
    main: Folder,
    config: Arc<Config>,
    models: Models,
    /// Its own calls take turns at the store.
    turn: Mutex<()>,
}

impl MemoryClient {
    pub fn new(main: Folder, config: Arc<Config>) -> Result<Self> {
        let models = CastModels::new([&*config])?.of(&config.cast.me).models;
        Ok(Self { main, config, models, turn: Mutex::new(()) })
    }

    pub fn config(&self) -> Arc<Config> {
        self.config.clone()
    }

    /// `answer` is what a running bot has for such a call.
    pub async fn ask(&self, call: Value, answer: Answerer) -> Result<Value> {
        let (folder, began) = (self.main.of_persona(&self.config.cast.me), Instant::now());
        loop {
            if let Some(answer) = control::ask_memory(&folder, &call).await {
                return answer;
            }
            let (_turn, main, own) = (self.turn.lock().await, self.main.clone(), folder.clone());
            // Each try waits a while for the lock.
            match spawn_blocking(move || open(&main, &own)).await? {
                Err(OpenError::InUse(_)) if began.elapsed() < PATIENCE => {}
                store => return self.without_a_bot(store?, call, answer).await,
            }
        }
    }

    async fn without_a_bot(&self, store: Store, call: Value, answer: Answerer) -> Result<Value> {
        let ((stream, inputs), done) = (Stream::new(), CancellationToken::new());
        let search = SearchService::new(self.config(), self.models.clone(), &store);
        let bot = Handle {
            sandbox: <_>::default(),
            stream: stream.clone(),
            search: watch::channel(search).1,
            simulated_time: None,
        };
        let (mind, working) = (Mind::new(self.config(), rand::random()), done.clone().drop_guard());
        let steps = spawn_blocking(move || take_steps(mind, store, inputs, &done));
        let answer = answer(bot, call).await;
        drop(working);
        stream.report(Input::Nudge);
        steps.await??;
        Ok(answer)
    }
}

/// The default character's store comes first, since it makes the key.
fn open(main: &Folder, own: &Folder) -> Result<Store, OpenError> {
    if !main.has_store() {
        main.open_or_create()?;
    }
    own.open_or_create()
}

/// No timer rings and nothing is sent. What a step sets in motion waits for the bot's next start.
fn take_steps(
    mut mind: Mind,
    mut store: Store,
    mut inputs: Inputs,
    done: &CancellationToken,
) -> store::Result<()> {
    while !done.is_cancelled() {
        inputs.wait(NAP);
        let Some(Input::Step(step)) = inputs.pop() else { continue };
        let (actions, answer) = step(&mut mind, &mut store, clock::now())?;
        store.commit()?;
        for action in actions {
            if let Action::Warn(line) = action {
                warn!("{line}");
            }
        }
        answer();
    }
    Ok(())
}
