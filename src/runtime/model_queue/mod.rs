//! The model calls of all characters. Each server and each built-in model has a line of its own,
//! so that none waits for another, and those who use the same one stand in the same line.

mod line;

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;

use self::line::Line;
use super::{Services, stream::Stream};
use crate::{
    chat::{Duty, Host, PersonaId, Task},
    config::Settings,
    mind::{CallId, Priority, Request},
    platform::Adapters,
};

/// Each may hold a download in memory.
const LOOKUPS_AT_ONCE: usize = 8;

/// One character's side of the lines.
pub struct ModelQueue {
    me: PersonaId,
    lines: ModelLines,
}

#[derive(Clone, Default)]
pub struct ModelLines(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    lines: BTreeMap<Server, Line>,
    callers: Callers,
    is_stopped: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Server {
    Provider(String),
    /// With places of its own, which a helper that hangs cannot take from the writer.
    Helper(String),
    Writer,
    Transcriber,
    /// Pages, files and tools. A slow one takes no model's place.
    Lookups,
}

type Callers = BTreeMap<PersonaId, Caller>;

struct Caller {
    provider: Server,
    helper: Option<Server>,
    concurrency: usize,
    services: Services,
    adapters: Adapters,
    stream: Stream,
}

impl Caller {
    fn provider_in(Settings { model, .. }: &Settings) -> (Server, Option<Server>, usize) {
        let helper =
            model.helper_url.as_ref().map(|it| it.as_str()).filter(|&it| it != model.url());
        (
            Server::Provider(model.url().to_owned()),
            helper.map(|it| Server::Helper(it.to_owned())),
            model.concurrency.get() as usize,
        )
    }
}

impl ModelLines {
    pub fn join(
        &self,
        me: PersonaId,
        (settings, services): (&Settings, Services),
        adapters: Adapters,
        stream: Stream,
    ) -> ModelQueue {
        let (provider, helper, concurrency) = Caller::provider_in(settings);
        let caller = Caller { provider, helper, concurrency, services, adapters, stream };
        self.0.lock().callers.insert(me.clone(), caller);
        ModelQueue { me, lines: self.clone() }
    }
}

impl ModelQueue {
    pub fn configure(&mut self, settings: &Settings, services: Services) {
        let Lines { lines, callers, .. } = &mut *self.lines.0.lock();
        let Some(caller) = callers.get_mut(&self.me) else { return };
        let (provider, helper, concurrency) = Caller::provider_in(settings);
        (caller.services, caller.helper, caller.concurrency) = (services, helper, concurrency);
        let before = std::mem::replace(&mut caller.provider, provider.clone());
        if before != provider
            && let Some(mut old) = lines.remove(&before)
        {
            old.move_calls(&self.me, lines.entry(provider).or_default());
            lines.insert(before, old);
        }
    }

    /// For every character. The calls are stored, so the next start takes them up.
    pub fn stop(&mut self) {
        let mut all = self.lines.0.lock();
        all.is_stopped = true;
        all.lines.clear();
    }

    pub fn push(&mut self, request: Request) {
        let Lines { lines, callers, .. } = &mut *self.lines.0.lock();
        let Some(caller) = callers.get(&self.me) else { return };
        let is_for_helper = Duty::of(&request.prompt.task) == Some(Duty::Helping);
        let provider = caller.helper.as_ref().filter(|_| is_for_helper).unwrap_or(&caller.provider);
        let server = match (request.host, &request.prompt.task) {
            (_, task) if task.needs_no_model() => Server::Lookups,
            (Host::Provider, _) => provider.clone(),
            (Host::BuiltIn, Task::Transcription(_)) => Server::Transcriber,
            (Host::BuiltIn, _) => Server::Writer,
        };
        let (priority, is_built_in) =
            (request.priority, matches!(server, Server::Writer | Server::Transcriber));
        let line = lines.entry(server).or_default();
        line.push(self.me.clone(), request);
        if is_built_in && priority != Priority::Distress {
            line.turn_away_excess(priority, callers);
        }
    }

    /// The call is answered, or no longer wanted.
    pub fn forget(&mut self, call: CallId) {
        let call = (self.me.clone(), call);
        self.lines.0.lock().lines.values_mut().for_each(|line| line.forget(&call));
    }

    /// Starts whoever's calls are next. Returns this character's that have been cut off. None of
    /// them begins again before its next dispatch.
    pub fn dispatch(&mut self) -> Vec<CallId> {
        let Lines { lines, callers, is_stopped: false } = &mut *self.lines.0.lock() else {
            return Vec::new();
        };
        let dispatch = |(server, line): (&Server, &mut Line)| {
            let users = callers
                .values()
                .filter(|it| it.provider == *server || it.helper.as_ref() == Some(server));
            let most = match server {
                Server::Lookups => LOOKUPS_AT_ONCE,
                // A built-in model takes every core for one call.
                _ => users.map(|it| it.concurrency).min().unwrap_or(1),
            };
            line.dispatch(&self.me, most, callers)
        };
        lines.iter_mut().flat_map(dispatch).collect()
    }
}
