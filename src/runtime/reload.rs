//! Applies the configuration again when its file is saved, or on SIGHUP.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use tokio::{signal::unix::Signal, task::spawn_blocking, time::sleep};
use tracing::{error, info, warn};

use super::stream::{Input, Stream};
use crate::{
    config::{ConfigError, Settings, Source},
    model::Model,
};

/// Polling follows an editor that saves by renaming, and a link that is repointed.
const POLL: Duration = Duration::from_millis(400);

pub async fn watch(source: Source, running: Settings, mut hangup: Signal, stream: Stream) {
    let mut applied = stamp(&source);
    let mut seen = applied;
    loop {
        tokio::select! {
            _ = hangup.recv() => seen = stamp(&source),
            () = sleep(POLL) => {
                // A file that is still being written is left until it has settled.
                let settled = std::mem::replace(&mut seen, stamp(&source)) == seen;
                if !settled || seen == applied {
                    continue;
                }
            }
        }
        applied = seen;
        // Not in place: a stop could then take the timers away under this task.
        let (source, running) = (source.clone(), running.clone());
        let Ok(loaded) = spawn_blocking(move || load(&source, &running)).await else { continue };
        match loaded {
            Ok(reload) => {
                let _stopped = stream.send(reload).await;
                info!("the configuration was reloaded");
            }
            Err(fault) => error!("the old settings stay in force: {fault}"),
        }
    }
}

fn stamp(source: &Source) -> Option<(SystemTime, u64)> {
    let file = source.file.as_ref()?.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn load(source: &Source, running: &Settings) -> Result<Input, ConfigError> {
    let mut config = source.load()?;
    let model = Model::new(&config.settings.model)?;
    for key in config.settings.keep_fixed_keys(running) {
        warn!("the change to {key} needs a restart");
    }
    Ok(Input::Reload(Arc::new(config), model))
}
