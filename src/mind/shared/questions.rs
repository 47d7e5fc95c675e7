//! The question that it has last put to a person, which their next message may answer.

use super::{
    act::{Asked, Proposal, Question},
    identity::Contact,
};
use crate::mind::kernel::prelude::*;

/// A question may quote them, so it is not kept for longer than it is of use.
pub const LAPSES_AFTER: Duration = Duration::days(1);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    QuestionLapses(MemberId),
}

alarm!(Timer: Self::QuestionLapses(it) => name: ("question", it.person), about: Some(it.person));

pub fn note(cx: &mut Ctx, contact: &mut Contact, question: Question) -> Result<()> {
    let (since, chat) = (cx.now, contact.id.chat);
    contact.person.asked = Some(Asked { since, chat, question, is_passed_over: false });
    cx.store.set_timer(cx.now + LAPSES_AFTER, Timer::QuestionLapses(contact.id))
}

/// The one that was asked in this chat.
pub fn open(contact: &Contact) -> Option<&Asked> {
    contact.person.asked.as_ref().filter(|asked| asked.chat == contact.id.chat)
}

/// The call of a tool that waits for their yes in this chat.
pub fn proposal(contact: &Contact) -> Option<&Proposal> {
    match &open(contact)?.question {
        Question::Tool(proposal) => Some(proposal),
        _ => None,
    }
}

/// The talk has moved on, or what led to the proposal is gone, so a yes would no longer be to that.
pub fn drop_proposal(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match proposal(contact) {
        Some(_) => close(cx, contact).map(drop),
        None => Ok(()),
    }
}

/// Whether another question now would be one too many, or would lose a request.
pub fn is_waiting(contact: &Contact) -> bool {
    open(contact).is_some_and(|asked| !asked.is_passed_over)
        || contact.person.asked.as_ref().is_some_and(holds_acts)
}

fn holds_acts(asked: &Asked) -> bool {
    matches!(&asked.question, Question::Zone(acts) if !acts.is_empty())
}

/// Closes whatever is open, and returns it if a request would be lost with it.
pub fn make_room(cx: &mut Ctx, contact: &mut Contact) -> Result<Option<Asked>> {
    let first = close(cx, contact)?;
    Ok(close(cx, contact)?.or(first).filter(holds_acts))
}

/// They have had their turn to answer.
pub fn pass_over(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    match contact.person.asked.as_mut().filter(|asked| asked.chat == contact.id.chat) {
        Some(Asked { question: Question::Zone(_), is_passed_over, .. }) => *is_passed_over = true,
        Some(_) => drop(close(cx, contact)?),
        None => {}
    }
    Ok(())
}

/// One that a proposal had displaced stands again.
pub fn close(cx: &mut Ctx, contact: &mut Contact) -> Result<Option<Asked>> {
    let Some(closed) = contact.person.asked.take() else { return Ok(None) };
    if let Question::Tool(proposal) = &closed.question {
        contact.person.asked =
            proposal.displaced.clone().map(|it| Asked { is_passed_over: true, ..it });
    }
    if contact.person.asked.is_none() {
        cx.store.cancel_timer(&Timer::QuestionLapses(contact.id))?;
    }
    Ok(Some(closed))
}

pub fn on_timer(cx: &mut Ctx, Timer::QuestionLapses(member): Timer, _: Time) -> Result<()> {
    withdraw(cx, member)
}

pub fn withdraw(cx: &mut Ctx, member: MemberId) -> Result<()> {
    cx.with_contact(member, |cx, contact| make_room(cx, contact).map(drop))
}
