//! How the model's provider is doing: when to leave it alone, and what the owners must hear of.

use std::collections::BTreeSet;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Ctx,
    budget::{self, Refusal},
};
use crate::{
    chat::{ModelFailure, Time},
    config::Phrase,
    store::Result,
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
    (cx.world.key_rejected, cx.world.provider) = Default::default();
}

/// Why it is not to be called just now.
pub fn resting(cx: &Ctx) -> Option<Refusal> {
    let within = |since: Time, rest| (since..since + rest).contains(&cx.now);
    let Health { unavailable, last_tried, .. } = cx.world.provider;
    if cx.world.key_rejected.is_some_and(|at| within(at, KEY_REST)) {
        return Some(Refusal::KeyRejected);
    }
    (unavailable >= OUTAGE_AFTER && within(last_tried, TRY_EVERY))
        .then_some(Refusal::Outage { until: last_tried + TRY_EVERY })
}

pub fn note_reply_asked(cx: &mut Ctx) {
    if cx.world.provider.unavailable >= OUTAGE_AFTER {
        cx.world.provider.last_tried = cx.now;
    }
}

pub fn note_answer(cx: &mut Ctx, is_reply: bool, failure: Option<&ModelFailure>) -> Result<()> {
    let health = &mut cx.world.provider;
    match failure {
        None => (cx.world.key_rejected, health.unavailable, health.refused) = (None, 0, 0),
        Some(ModelFailure::Unavailable { .. }) if is_reply => {
            (health.unavailable, health.last_tried) =
                (health.unavailable.saturating_add(1), cx.now);
        }
        Some(ModelFailure::KeyRejected(cause)) => {
            if cx.world.key_rejected.replace(cx.now).is_none() {
                budget::tell_owners(cx, |voice| voice.say(Phrase::OwnerKeyFailed { cause }))?;
            }
        }
        Some(ModelFailure::NoSuchModel { name, cause, on_offer }) => {
            report(cx, name, Phrase::OwnerModelGone { model: name, cause, on_offer })?;
        }
        Some(_) => {}
    }
    Ok(())
}

/// Once may be the message. More often, it is likely to be the settings or the account.
pub fn note_refusal(cx: &mut Ctx, cause: &str) -> Result<()> {
    let refused = &mut cx.world.provider.refused;
    *refused = refused.saturating_add(1);
    if *refused < 2 {
        return Ok(());
    }
    report(cx, cx.settings.model.name(), Phrase::OwnerCallsRefused { cause })
}

/// Their server may be another, so its failures rest no other call.
pub fn note_failed_embedding(cx: &mut Ctx, model: &str, failure: &ModelFailure) -> Result<()> {
    match failure {
        ModelFailure::KeyRejected(cause) => report(cx, model, Phrase::OwnerKeyFailed { cause }),
        ModelFailure::NoSuchModel { .. } => note_answer(cx, false, Some(failure)),
        _ => Ok(()),
    }
}

fn report(cx: &mut Ctx, model: &str, phrase: Phrase) -> Result<()> {
    match cx.world.provider.reported.insert(model.to_owned()) {
        true => budget::tell_owners(cx, |voice| voice.say(phrase)),
        false => Ok(()),
    }
}
