//! Which models are failing, why and since when, for the operator to see.

use std::collections::BTreeMap;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::happening::CallPurpose;
use crate::chat::{Duty, Label, ModelFailure, ServerChange, Time};

const RUN_ENDS_AFTER: Duration = Duration::minutes(2);

/// Each may be another model, or on another server.
#[apply(Label!)]
pub enum Service {
    Writer,
    Helper,
    Transcription,
    Embeddings,
}

impl Service {
    /// The second opinion has a short time-out of its own, and missing it is no fault.
    pub fn of(purpose: CallPurpose, duty: Option<Duty>) -> Option<Self> {
        match (purpose, duty) {
            (CallPurpose::Embedding, _) => Some(Self::Embeddings),
            (CallPurpose::Transcription, _) => Some(Self::Transcription),
            (_, duty) => Self::for_duty(duty?),
        }
    }

    fn for_duty(duty: Duty) -> Option<Self> {
        match duty {
            Duty::Writing => Some(Self::Writer),
            Duty::Helping => Some(Self::Helper),
            Duty::Judging => None,
        }
    }
}

/// Each has a cure of its own.
#[apply(Label!)]
pub enum Ailment {
    Unavailable,
    RateLimited,
    TimedOut,
    KeyRejected,
    NoSuchModel,
    TooLarge,
    Refused,
    Empty,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub since: Time,
    pub ailment: Ailment,
    /// In the provider's words, if it had any.
    pub cause: String,
    pub on_offer: Vec<String>,
}

impl Trouble {
    /// `None` for a failure that is about one message, and not about the model.
    fn of(failure: &ModelFailure, since: Time) -> Option<Self> {
        use ModelFailure::*;
        let (ailment, cause, on_offer) = match failure {
            Unavailable { cause, .. } if cause.starts_with("status 429") => {
                (Ailment::RateLimited, &**cause, &[][..])
            }
            Unavailable { cause, .. } => (Ailment::Unavailable, &**cause, &[][..]),
            NoSuchModel { cause, on_offer, .. } => (Ailment::NoSuchModel, &**cause, &on_offer[..]),
            KeyRejected(cause) => (Ailment::KeyRejected, &**cause, &[][..]),
            TooLarge(cause) => (Ailment::TooLarge, &**cause, &[][..]),
            Refused(cause) => (Ailment::Refused, &**cause, &[][..]),
            TimedOut => (Ailment::TimedOut, "", &[][..]),
            Empty(_) => (Ailment::Empty, "", &[][..]),
            Objected(_) | AfterDetour(_) => return None,
        };
        Some(Self { since, ailment, cause: cause.to_owned(), on_offer: on_offer.to_vec() })
    }
}

/// Since the last start or reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Troubles {
    pub last_answers: BTreeMap<Service, Time>,
    /// Nothing has answered for these since.
    pub failing: BTreeMap<Service, Trouble>,
    /// The first server's, while a fallback answers.
    pub bypassed: BTreeMap<Service, Trouble>,
    /// The first and the latest of a run of replies that were asked for, none of which has ended.
    pub unanswered: Option<(Time, Time)>,
}

impl Troubles {
    /// Someone who writes on has their reply asked for afresh, so no one call shows a hang.
    pub fn note_reply_asked(&mut self, now: Time) {
        let run = self.unanswered.filter(|&(_, latest)| now - latest < RUN_ENDS_AFTER);
        self.unanswered = Some((run.map_or(now, |(first, _)| first), now));
    }

    pub fn note(&mut self, service: Service, failure: Option<&ModelFailure>, now: Time) {
        self.unanswered.take_if(|_| service == Service::Writer);
        let Some(failure) = failure else {
            self.failing.remove(&service);
            self.last_answers.insert(service, now);
            return;
        };
        // One voice note may hold no words, and extraction reports its own refusals.
        if failure.is_outage() || matches!(service, Service::Writer | Service::Embeddings) {
            lasts(&mut self.failing, service, failure, now);
        }
    }

    pub fn note_change(&mut self, change: &ServerChange, now: Time) {
        let Some(service) = Service::for_duty(change.duty) else { return };
        match change.failing.first() {
            Some((_, failure)) => lasts(&mut self.bypassed, service, failure, now),
            None => drop(self.bypassed.remove(&service)),
        }
    }
}

fn lasts(
    all: &mut BTreeMap<Service, Trouble>,
    service: Service,
    failure: &ModelFailure,
    now: Time,
) {
    let since = all.get(&service).map_or(now, |earlier| earlier.since);
    all.extend(Trouble::of(failure, since).map(|it| (service, it)));
}
