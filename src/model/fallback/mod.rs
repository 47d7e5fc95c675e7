//! The servers that can do one duty, and a call's way along them. What is known of each is kept
//! here, where it also reaches the calls that already wait in the queue, of every character.

mod news;
mod server;
mod standing;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Instant};

pub use news::Announced;
use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::timeout};

use self::{
    news::InUse,
    server::Server,
    standing::{Moment, SLOW, Ticket, Turn},
};
use super::traits::{Chat, OnDraft, Photo};
use crate::{
    chat::{
        Attempt, Bill, Completion, Detour, Duty, ModelFailure, ModelResult, Prompt, Route, Task,
    },
    config::{ModelServer, ServerOrigin, Settings},
};

pub struct Chain {
    duty: Duty,
    servers: Vec<Arc<Server>>,
    /// Whether a server has room for a try that nobody waits for any more.
    has_spare_places: bool,
    in_use: Mutex<InUse>,
    announced: Announced,
}

/// What one call has met on its way.
#[derive(Default)]
struct Way {
    paid: u32,
    wasted: Option<Bill>,
    /// Each with whether the call met it itself, or else was spared it.
    failures: Vec<(ModelFailure, bool)>,
    refusals: Vec<(Arc<Server>, Ticket, ModelFailure)>,
}

impl Chain {
    /// `served` has each of the duty's servers with its client.
    pub fn new(
        duty: Duty,
        settings: &Settings,
        served: Vec<(ModelServer, Arc<dyn Chat>)>,
        built_in: Option<Arc<dyn Chat>>,
        announced: &Announced,
    ) -> Self {
        let server = |client, label| Server {
            label,
            origin: None,
            url: String::new(),
            model: String::new(),
            writes: false,
            sees: false,
            client,
            standing: Mutex::default(),
            watch: Arc::new(Semaphore::new(1)),
        };
        let judge = settings.semantic_deliberation.model.as_deref();
        let served = served.into_iter().map(|(it, client)| {
            let judge = judge.filter(|_| (duty, it.origin) == (Duty::Judging, ServerOrigin::Main));
            let model = judge.unwrap_or(it.model_for(duty));
            Server {
                origin: Some(it.origin),
                url: it.settings.url().to_owned(),
                model: model.to_owned(),
                writes: it.origin != ServerOrigin::Helper && model == it.settings.name(),
                sees: it.settings.vision,
                ..server(client, it.label(model))
            }
        });
        let label = settings.local.chat.as_ref().map(ToString::to_string).unwrap_or_default();
        let built_in = built_in.map(|client| server(client, label));
        Self {
            duty,
            servers: served.chain(built_in).map(Arc::new).collect(),
            has_spare_places: !settings.makes_one_call_at_a_time(),
            in_use: Mutex::default(),
            announced: announced.clone(),
        }
    }

    pub async fn ask(
        &self,
        route: Route,
        prompt: &Prompt,
        photos: &[Photo],
        on_draft: OnDraft<'_>,
    ) -> ModelResult {
        let mut way = Way::default();
        let answer = self.walk(&mut way, route, (prompt, photos, on_draft)).await;
        let answered_by = answer.as_ref().ok().map(|it| it.0);
        let is_built_in = answered_by.is_some_and(|place| self.servers[place].origin.is_none());
        let mut in_use = self.in_use.lock();
        let detour = Detour {
            change: in_use.follow((self.duty, &self.servers), answered_by, &self.announced),
            in_use: in_use.place,
            is_answered_by_fallback: answered_by.is_some_and(|place| place > 0),
            outage: self.servers.first().and_then(|it| it.standing.lock().outage()),
            paid: way.paid,
            wasted: way.wasted,
            stood_in_for: is_built_in.then(|| way.verdict()),
        };
        detour.attach_to(answer.map(|it| it.1))
    }

