//! The running bot: everything started, joined to the actor, and stopped in order.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use anyhow::Result;
use sd_notify::NotifyState;
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::watch,
    task::JoinSet,
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::info;

use super::{
    Handle, actor::Actor, clock, control, courier::Courier, librarian::Librarian, outbox::Outbox,
    reload, stream::Stream, workers::Workers,
};
use crate::{
    chat::Platform,
    config::{Config, Source},
    mind::{self, Mind},
    model::Model,
    platform::{Adapter, Fatal, Opening, discord::Discord, telegram::Telegram},
    store::{Folder, Store},
};

/// For the sends that are under way. The systemd unit allows a stop 15 s.
const WIND_DOWN: Duration = Duration::from_secs(14);

/// Runs until a signal asks it to stop, or something fails that will not pass.
/// `when_up` is called once the actor is at work.
pub async fn serve(
    source: Source,
    config: Config,
    folder: &Folder,
    store: Store,
    when_up: impl FnOnce(Handle) -> io::Result<()>,
) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let hangup = signal(SignalKind::hangup())?;

    if let Some(timeline) = mind::Timeline::of(&store)? {
        tokio::select! {
            _ = terminate.recv() => return Ok(()),
            _ = interrupt.recv() => return Ok(()),
            () = clock::settle(timeline) => {}
        }
    }

    let config = Arc::new(config);
    let settings = &config.settings;
    let model = Model::new(&settings.model)?;
    let (librarian, watched) = watch::channel(Librarian::new(config.clone(), &store)?);
    let (stream, inputs) = Stream::new();
    let mut platforms = Platforms::new(stream.clone());
    let opening = |bookmarks| Opening {
        overhear: settings.groups.overhears(),
        menu: mind::menu(&config),
        bookmarks,
    };
    if settings.discord.token.is_some() {
        let bookmarks = mind::bookmarks(&store, &settings.access)?;
        platforms.start(Platform::Discord, Discord::new(&settings.discord)?, opening(bookmarks));
    }
    if settings.telegram.token.is_some() {
        platforms.start(
            Platform::Telegram,
            Telegram::new(&settings.telegram)?,
            opening(Vec::new()),
        );
    }
    let Platforms { couriers, mut listeners, listening, stop, .. } = platforms;
    let platforms = Vec::from_iter(couriers.keys().copied());
    let couriers = Arc::new(couriers);
    let outbox = Outbox::new(couriers.clone(), stream.clone(), stop.clone());
    let workers = Workers::new(librarian, model, couriers, stream.clone());
    let mind = Mind::new(config.clone(), rand::random()).behind_on(platforms);
    let mut actor = Actor::start(mind, store, inputs, outbox, workers)?;
    control::listen(folder, stream.clone());
    when_up(Handle { stream: stream.clone(), librarian: watched, simulated_time: None })?;
    tokio::spawn(reload::watch(source, settings.clone(), hangup, stream));
    let _unheard = sd_notify::notify(&[NotifyState::Ready]);
    info!("{} is running", settings.persona.name);

    let ended = loop {
        tokio::select! {
            biased;
            _ = terminate.recv() => break Ok(()),
            _ = interrupt.recv() => break Ok(()),
            Some(ended) = listeners.join_next() => break ended?,
            turned = actor.turn() => turned?,
        }
    };
    let _unheard = sd_notify::notify(&[NotifyState::Stopping]);
    stop.cancel();
    // Whatever is still unsent by then is on disk, and goes out after the next start.
    timeout(WIND_DOWN, actor.wind_down(|| !listening.is_empty())).await.unwrap_or(Ok(()))?;
    Ok(ended?)
}

struct Platforms {
    stream: Stream,
    couriers: HashMap<Platform, Arc<dyn Courier>>,
    listeners: JoinSet<Result<(), Fatal>>,
    listening: TaskTracker,
    stop: CancellationToken,
}

impl Platforms {
    fn new(stream: Stream) -> Self {
        let (listeners, listening) = (JoinSet::new(), TaskTracker::new());
        Self {
            stream,
            couriers: HashMap::new(),
            listeners,
            listening,
            stop: CancellationToken::new(),
        }
    }

    fn start(&mut self, platform: Platform, adapter: impl Adapter, opening: Opening) {
        let adapter = Arc::new(adapter);
        self.couriers.insert(platform, adapter.clone());
        let (stream, stop) = (self.stream.clone(), self.stop.clone());
        let listen = async move { adapter.listen(stream, opening, stop).await };
        self.listeners.spawn(self.listening.track_future(listen));
    }
}
