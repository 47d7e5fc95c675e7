//! The characters at work: each actor on a thread of its own, and a listener for each platform of
//! each host.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use parking_lot::Mutex;
use tokio::task::{JoinSet, spawn_blocking};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::TaskTracker,
};

use super::{
    CastModels, Handle, Handles,
    actor::{Actor, Links},
    blame,
    household::{self, HouseholdInbox},
    model_queue::ModelLines,
    stream::{Input, Stream},
};
use crate::{
    chat::{PersonaId, Platform},
    config::Config,
    mind::{self, Mind},
    platform::{Adapters, Opening},
    store::Store,
};

/// Dropping it stops them all, without waiting.
pub struct Running {
    pub handles: Handles,
    /// By host.
    pub inboxes: BTreeMap<PersonaId, HouseholdInbox>,
    actors: JoinSet<Result<()>>,
    listeners: JoinSet<Result<()>>,
    running: DropGuard,
}

/// What the characters of one token have in common.
#[derive(Default)]
struct Household {
    adapters: Adapters,
    turn: Arc<Mutex<()>>,
    /// What may still bring the host something, and what may still bring a guest something.
    listening: TaskTracker,
    hosting: TaskTracker,
}

impl Running {
    /// The default character comes first. The adapters are by host.
    pub async fn start(
        cast: Vec<(Arc<Config>, Store)>,
        models: CastModels,
        adapters: BTreeMap<PersonaId, Adapters>,
    ) -> Result<Self> {
        let household = |(host, adapters)| (host, Household { adapters, ..Household::default() });
        let households = adapters.into_iter().map(household).collect();
        spawn_blocking(move || Self::set_up(cast, &models, households)).await?
    }

    fn set_up(
        cast: Vec<(Arc<Config>, Store)>,
        models: &CastModels,
        mut households: BTreeMap<PersonaId, Household>,
    ) -> Result<Self> {
        let mut openings = Vec::new();
        for (host, _) in cast.iter().filter(|(config, _)| config.is_host()) {
            let Household { adapters, .. } = households.entry(host.cast.me.clone()).or_default();
            for (&platform, adapter) in adapters.iter() {
                let opening =
                    opening(host, platform, &cast).map_err(|it| blame(&host.cast.me, it))?;
                openings.push((host.cast.me.clone(), adapter.clone(), opening));
            }
        }
        let stop = CancellationToken::new();
        let running = stop.clone().drop_guard();
        let actors = start_actors(cast, models, &households, &stop)?;
        let handles = Handles(actors.iter().map(handle_of).collect());
        let inboxes = inboxes(&handles);

        let mut listeners = JoinSet::new();
        for (host, adapter, opening) in openings {
            let (inbox, stop) = (inboxes[&host].clone(), stop.clone());
            let is_listening = households[&host].listening.token();
            listeners.spawn(async move {
                let _until_done = is_listening;
                adapter.listen(&inbox, opening, stop).await.map_err(|it| blame(&host, it))
            });
        }
        Ok(Self { handles, inboxes, actors: run_actors(actors, &households), listeners, running })
    }

    /// Returns once all have wound down: after `asked`, or after a failure that will not pass.
    pub async fn run_until(mut self, asked: impl Future<Output = ()>) -> Result<()> {
        let (mut failed, mut ended) = (Ok(()), Ok(Ok(())));
        tokio::select! {
            biased;
            () = asked => {}
            Some(actor) = self.actors.join_next() => failed = actor?,
            Some(listener) = self.listeners.join_next() => ended = listener,
        }
        drop(self.running);
        self.handles.all().iter().for_each(|it| it.stream.report(Input::Nudge));
        while let Some(actor) = self.actors.join_next().await {
            failed = failed.and(actor?);
        }
        failed.and(ended?)
    }
}

fn opening(host: &Config, platform: Platform, cast: &[(Arc<Config>, Store)]) -> Result<Opening> {
    let household = cast.iter().filter(|(config, _)| *config.cast.host() == host.cast.me);
    let stores = Vec::from_iter(household.map(|(_, store)| store));
    let bookmarks = match platform {
        Platform::Discord => mind::bookmarks(&stores, &host.settings.access)?,
        _ => Vec::new(),
    };
    Ok(Opening { overhear: host.settings.groups.overhears(), menu: mind::menu(host), bookmarks })
}

/// Every stream and every reader is there before the first mind starts.
fn start_actors(
    cast: Vec<(Arc<Config>, Store)>,
    models: &CastModels,
    households: &BTreeMap<PersonaId, Household>,
    stop: &CancellationToken,
) -> Result<Vec<Actor>> {
    let ends = Vec::from_iter(cast.iter().map(|_| Stream::new()));
    let streams = cast.iter().zip(&ends).map(|((it, _), end)| (it.cast.me.clone(), end.0.clone()));
    let (streams, model_lines) = (Arc::new(BTreeMap::from_iter(streams)), ModelLines::default());
    let minds = cast.into_iter().map(|(config, store)| {
        let platforms = households[config.cast.host()].adapters.keys().copied();
        (Mind::new(config, rand::random()).behind_on(platforms), store)
    });
    let cast = household::introduce(minds.collect()).into_iter().zip(ends);
    let actors = cast.map(|((mind, store), (stream, inputs))| {
        let cast = mind.config().cast.clone();
        let Household { adapters, turn, .. } = &households[cast.host()];
        let links = Links {
            stream,
            inputs,
            adapters: adapters.clone(),
            turn: turn.clone(),
            streams: streams.clone(),
            model_lines: model_lines.clone(),
            stop: stop.clone(),
        };
        Actor::start(mind, store, models.of(&cast.me), links).map_err(|it| blame(&cast.me, it))
    });
    actors.collect()
}

/// A host comes before its guests, which wind down only after it.
fn run_actors(
    actors: Vec<Actor>,
    households: &BTreeMap<PersonaId, Household>,
) -> JoinSet<Result<()>> {
    let mut threads = JoinSet::new();
    for actor in actors {
        let (config, household) = (actor.config(), &households[actor.config().cast.host()]);
        let (me, is_hosting) =
            (config.cast.me.clone(), config.is_host().then(|| household.hosting.token()));
        let sources =
            if config.is_host() { &household.listening } else { &household.hosting }.clone();
        threads.spawn_blocking(move || {
            let _until_done = is_hosting;
            actor.run(&sources).map_err(|it| blame(&me, it))
        });
    }
    threads
}

fn handle_of(actor: &Actor) -> Handle {
    Handle {
        stream: actor.stream.clone(),
        search: actor.search.subscribe(),
        simulated_time: None,
        sandbox: <_>::default(),
    }
}

fn inboxes(handles: &Handles) -> BTreeMap<PersonaId, HouseholdInbox> {
    let inbox = |host: &Handle| {
        let id = host.config().cast.me.clone();
        let guests = handles
            .all()
            .iter()
            .filter(|it| !it.config().is_host() && *it.config().cast.host() == id);
        let guests = guests.map(|it| it.stream.clone()).collect();
        (id, HouseholdInbox { host: host.stream.clone(), guests })
    };
    handles.all().iter().filter(|it| it.config().is_host()).map(inbox).collect()
}
