//! Applies the configuration again when one of its files is saved, or on SIGHUP.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{signal::unix::Signal, task::spawn_blocking, time::sleep};
use tracing::{error, info, warn};

use super::{CastModels, Handles, stream::Input};
use crate::config::{Config, ConfigError, Settings, Snapshot, Source};

/// Polling follows an editor that saves by renaming, and a link that is repointed.
const POLL: Duration = Duration::from_millis(400);
/// A file that has lost its end is taken for half written until it has stayed so for this long.
const LONGEST_SAVE: Duration = Duration::from_secs(10);

/// `applied` was taken before the load, so that a save during the start is not missed.
pub async fn watch((source, applied): (Source, Snapshot), mut hangup: Signal, actors: Handles) {
    let running = actors.usual().config().settings.clone();
    let mut watch = Watch { source, running, seen: applied.clone(), applied, state: State::Done };
    loop {
        let is_asked = tokio::select! {
            _ = hangup.recv() => true,
            () = sleep(POLL) => false,
        };
        if !is_asked && watch.state == State::Done && !watch.seen.is_outdated() {
            continue;
        }
        // Not in place: a stop could then take the timers away under this task.
        let looked = spawn_blocking(move || (watch.look(is_asked), watch)).await;
        let Ok((outcome, looked)) = looked else { return };
        watch = looked;
        match outcome {
            Ok(Some((configs, models))) => {
                // They are the same characters, in the same order.
                for (config, actor) in configs.into_iter().zip(actors.all()) {
                    let models = models.of(&config.cast.me);
                    actor.stream.report(Input::Reload(Arc::new(config), models));
                }
                info!("the configuration was reloaded");
            }
            Ok(None) => {}
            Err(fault) => error!("the old settings stay in force: {fault}"),
        }
    }
}

struct Watch {
    source: Source,
    running: Settings,
    /// The files that the settings in force came from.
    applied: Snapshot,
    seen: Snapshot,
    state: State,
}

/// What has become of the files as last seen.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Changed,
    CutShort {
        since: Instant,
    },
    /// Applied or refused.
    Done,
}

impl Watch {
    fn look(&mut self, is_asked: bool) -> Result<Option<(Vec<Config>, CastModels)>, ConfigError> {
        if is_asked || self.seen.is_outdated() {
            self.seen = Snapshot::take(&self.source, Some(&self.applied));
            self.state = State::Changed;
            // A file that is still being written is left until it has settled.
            if !is_asked {
                return Ok(None);
            }
        }
        let state = std::mem::replace(&mut self.state, State::Done);
        if let Some(file) = &self.source.file
            && self.seen.is_blank(file)
            && !self.applied.is_blank(file)
        {
            return Err(ConfigError::new(file.display(), "the file is empty"));
        }
        if let State::CutShort { since } = state
            && since.elapsed() < LONGEST_SAVE
        {
            self.state = state;
            return Ok(None);
        }
        let loaded = self.source.load_again(&self.running);
        if self.seen.is_outdated() {
            return Ok(None);
        }
        let (configs, kept) = loaded?;
        let models = CastModels::new(&configs)?;
        if let (State::Changed, Some(file)) = (state, self.seen.cut_short(&self.applied)) {
            let file = file.display();
            info!("{file} may be half written; it applies if it stays so for {LONGEST_SAVE:?}");
            self.state = State::CutShort { since: Instant::now() };
            return Ok(None);
        }
        self.applied = self.seen.clone();
        self.running = configs[0].settings.clone();
        kept.iter().for_each(|change| warn!("{change} needs a restart"));
        Ok(Some((configs, models)))
    }
}
