//! Which changes of server the owners hear of. Several characters may each meet the same one.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::server::Server;
use crate::{
    chat::{Duty, ModelFailure, ServerChange},
    config::ServerOrigin,
};

/// What owners were last told, by any character since the settings were loaded.
#[derive(Clone, Default)]
pub struct Announced(Arc<Mutex<HashMap<Subject, Whereabouts>>>);

/// What has failed, each by its address.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Server(String),
    HelpersServer(String),
    Model(String, String),
}

#[derive(Clone, PartialEq)]
enum Whereabouts {
    First,
    Fallback(usize, String),
    Nowhere,
}

/// Where one duty's calls go.
#[derive(Default)]
pub struct InUse {
    /// Past the last if all are down.
    pub place: usize,
    /// Why they left the first, if that was worth telling.
    subject: Option<Subject>,
}

impl InUse {
    /// A move counts once the new server has answered, so that one outage of two is one change.
    pub fn follow(
        &mut self,
        (duty, servers): (Duty, &[Arc<Server>]),
        answered_by: Option<usize>,
        announced: &Announced,
    ) -> Option<ServerChange> {
        let fault =
            |it: &Arc<Server>| Some((it.label.clone(), it.standing.lock().fault()?.clone()));
        let failing = Vec::from_iter(servers.iter().map_while(fault));
        let (place, in_use) = (failing.len(), servers.get(failing.len()));
        if place == self.place || in_use.is_some() && answered_by != Some(place) {
            return None;
        }
        self.place = place;
        let (subject, whereabouts) = match failing.first() {
            None => (self.subject.take()?, Whereabouts::First),
            Some((_, cause)) => {
                self.subject =
                    self.subject.take().or_else(|| subject(duty, servers.first()?, cause));
                let fallback = in_use.map(|it| Whereabouts::Fallback(place, it.url.clone()));
                (self.subject.clone()?, fallback.unwrap_or(Whereabouts::Nowhere))
            }
        };
        let before = announced.0.lock().insert(subject, whereabouts.clone());
        let in_use = in_use.map(|it| it.label.clone());
        (before != Some(whereabouts)).then_some(ServerChange { duty, failing, in_use })
    }
}

/// Of what they share with the writer, its calls tell. A model that is gone concerns only its users.
fn subject(duty: Duty, first: &Server, cause: &ModelFailure) -> Option<Subject> {
    let url = first.url.clone();
    match (cause, first.origin) {
        _ if first.writes && duty != Duty::Writing => None,
        (ModelFailure::NoSuchModel { .. }, _) => Some(Subject::Model(url, first.model.clone())),
        (_, Some(ServerOrigin::Helper)) => Some(Subject::HelpersServer(url)),
        _ => (duty == Duty::Writing).then_some(Subject::Server(url)),
    }
}
