//! Model calls under way. Each is stored, so that a restart knows what was left unanswered.

use serde::{Deserialize, Serialize};

use super::{
    Action, CallId, Ctx, MemberId, Priority, Request,
    budget::{self, Payer},
    contact::Contact,
    conversation::{
        self,
        attachments::{self, Contents, Heard},
    },
    day::interests,
    groups::interjection::{self, Interjection},
    journal::CallPurpose,
    moves,
    opinion::{self, Question},
    outreach::{self, Opener},
    prompt::{prompt_tokens, tokens},
    provider,
    remembering::{
        Chore,
        embedding::{self, Embedded},
        extraction::{self, Shown},
    },
    usage,
};
use crate::{
    chat::{ModelFailure, PersonId, Prompt},
    memory::{Embedding, Scope, search::Found},
    store::{Record, Result},
};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Reply,
    Opener(Box<Opener>),
    Interjection(Interjection),
    Opinion(Box<Question>),
    Transcription(Box<Heard>),
    /// The transcription of a voice note that they forward or reply to.
    PassedOnVoice(Box<Heard>),
    /// Fetching a file of text.
    File(Box<Heard>),
    /// With the local estimate, for if the call fails.
    Urgency {
        estimate: f32,
    },
    /// With a hash of the description that is being read.
    Interests(u64),
    Extraction(Shown),
    Embedding(Embedded),
    /// The search ahead of a reply.
    Recall,
}

impl Job {
    /// `None` if it calls no model.
    fn purpose(&self) -> Option<CallPurpose> {
        Some(match self {
            Self::Reply => CallPurpose::Reply,
            Self::Opener(_) => CallPurpose::Opener,
            Self::Interjection(_) => CallPurpose::Interjection,
            Self::Transcription(_) | Self::PassedOnVoice(_) => CallPurpose::Transcription,
            Self::Opinion(_) => CallPurpose::Deliberation,
            Self::Urgency { .. } => CallPurpose::Urgency,
            Self::Interests(_) => CallPurpose::Interests,
            Self::Extraction(_) => CallPurpose::Extraction,
            Self::Embedding(_) => CallPurpose::Embedding,
            Self::Recall | Self::File(_) => return None,
        })
    }

    fn priority(&self) -> Priority {
        match self {
            Self::Reply | Self::Transcription(_) | Self::PassedOnVoice(_) | Self::File(_) => {
                Priority::Reply
            }
            _ => Priority::Background,
        }
    }

