//! Model calls and searches under way. Each is stored, so that a restart knows what was left unanswered.

use serde::{Deserialize, Serialize};

use super::{
    action::{Action, CallId, Priority, Request},
    broadcast::Broadcast,
    budget::{self, Payer},
    context::Ctx,
    group_migration,
    happening::CallPurpose,
    payload::Payload,
    provider,
    trouble::Service,
    usage::{self, Heading, prompt_tokens, tokens},
};
use crate::{
    chat::{
        Attempt, Bill, Completion, Detour, Duty, Host, MemberId, ModelFailure, ModelResult,
        PersonId, Place, Price, Prompt, Scope, Time,
    },
    config::ModelSettings,
    store::{Result, record},
};

/// Whom a call is made for.
#[derive(Clone, Copy)]
pub enum Asker {
    /// The priority is that of a call which they are waiting for.
    Member(MemberId, Place, Priority),
    /// Background work on its memory.
    Scope(Scope),
    Nobody,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub id: CallId,
    #[serde(rename = "tie")]
    pub member: Option<MemberId>,
    scope: Option<Scope>,
    pub purpose: Option<CallPurpose>,
    /// For its prompt.
    #[serde(default)]
    estimate: Bill,
    #[serde(default)]
    pub asked: Time,
    #[serde(default)]
    host: Host,
    /// `None` if no chat model is asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    duty: Option<Duty>,
    pub job: Payload,
}

record! {
    Call as "call",
    key: u64 = |it| it.id.0,
    about: |it| it.member.map(|member| member.person).or_else(|| it.scope?.owner())
}

impl Call {
    fn heading(&self) -> Option<Heading> {
        Some(Heading { asked: self.asked, purpose: self.purpose?, person: self.payer().person })
    }

    /// By which the tokens go that nobody counts.
    fn price(&self, model: &ModelSettings) -> Option<Price> {
        match (self.host, self.purpose?, self.duty) {
            (Host::BuiltIn, ..) => None,
            (_, CallPurpose::Embedding, _) => model.price_of_embeddings(),
            (_, _, Some(Duty::Helping)) => model.helper_price.or(model.price),
            (_, _, duty) => duty.and(model.price),
        }
    }

    fn payer(&self) -> Payer {
        match (self.purpose, self.scope, self.member) {
            (Some(CallPurpose::Extraction), Some(scope), _) => Payer::of_scope(scope),
            (Some(CallPurpose::Interjection), _, Some(member)) => Payer::of_scope(member.scope()),
            (Some(CallPurpose::Sandbox), ..) => Payer::of(None, Priority::Reply),
            (Some(CallPurpose::Deliberation), ..) => Payer::of(None, Priority::Background),
            (purpose, _, member) if is_awaited(purpose) => Payer::of(member, Priority::Reply),
            (.., member) => Payer::of(member, Priority::Background),
        }
    }
}

fn is_awaited(purpose: Option<CallPurpose>) -> bool {
    use CallPurpose::*;
    matches!(purpose, None | Some(Reply | Reading | Transcription))
}

/// The caller has already paid for it, with [`budget::spend`]. It gets `job` back with the answer.
/// There is no purpose for work that calls no model.
pub fn ask(
    cx: &mut Ctx,
    asker: Asker,
    purpose: impl Into<Option<CallPurpose>>,
    job: impl Serialize,
    prompt: Prompt,
) -> Result<CallId> {
    attempt(cx, asker, purpose, job, prompt, Attempt::Last)
}