    /// Returns the answer with the place of the server that gave it.
    async fn walk(
        &self,
        way: &mut Way,
        Route { attempt, asked, .. }: Route,
        call: Call<'_>,
    ) -> ModelResult<(usize, Completion)> {
        let start = Moment { time: asked, instant: Instant::now() };
        let now = || start.after(start.instant.elapsed());
        let are_all_down = self.servers.iter().all(|it| it.is_down());
        let is_mendable = |failure: &_| can_be_mended(attempt, call.0, failure);
        // A reply can do without its photos. Any other question is about them.
        let needs_sight = !call.1.is_empty() && !call.0.task.is_message();
        for (place, server) in self.servers.iter().enumerate() {
            if needs_sight && !server.sees {
                way.failures.push((ModelFailure::Refused("it cannot see".to_owned()), true));
                continue;
            }
            let (turn, ticket) = {
                let mut standing = server.standing.lock();
                (standing.turn(now(), are_all_down), standing.ticket(now(), attempt))
            };
            let answer = match turn {
                Turn::Pass(cause) if attempt == Attempt::Smaller && is_mendable(&cause) => {
                    return Err(cause);
                }
                Turn::Pass(cause) => {
                    way.failures.push((cause, false));
                    continue;
                }
                Turn::Probe if self.servers[place + 1..].iter().any(|it| !it.is_down()) => {
                    probe(server, ticket, call).await
                }
                Turn::Ask | Turn::Probe => self.try_on(server, ticket, call).await,
            };
            let is_free = match &answer {
                // Or a server that hangs for a day would use up that day's caps.
                Err(ModelFailure::TimedOut) if matches!(turn, Turn::Probe) => true,
                answer => answer.as_ref().is_err_and(ModelFailure::cost_nothing),
            };
            way.paid += u32::from(server.origin.is_some() && !is_free);
            if let Some(bill) = answer.as_ref().err().and_then(ModelFailure::bill) {
                way.wasted = Some(way.wasted.unwrap_or_default() + bill);
            }
            match answer {
                Ok(answer) => {
                    for (server, ticket, refusal) in &way.refusals {
                        server.standing.lock().note_outdone(*ticket, refusal, now());
                    }
                    return Ok((place, answer));
                }
                Err(failure) if is_mendable(&failure) => return Err(failure),
                Err(failure) => {
                    if !failure.is_outage() {
                        way.refusals.push((server.clone(), ticket, failure.clone()));
                    }
                    way.failures.push((failure, true));
                }
            }
        }
        Err(way.verdict())
    }

    /// The mind gives a reading up long before its time-out, so a helper that hangs would never be
    /// found out. One reading at a time is therefore seen through.
    async fn try_on(&self, server: &Arc<Server>, ticket: Ticket, call: Call<'_>) -> ModelResult {
        let (prompt, photos, on_draft) = call;
        let has_room = server.origin == Some(ServerOrigin::Helper)
            || server.origin.is_some() && self.has_spare_places;
        if prompt.task.is_reading()
            && has_room
            && let Ok(watch) = server.watch.clone().try_acquire_owned()
        {
            return server.ask_apart(ticket, prompt, photos, watch).await.unwrap_or_else(broke_off);
        }
        server.ask(ticket, prompt, photos, on_draft).await
    }
}

type Call<'a> = (&'a Prompt, &'a [Photo], OnDraft<'a>);

/// Whoever's call it is waits only a little. A late answer still shows that the server is back.
async fn probe(server: &Arc<Server>, ticket: Ticket, (prompt, photos, _): Call<'_>) -> ModelResult {
    let answer = timeout(SLOW, server.ask_apart(ticket, prompt, photos, ())).await;
    answer.map_err(|_| ModelFailure::TimedOut)?.unwrap_or_else(broke_off)
}

fn broke_off(_: tokio::task::JoinError) -> ModelResult {
    Err(ModelFailure::Unavailable { cause: "the try broke off".to_owned(), retry_after: None })
}

/// Whether the mind has another prompt for the same server: a smaller one, or one without a schema.
fn can_be_mended(attempt: Attempt, prompt: &Prompt, failure: &ModelFailure) -> bool {
    use ModelFailure::*;
    let has_schema = matches!(
        prompt.task,
        Task::Extraction { schema: Some(_) } | Task::Reading { schema: Some(_) }
    );
    match failure {
        Refused(_) => has_schema || attempt != Attempt::Last,
        TooLarge(_) | Objected(_) => attempt != Attempt::Last,
        _ => false,
    }
}

impl Way {
    /// The one failure that stands for all, which is the one that leaves the most hope. So the mind
    /// tries again while any server may come back, and rests them all only if every key is dead.
    fn verdict(&self) -> ModelFailure {
        use ModelFailure::*;
        let rank = |(failure, is_met): &&(ModelFailure, bool)| match (failure, is_met) {
            (Unavailable { .. }, true) => 5,
            (TimedOut, true) => 2,
            (NoSuchModel { .. }, _) => 1,
            (KeyRejected(_), _) => 0,
            (_, true) => 4,
            (_, false) => 3,
        };
        match self.failures.iter().max_by_key(rank) {
            Some((failure, true) | (failure @ (KeyRejected(_) | NoSuchModel { .. }), _)) => {
                failure.clone()
            }
            rested => Unavailable {
                cause: rested.map(|it| it.0.cause()).unwrap_or_default(),
                retry_after: None,
            },
        }
    }
}
