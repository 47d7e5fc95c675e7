//! How the model's provider is doing: when to leave it alone, and what the owners must hear of.

use std::collections::BTreeSet;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    budget::{self, Refusal},
    context::Ctx,
    voice::Voice,
};
use crate::{
    chat::{Host, ModelFailure, Time},
    config::Phrase,
};

const KEY_REST: Duration = Duration::minutes(15);
/// More than one person's reply is ever tried, so that no single message looks like an outage.
const OUTAGE_AFTER: u8 = 8;
const TRY_EVERY: Duration = Duration::seconds(30);

/// What has been learned since the last start or reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Health {
    /// Replies in a row for which it was unavailable.
    unavailable: u8,
    /// In an outage, one call at a time finds out for all.
    last_tried: Time,
    /// Messages in a row that it refused even alone, for no known reason.
    refused: u8,
    /// The models whose failure the owners have been told of.
    reported: BTreeSet<String>,
    pub embeddings: EmbeddingHealth,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EmbeddingHealth {
    /// Set once a larger batch has failed.
    pub most_texts: Option<usize>,
    pub has_worked: bool,
    pub failed: Option<Time>,
}

/// The operator may have mended whatever failed.
pub fn trust_again(cx: &mut Ctx) {
    (cx.global.key_rejected, cx.global.provider) = Default::default();
}

/// Why it is not to be called just now.
pub fn resting(cx: &Ctx) -> Option<Refusal> {
    let within = |since: Time, rest| (since..since + rest).contains(&cx.now);
    let Health { unavailable, last_tried, .. } = cx.global.provider;
    if cx.global.key_rejected.is_some_and(|at| within(at, KEY_REST)) {
        return Some(Refusal::KeyRejected);
    }
    (unavailable >= OUTAGE_AFTER && within(last_tried, TRY_EVERY))
        .then_some(Refusal::Outage { until: last_tried + TRY_EVERY })
}

pub fn note_reply_asked(cx: &mut Ctx) {
    if cx.global.provider.unavailable >= OUTAGE_AFTER && budget::granted_host(cx) == Host::Provider
    {
        cx.global.provider.last_tried = cx.now;
    }
}

pub fn note_answer(cx: &mut Ctx, is_reply: bool, failure: Option<&ModelFailure>) {
    let health = &mut cx.global.provider;
    match failure {
        None => (cx.global.key_rejected, health.unavailable, health.refused) = (None, 0, 0),
        Some(ModelFailure::Unavailable { .. }) if is_reply => {
            (health.unavailable, health.last_tried) =
                (health.unavailable.saturating_add(1), cx.now);
        }
        Some(ModelFailure::KeyRejected(cause)) => {
            if cx.global.key_rejected.replace(cx.now).is_none() {
                budget::tell_owners(cx, key_failed(cause.clone()));
            }
        }
        Some(ModelFailure::NoSuchModel { name, cause, on_offer }) => {
            let (model, cause, on_offer) = (name.clone(), cause.clone(), on_offer.clone());
            report(cx, name, move |voice| {
                voice.say(Phrase::OwnerModelGone {
                    model: &model,
                    cause: &cause,
                    on_offer: &on_offer,
                })
            });
        }
        Some(_) => {}
    }
}

/// Once may be the message. More often, it is likely to be the settings or the account.
pub fn note_refusal(cx: &mut Ctx, cause: String) {
    let refused = &mut cx.global.provider.refused;
    *refused = refused.saturating_add(1);
    if *refused >= 2 {
        report(cx, &cx.settings.writer_name(), move |voice| {
            voice.say(Phrase::OwnerCallsRefused { cause: &cause })
        });
    }
}

/// Their server may be another, so its failures rest no other call.
pub fn note_failed_embedding(cx: &mut Ctx, model: &str, failure: &ModelFailure) {
    match failure {
        ModelFailure::KeyRejected(cause) => report(cx, model, key_failed(cause.clone())),
        ModelFailure::NoSuchModel { .. } => note_answer(cx, false, Some(failure)),
        _ => {}
    }
}

fn key_failed(cause: String) -> impl Fn(Voice) -> String {
    move |voice| voice.say(Phrase::OwnerKeyFailed { cause: &cause })
}

fn report(cx: &mut Ctx, model: &str, text: impl Fn(Voice) -> String + 'static) {
    if cx.global.provider.reported.insert(model.to_owned()) {
        budget::tell_owners(cx, text);
    }
}