/// As [`ask`], for a caller that may mend a prompt which is refused.
pub fn attempt(
    cx: &mut Ctx,
    asker: Asker,
    purpose: impl Into<Option<CallPurpose>>,
    job: impl Serialize,
    prompt: Prompt,
    attempt: Attempt,
) -> Result<CallId> {
    let purpose = purpose.into();
    let (place, person, priority) = match asker {
        Asker::Member(member, place, urgency) => {
            let priority = if is_awaited(purpose) { urgency } else { Priority::Background };
            (Some(group_migration::outward(&cx.store, place)?), Some(member.person), priority)
        }
        Asker::Scope(scope) => (None, scope.owner(), Priority::Background),
        Asker::Nobody => (None, None, Priority::Background),
    };
    let cost = purpose.zip(Some(prompt_tokens(&prompt)));
    let id = record(cx, asker, cost, Duty::of(&prompt.task), job)?;
    cx.act(Action::Ask(Box::new(Request {
        id,
        place,
        person,
        priority,
        prompt,
        host: budget::granted_host(cx),
        attempt,
        asked: cx.now,
    })));
    Ok(id)
}

/// Stores a call, with its purpose and its tokens if it is to a model. The caller hands over the
/// action that ends it.
pub fn begin(
    cx: &mut Ctx,
    asker: Asker,
    cost: Option<(CallPurpose, usize)>,
    job: impl Serialize,
) -> Result<CallId> {
    record(cx, asker, cost, None, job)
}

fn record(
    cx: &mut Ctx,
    asker: Asker,
    cost: Option<(CallPurpose, usize)>,
    duty: Option<Duty>,
    job: impl Serialize,
) -> Result<CallId> {
    let call = open(cx, asker, cost, duty, job)?;
    cx.store.shared().put(&call).map(|()| call.id)
}

/// Books a call, and leaves it to the caller to hold it until [`settle`].
pub fn open(
    cx: &mut Ctx,
    asker: Asker,
    cost: Option<(CallPurpose, usize)>,
    duty: Option<Duty>,
    job: impl Serialize,
) -> Result<Call> {
    cx.global.last_call += 1;
    let (member, scope) = match asker {
        Asker::Member(member, ..) => (Some(member), None),
        Asker::Scope(scope) => (None, Some(scope)),
        Asker::Nobody => (None, None),
    };
    let (purpose, tokens) = cost.map_or((None, 0), |(purpose, tokens)| (Some(purpose), tokens));
    let (id, job, asked) = (CallId(cx.global.last_call), Payload::of(&job)?, cx.now);
    let (host, estimate) = (budget::granted_host(cx), Bill::estimated(tokens, 0));
    let mut call = Call { id, member, scope, purpose, estimate, asked, host, duty, job };
    call.estimate = estimate.at(call.price(&cx.settings.model));
    note_try(cx, &call).map(|()| call)
}

fn note_try(cx: &mut Ctx, call: &Call) -> Result<()> {
    call.heading().map_or(Ok(()), |it| usage::note_call(cx, call.member, it, call.estimate))
}

pub fn is_under_way(cx: &Ctx, scope: Scope, purpose: CallPurpose) -> Result<bool> {
    Ok(working_on(cx, scope)?.iter().any(|call| call.purpose == Some(purpose)))
}

/// Many DMs may reach their lull together, so none reads the calls of the others.
fn working_on(cx: &Ctx, scope: Scope) -> Result<Vec<Call>> {
    let mut calls = match scope.owner() {
        Some(owner) => cx.store.all_about::<Call>(owner)?,
        None => cx.store.all(())?,
    };
    calls.retain(|call| call.scope == Some(scope));
    Ok(calls)
}

/// `None` if it is already over.
pub fn take(cx: &mut Ctx, id: CallId) -> Result<Option<Call>> {
    Ok(cx.store.get::<Call>(id.0)?.inspect(|call| cx.store.shared().remove(call)))
}

