//! The running bot as a process: signals, systemd, and the characters that the configuration describes.

use std::{collections::BTreeMap, io, sync::Arc};

use anyhow::Result;
use futures::future::try_join_all;
use sd_notify::NotifyState;
use tokio::{
    signal::unix::{SignalKind, signal},
    time::sleep,
};
use tracing::info;

use super::{CastModels, Handles, blame, clock, control, mirror::Worker, reload, running::Running};
use crate::{
    config::{Config, Snapshot, Source},
    mind::Timeline,
    platform,
    store::{Folder, Store},
};

/// Runs until a signal asks it to stop, or something fails that will not pass.
/// `when_up` is called once the actors are at work. The default character comes first, and
/// `folder` is its own.
pub async fn serve(
    loaded_from: (Source, Snapshot),
    cast: Vec<(Arc<Config>, Store)>,
    folder: &Folder,
    answer_mcp: control::Answerer,
    when_up: impl FnOnce(Handles) -> io::Result<()>,
) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let hangup = signal(SignalKind::hangup())?;
    let mut asked_to_stop = std::pin::pin!(async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        notify(NotifyState::Stopping);
    });
    if let Some(timeline) = timeline(&cast)? {
        tokio::select! {
            () = &mut asked_to_stop => return Ok(()),
            () = clock::settle(timeline) => {}
        }
    }

    let configs = Vec::from_iter(cast.iter().map(|(config, _)| config.clone()));
    let (models, mut adapters) =
        (CastModels::new(configs.iter().map(|it| &**it))?, BTreeMap::new());
    configs.iter().for_each(|it| models.of(&it.cast.me).begin_fetching());
    for Config { cast, settings, .. } in configs.iter().filter(|it| it.is_host()).map(|it| &**it) {
        let own = platform::configured(settings).collect::<Result<_, _>>();
        adapters.insert(cast.me.clone(), own.map_err(|it| blame(&cast.me, it))?);
    }
    let running = Running::start(cast, models, adapters).await?;
    let handles = running.handles.clone();
    // They are held here, since they must go on also where no socket can be made.
    let mirrors = try_join_all(handles.all().iter().cloned().map(Worker::start)).await?;
    for ((Config { cast, .. }, handle), mirror) in
        configs.iter().map(|it| &**it).zip(handles.all()).zip(&mirrors)
    {
        let inbox = running.inboxes[cast.host()].clone();
        let desk = control::Desk {
            bot: handle.clone(),
            inbox,
            mirror: mirror.clone(),
            answer: answer_mcp,
        };
        control::listen(&folder.of_persona(&cast.me), desk);
    }
    when_up(handles.clone())?;
    tokio::spawn(reload::watch(loaded_from, hangup, handles.clone()));
    notify(NotifyState::Ready);
    tokio::spawn(feed_watchdog(handles));
    configs.into_iter().for_each(|it| info!("{} is running", it.settings.persona.name));
    running.run_until(asked_to_stop).await
}

/// That of all the stores together, which go by one clock.
fn timeline(cast: &[(Arc<Config>, Store)]) -> Result<Option<Timeline>> {
    let mut each = Vec::new();
    for (config, store) in cast {
        each.extend(Timeline::of(store).map_err(|it| blame(&config.cast.me, it))?);
    }
    Ok(each.into_iter().reduce(|one, other| Timeline {
        last_written: one.last_written.max(other.last_written),
        nothing_overdue_until: one.nothing_overdue_until.min(other.nothing_overdue_until),
    }))
}

/// Only while every actor answers, so that systemd restarts a bot in which a mind is stuck.
async fn feed_watchdog(actors: Handles) {
    let Some(limit) = sd_notify::watchdog_enabled() else { return };
    while try_join_all(actors.all().iter().map(|it| it.stream.reported())).await.is_ok() {
        notify(NotifyState::Watchdog);
        sleep(limit / 4).await;
    }
}

fn notify(state: NotifyState) {
    let _unheard = sd_notify::notify(&[state]);
}