    /// The scope whose memory it works on, in the background.
    fn scope(&self) -> Option<Scope> {
        match self {
            Self::Extraction(Shown { scope, .. }) | Self::Embedding(Embedded { scope, .. }) => {
                Some(*scope)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    id: CallId,
    tie: Option<MemberId>,
    job: Job,
}

impl Record for Call {
    const KIND: &'static str = "call";
    type Key = u64;

    fn key(&self) -> u64 {
        self.id.0
    }

    fn about(&self) -> Option<PersonId> {
        self.tie.map(|tie| tie.person).or_else(|| self.job.scope()?.owner())
    }
}

/// The caller has already paid for it, with [`budget::spend`].
pub fn ask(cx: &mut Ctx, contact: Option<&Contact>, job: Job, prompt: Prompt) -> Result<CallId> {
    let priority = job.priority();
    let id = begin(cx, contact.map(|contact| contact.id), job, prompt_tokens(&prompt))?;
    let place = contact.map(|contact| moves::outward(cx.store, contact.place())).transpose()?;
    cx.act(Action::Ask(Request {
        id,
        place,
        person: contact.map(|it| it.id.person),
        priority,
        prompt,
    }));
    Ok(id)
}

/// Stores a call. The caller hands over the action that ends it.
pub fn begin(cx: &mut Ctx, tie: Option<MemberId>, job: Job, tokens: usize) -> Result<CallId> {
    cx.world.last_call += 1;
    let id = CallId(cx.world.last_call);
    if let Some(purpose) = job.purpose() {
        usage::note_call(cx, tie, purpose, tokens)?;
    }
    cx.store.put(&Call { id, tie, job }).map(|()| id)
}

pub fn is_under_way(cx: &Ctx, scope: Scope, is_it: impl Fn(&Job) -> bool) -> Result<bool> {
    Ok(working_on(cx, scope)?.iter().any(|call| is_it(&call.job)))
}

/// Many DMs may reach their lull together, so none reads the calls of the others.
fn working_on(cx: &Ctx, scope: Scope) -> Result<Vec<Call>> {
    let mut calls = match scope.owner() {
        Some(owner) => cx.store.all_about::<Call>(owner)?,
        None => cx.store.all(())?,
    };
    calls.retain(|call| call.job.scope() == Some(scope));
    Ok(calls)
}

pub fn recalled(cx: &mut Ctx, id: CallId, found: &Found) -> Result<()> {
    let Some(Call { tie: Some(tie), .. }) = take(cx, id)? else { return Ok(()) };
    cx.with_contact(tie, |cx, contact| conversation::word(cx, contact, found))
}

pub fn embedded(
    cx: &mut Ctx,
    id: CallId,
    answer: Result<Vec<Embedding>, ModelFailure>,
) -> Result<()> {
    let Some(call) = take(cx, id)? else { return Ok(()) };
    refund_if_free(cx, &call, &answer)?;
    let Job::Embedding(batch) = call.job else { return Ok(()) };
    embedding::answered(cx, batch, answer)
}

pub fn answered(cx: &mut Ctx, id: CallId, answer: Result<String, ModelFailure>) -> Result<()> {
    let Some(call) = take(cx, id)? else { return Ok(()) };
    if call.job.purpose().is_some() {
        provider::note_answer(cx, matches!(call.job, Job::Reply), answer.as_ref().err())?;
        refund_if_free(cx, &call, &answer)?;
    }
    if let (Some(purpose), Ok(answer)) = (call.job.purpose(), &answer) {
        usage::note_answer(cx, purpose, tokens(answer))?;
    }
    conclude(cx, call, answer)
}

fn refund_if_free<T>(cx: &mut Ctx, call: &Call, answer: &Result<T, ModelFailure>) -> Result<()> {
    if !answer.as_ref().is_err_and(ModelFailure::cost_nothing) {
        return Ok(());
    }
    let payer = match (&call.job, call.tie) {
        (Job::Extraction(shown), _) => Payer::of_scope(shown.scope),
        (Job::Interjection(_), Some(tie)) => Payer::of_scope(tie.chat.into()),
        (Job::Opinion(_), _) => Payer::of(None, Priority::Background),
        (job, tie) => Payer::of(tie, job.priority()),
    };
    budget::refund(cx, payer)
}

fn conclude(cx: &mut Ctx, call: Call, answer: Result<String, ModelFailure>) -> Result<()> {
    let (tie, job) = match (call.tie, call.job, &answer) {
        (_, Job::Interests(description), Ok(answer)) => {
            interests::answered(cx, description, answer);
            return Ok(());
        }
        (_, Job::Interjection(matter), Ok(answer)) => {
            return interjection::worded(cx, &matter, answer);
        }
        (_, Job::Extraction(shown), _) => return extraction::answered(cx, shown, answer),
        (Some(tie), Job::Opinion(question), _) => {
            return opinion::answered(cx, tie, *question, answer.ok().as_deref());
        }
        (Some(tie), job, _) => (tie, job),
        (None, ..) => return Ok(()),
    };
    cx.with_contact(tie, |cx, contact| match job {
        Job::Reply => conversation::worded(cx, contact, answer),
        Job::Opener(opener) => outreach::worded(cx, contact, *opener, answer.ok()),
        Job::Urgency { estimate } => {
            conversation::appraised(cx, contact, estimate, answer.ok().as_deref())
        }
        Job::Transcription(heard) => {
            attachments::opened(cx, contact, *heard, answer.ok().map(Contents::Spoken))
        }
        Job::PassedOnVoice(heard) => {
            attachments::opened(cx, contact, *heard, answer.ok().map(Contents::passed_on))
        }
        Job::File(heard) => {
            attachments::opened(cx, contact, *heard, answer.ok().map(Contents::file))
        }
        _ => Ok(()),
    })
}

/// Returns what the call was for, unless it is already over.
pub fn abandon(cx: &mut Ctx, id: CallId) -> Result<Option<Job>> {
    cx.act(Action::Abandon(id));
    Ok(take(cx, id)?.map(|call| call.job))
}

pub fn abandon_all(cx: &mut Ctx, person: PersonId) -> Result<()> {
    for call in cx.store.all_about::<Call>(person)? {
        abandon(cx, call.id)?;
    }
    Ok(())
}

/// Background work on the scope is begun again, from whatever is left of it by then.
pub fn abandon_in(cx: &mut Ctx, scope: Scope) -> Result<()> {
    for call in working_on(cx, scope)? {
        abandon(cx, call.id)?;
        begin_again(cx, &call.job)?;
    }
    Ok(())
}

fn begin_again(cx: &mut Ctx, job: &Job) -> Result<()> {
    let chore = if matches!(job, Job::Embedding(_)) { Chore::Embed } else { Chore::Extract };
    job.scope().map_or(Ok(()), |scope| chore.at(cx, scope, cx.now))
}

/// Of the calls that a restart cut off, replies and openers are decided afresh. The others have failed.
pub fn resume(cx: &mut Ctx) -> Result<()> {
    for call in cx.store.all::<Call>(())? {
        cx.store.remove(&call);
        match (call.tie, &call.job) {
            (_, job @ (Job::Extraction(_) | Job::Embedding(_))) => begin_again(cx, job),
            (Some(tie), Job::Reply | Job::Recall) => cx.with_contact(tie, conversation::resume),
            (Some(tie), Job::Opener(opener)) => cx.with_contact(tie, |cx, contact| {
                outreach::resume(cx, contact, opener.thought.clone())
            }),
            _ => conclude(cx, call, Err(ModelFailure::TimedOut)),
        }?;
    }
    Ok(())
}

fn take(cx: &mut Ctx, id: CallId) -> Result<Option<Call>> {
    Ok(cx.store.get::<Call>(id.0)?.inspect(|call| cx.store.remove(call)))
}