/// Books a model's answer.
pub fn settle(
    cx: &mut Ctx,
    call: &Call,
    answer: &ModelResult,
    detour: Option<&Detour>,
) -> Result<()> {
    let Some(purpose) = call.purpose else { return Ok(()) };
    let failure = answer.as_ref().err();
    if call.host == Host::Provider {
        provider::note_call(cx, (purpose, call.duty), failure, detour);
    }
    match (detour, failure) {
        (Some(detour), _) => budget::correct(cx, call.payer(), detour.paid)?,
        (None, Some(failure)) => refund_if_free(cx, call, failure)?,
        (None, None) => {}
    }
    note_health(cx, call, failure);
    let wasted = detour.map_or(failure.and_then(ModelFailure::bill), |it| it.wasted);
    let was_free =
        detour.map_or(failure.is_some_and(ModelFailure::cost_nothing), |it| it.paid == 0);
    let bill = match answer {
        Ok(Completion { bill: Some(counted), .. }) => *counted,
        Ok(Completion { text, .. }) => {
            call.estimate + Bill::estimated(0, tokens(text)).at(call.price(&cx.settings.model))
        }
        Err(_) if was_free || wasted.is_some() => Bill::default(),
        // The provider may have worked on it.
        Err(_) => call.estimate,
    };
    book(cx, call, bill + wasted.unwrap_or_default())
}

pub fn settle_embedding(
    cx: &mut Ctx,
    call: &Call,
    answer: std::result::Result<Bill, &ModelFailure>,
) -> Result<()> {
    note_health(cx, call, answer.err());
    answer.err().map_or(Ok(()), |failure| refund_if_free(cx, call, failure))?;
    let unknown =
        |it: &ModelFailure| if it.cost_nothing() { Bill::default() } else { call.estimate };
    book(cx, call, answer.unwrap_or_else(unknown))
}

fn note_health(cx: &mut Ctx, call: &Call, failure: Option<&ModelFailure>) {
    if let Some(service) = call.purpose.and_then(|it| Service::of(it, call.duty)) {
        cx.global.provider.troubles.note(service, failure, cx.now);
    }
}

/// One that an earlier version made has no time, and its estimate stands.
fn book(cx: &mut Ctx, call: &Call, bill: Bill) -> Result<()> {
    let heading = call.heading().filter(|it| it.asked != Time::default());
    heading.map_or(Ok(()), |it| usage::correct(cx, it, call.estimate, bill))?;
    if call.host == Host::Provider { budget::note_if_used_up(cx) } else { Ok(()) }
}

fn refund_if_free(cx: &mut Ctx, call: &Call, failure: &ModelFailure) -> Result<()> {
    if call.host == Host::Provider && failure.cost_nothing() {
        budget::correct(cx, call.payer(), 0)
    } else {
        Ok(())
    }
}

/// The provider may charge for a call that was broken off, so the second try counts too.
pub fn on_interrupted(cx: &mut Ctx, id: CallId) -> Result<()> {
    let call = cx.store.get::<Call>(id.0)?.filter(|it| it.host == Host::Provider);
    let Some(call) = call else { return Ok(()) };
    let charge =
        if call.duty == Some(Duty::Helping) { budget::charge_helper } else { budget::charge };
    match charge(cx, call.payer())? {
        None => note_try(cx, &call),
        Some(_) => cut_off(cx, id),
    }
}

/// Returns what the call was for, unless it is already over.
pub fn abandon(cx: &mut Ctx, id: CallId) -> Result<Option<Payload>> {
    cx.act(Action::Abandon(id));
    Ok(take(cx, id)?.map(|call| call.job))
}

pub fn abandon_all(cx: &mut Ctx, person: PersonId) -> Result<()> {
    let calls = cx.store.all_about::<Call>(person)?;
    calls.iter().try_for_each(|call| abandon(cx, call.id).map(drop))
}

/// Background work on the scope is begun again, from whatever is left of it by then.
pub fn cut_off_in(cx: &mut Ctx, scope: Scope) -> Result<()> {
    working_on(cx, scope)?.iter().try_for_each(|call| cut_off(cx, call.id))
}

fn cut_off(cx: &mut Ctx, id: CallId) -> Result<()> {
    cx.act(Action::Abandon(id));
    take(cx, id)?.into_iter().for_each(|call| cx.broadcast(Broadcast::CutOff(Box::new(call))));
    Ok(())
}

/// What a model has written, or why it has not.
pub type Answer = ModelResult<String>;
