//! How the model's providers are doing: when to leave them all alone, and what the owners must hear
//! of. Which of several is asked is decided where the calls are made.

use std::collections::BTreeSet;

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    budget::{self, Refusal},
    context::Ctx,
    happening::CallPurpose,
    trouble::Troubles,
    voice::Voice,
};
use crate::{
    chat::{Detour, Duty, Host, ModelFailure, ModelResult, Outage, ServerChange, Time},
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
    /// As of the latest call. See [`Detour::in_use`].
    pub writer_in_use: usize,
    pub helper_in_use: usize,
    /// Of the first server, while a fallback writes.
    outage: Option<Outage>,
    /// What it said when it rejected the key for sound or embeddings.
    side_key_rejected: Option<String>,
    side_key_reported: bool,
    pub troubles: Troubles,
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

pub fn outage_of_first(cx: &Ctx) -> Option<Outage> {
    cx.global.provider.outage.filter(|it| (it.until - KEY_REST..it.until).contains(&cx.now))
}

pub fn note_reply_asked(cx: &mut Ctx) {
    cx.global.provider.troubles.note_reply_asked(cx.now);
    if cx.global.provider.unavailable >= OUTAGE_AFTER && budget::granted_host(cx) == Host::Provider
    {
        cx.global.provider.last_tried = cx.now;
    }
}

/// Parts an answer from its detour. Owners hear of a change even if the call is no longer wanted.
pub fn take_detour(cx: &mut Ctx, answer: ModelResult) -> (ModelResult, Option<Detour>) {
    let (answer, mut detour) = Detour::part_from(answer);
    if let Some(change) = detour.as_mut().and_then(|it| it.change.take()) {
        cx.global.provider.troubles.note_change(&change, cx.now);
        budget::tell_owners(cx, move |voice| announcement(voice, &change));
    }
    if detour.is_some() || cx.transient::<IsByFallback>().is_some() {
        *cx.transient_mut() =
            IsByFallback(detour.as_ref().is_some_and(|it| it.is_answered_by_fallback));
    }
    (answer, detour)
}

/// Of the answer that is being handled.
#[derive(Default)]
struct IsByFallback(bool);

/// The answer at hand was asked for without a schema. A fallback's shows nothing of the first server.
pub fn note_schema_refused(cx: &mut Ctx) {
    cx.global.schema_refused |= !cx.transient::<IsByFallback>().is_some_and(|it| it.0);
}

fn announcement(voice: Voice, ServerChange { duty, failing, in_use }: &ServerChange) -> String {
    let (helper, opinion) = (*duty == Duty::Helping, *duty == Duty::Judging);
    let headline = voice.say(match in_use {
        Some(model) if failing.is_empty() => Phrase::OwnerServerBack { model, helper, opinion },
        Some(model) => Phrase::OwnerServerMoved { model, helper, opinion },
        None => Phrase::OwnerServersDown { helper, opinion },
    });
    let causes = failing.iter().map(|(model, failure)| {
        let on_offer = match failure {
            ModelFailure::NoSuchModel { on_offer, .. } => &on_offer[..],
            _ => &[],
        };
        voice.say(Phrase::OwnerServerFault { model, cause: &failure.cause(), on_offer })
    });
    Vec::from_iter([headline].into_iter().chain(causes)).join("\n")
}

/// For a call that went to a provider. Without a duty, it was not for a chat model.
pub fn note_call(
    cx: &mut Ctx,
    (purpose, duty): (CallPurpose, Option<Duty>),
    failure: Option<&ModelFailure>,
    detour: Option<&Detour>,
) {
    let (is_reply, health) = (purpose == CallPurpose::Reply, &mut cx.global.provider);
    match (duty, detour) {
        (None, _) => failure.into_iter().for_each(|it| note_side_failure(cx, it, true)),
        // A helper that answers does not show that the model which writes is back.
        (Some(_), None) if purpose == CallPurpose::Reading && failure.is_none() => {}
        (Some(_), None) => {
            failure.into_iter().for_each(|it| report_fault(cx, it));
            note_writer(cx, is_reply, failure);
        }
        (Some(Duty::Writing), Some(detour)) => {
            (health.writer_in_use, health.outage) = (detour.in_use, detour.outage);
            note_writer(cx, is_reply, failure.or(detour.stood_in_for.as_ref()));
        }
        (Some(Duty::Helping), Some(detour)) => health.helper_in_use = detour.in_use,
        (Some(Duty::Judging), Some(_)) => {}
    }
}

/// With fallbacks, a failure is that of all the servers together.
fn note_writer(cx: &mut Ctx, is_reply: bool, failure: Option<&ModelFailure>) {
    let health = &mut cx.global.provider;
    let side_key = health.side_key_rejected.take_if(|_| {
        is_reply && (failure.is_none() || matches!(failure, Some(ModelFailure::KeyRejected(_))))
    });
    let is_first_well = failure.is_none() && health.writer_in_use == 0;
    match failure {
        None => (cx.global.key_rejected, health.unavailable, health.refused) = (None, 0, 0),
        Some(ModelFailure::Unavailable { .. }) if is_reply => {
            (health.unavailable, health.last_tried) =
                (health.unavailable.saturating_add(1), cx.now);
        }
        Some(ModelFailure::KeyRejected(_)) => cx.global.key_rejected = Some(cx.now),
        Some(_) => {}
    }
    if let Some(cause) = side_key.filter(|_| is_first_well) {
        report_side_key(cx, cause);
    }
}

/// Of a server that has no fallback.
fn report_fault(cx: &mut Ctx, failure: &ModelFailure) {
    match failure {
        ModelFailure::KeyRejected(cause) if cx.global.key_rejected.is_none() => {
            let cause = cause.clone();
            budget::tell_owners(cx, move |voice| {
                voice.say(Phrase::OwnerKeyFailed { cause: &cause })
            });
        }
        ModelFailure::NoSuchModel { name, cause, on_offer } => {
            let (model, cause, on_offer) = (name.clone(), cause.clone(), on_offer.clone());
            report(cx, name, move |voice| {
                voice.say(Phrase::OwnerModelGone {
                    model: &model,
                    cause: &cause,
                    on_offer: &on_offer,
                })
            });
        }
        _ => {}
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

pub fn note_failed_embedding(cx: &mut Ctx, failure: &ModelFailure) {
    let shares_the_key = cx.settings.model.embeddings_url.is_none();
    note_side_failure(cx, failure, shares_the_key && cx.settings.has_fallback());
}

/// Of a model for sound or embeddings, which rests no other. If its key may be dead for the writer
/// too, the next reply shows whether there is anything more to tell.
fn note_side_failure(cx: &mut Ctx, failure: &ModelFailure, awaits_reply: bool) {
    match failure {
        ModelFailure::KeyRejected(_) if awaits_reply && cx.global.provider.writer_in_use > 0 => {}
        ModelFailure::KeyRejected(cause) if awaits_reply => {
            cx.global.provider.side_key_rejected = Some(cause.clone());
        }
        ModelFailure::KeyRejected(cause) => report_side_key(cx, cause.clone()),
        _ => report_fault(cx, failure),
    }
}

fn report_side_key(cx: &mut Ctx, cause: String) {
    if !std::mem::replace(&mut cx.global.provider.side_key_reported, true) {
        budget::tell_owners(cx, move |voice| {
            voice.say(Phrase::OwnerSideKeyFailed { cause: &cause })
        });
    }
}

fn report(cx: &mut Ctx, model: &str, text: impl Fn(Voice) -> String + 'static) {
    if cx.global.provider.reported.insert(model.to_owned()) {
        budget::tell_owners(cx, text);
    }
}
