//! When a second opinion is asked for, and what is made of its answer.

use super::{allowance::Log, verdict::Verdict};
use crate::{
    chat::Task,
    mind::{
        kernel::{
            happening::{NoVerdict, Trigger},
            prelude::*,
        },
        shared::{identity::Contact, journal, prompt},
    },
};

pub const LOOK_AGAIN: Duration = Duration::minutes(30);
const DISAGREEMENT: f64 = 0.5;

/// Whether local signals, each voting from 0 to 1, lie far enough apart to call for an opinion.
pub fn disagree(votes: &[f64]) -> bool {
    let (low, high) = votes.iter().fold((1.0_f64, 0.0_f64), |(l, h), &v| (l.min(v), h.max(v)));
    high - low >= DISAGREEMENT
}

pub enum Course {
    /// The local decision stands.
    Proceed,
    /// It stands, and the question is asked on the side.
    Shadow(Trigger),
    Ask(Trigger),
    /// After something heavy, with no opinion to be had.
    Wait,
}

/// If the course is to ask, the request has been paid for.
pub fn course(cx: &mut Ctx, trigger: Option<Trigger>) -> Result<Course> {
    let settings = &cx.settings.semantic_deliberation;
    let Some(trigger) = trigger.filter(|_| settings.enabled && cx.has_model()) else {
        return Ok(Course::Proceed);
    };
    let mut log = cx.store.get_or_default::<Log>(())?;
    // It is the operator's own check, so it is not charged to the person.
    if log.admit(cx.now, settings.daily_budget)
        && budget::spend(cx, None, Priority::Background)?.is_none()
    {
        cx.store.shared().put(&log)?;
        let ask = if settings.shadow_mode { Course::Shadow } else { Course::Ask };
        return Ok(ask(trigger));
    }
    let waits = trigger == Trigger::Heavy && !settings.shadow_mode;
    Ok(if waits { Course::Wait } else { Course::Proceed })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Question<M> {
    pub trigger: Trigger,
    /// What it might say, the best first, each with what it rests on.
    pub candidates: Vec<String>,
    /// What waits for the verdict. In shadow mode, nothing does.
    pub matter: Option<M>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deliberation<M> {
    Opinion(Question<M>),
}

pub fn ask(
    cx: &mut Ctx,
    contact: &Contact,
    question: Question<impl Serialize>,
    messages: &[String],
) -> Result<CallId> {
    let (settings, voice) = (&cx.settings.semantic_deliberation, prompt::voice(cx, contact));
    let case = voice.instruct(Instruction::OpinionCase {
        now: &voice.moment(cx.now),
        messages,
        trigger: question.trigger.into(),
        candidates: &question.candidates,
    });
    let task = Task::Opinion { model: settings.model.clone(), timeout: settings.timeout };
    let prompt = Prompt::single(task, voice.instruct(Instruction::Opinion), prompt::as_text(&case));
    let job = Deliberation::Opinion(question);
    calls::ask(cx, contact.asker(cx.now), CallPurpose::Deliberation, job, prompt)
}

/// No answer, or one that cannot be read, means wait.
pub fn verdict<M>(
    cx: &mut Ctx,
    member: MemberId,
    Deliberation::Opinion(question): Deliberation<M>,
    answer: Answer,
) -> Result<Option<(M, Verdict)>> {
    let read = |it| Verdict::read(it, question.candidates.len()).ok_or(NoVerdict::Unreadable);
    let verdict = answer.as_deref().or(Err(NoVerdict::NoAnswer)).and_then(read);
    note(cx, member, question.trigger, verdict, question.matter.is_some())?;
    let verdict = match verdict.unwrap_or(Verdict::Wait) {
        Verdict::Skip if !cx.settings.semantic_deliberation.veto_enabled => Verdict::Wait,
        verdict => verdict,
    };
    Ok(question.matter.map(|matter| (matter, verdict)))
}

/// The moment passed while the question was out. Every request still leaves an entry.
pub fn overtaken<M>(cx: &mut Ctx, contact: &Contact, question: Question<M>) -> Result<Option<M>> {
    note(cx, contact.id, question.trigger, Err(NoVerdict::Overtaken), false)?;
    Ok(question.matter)
}

fn note(
    cx: &mut Ctx,
    member: MemberId,
    trigger: Trigger,
    verdict: Result<Verdict, NoVerdict>,
    applied: bool,
) -> Result<()> {
    let (cause, verdict) = (verdict.err(), verdict.unwrap_or(Verdict::Wait).to_string());
    journal::write(cx, member, Happening::Deliberation { trigger, verdict, cause, applied })
}
