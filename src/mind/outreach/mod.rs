//! Writing first: thought, restraint, gates, friction, the best hour, a topic, wording, a last look.

pub mod backlog;
mod best_hour;
mod choice;
mod friction;
mod gates;
mod habit;
mod hold;
mod opener;
mod quiet;
mod restraint;
mod thought;
mod topics;

use serde::{Deserialize, Serialize};

pub use best_hour::Outlook;
pub use choice::{Shortlist, Workings, judged};
pub use friction::Friction;
pub use habit::Habit;
pub use hold::Hold;
pub use opener::{Opener, Openers, break_off, opened, resume, undelivered, worded};
pub use restraint::{Consent, Record as ReplyRecord};
pub use thought::{Reason, Thought, muse, overslept, plan_next, stagger};
#[cfg(test)]
pub use topics::Source;
pub use topics::{Evidence, Topic, may_be_quoted};

use super::{Ctx, contact::Contact};
use crate::{chat::Time, memory::RecordId, store::Result};
use hold::Stop;
use topics::Raised;

/// How writing first stands with one person in one chat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OutreachState {
    pub consent: Consent,
    pub habit: Habit,
    pub record: ReplyRecord,
    pub raised: Raised,
    /// A plan that ripened in mid-conversation, for the next reply to ask about.
    pub offered: Option<RecordId>,
}

pub fn look(cx: &mut Ctx, contact: &mut Contact, mut thought: Thought) -> Result<()> {
    let friction = match moment(cx, contact, &thought)? {
        Ok(friction) => friction,
        Err(stop) => return hold::hold(cx, contact, thought, stop),
    };
    thought.freshen(cx);
    let topics = topics::ranked(cx, contact, &thought)?;
    choice::choose(cx, contact, Shortlist { thought, workings: Workings { friction, topics } })
}

/// The friction of this moment if it will do, or else why it will not.
fn moment(cx: &mut Ctx, contact: &Contact, thought: &Thought) -> Result<Result<Friction, Stop>> {
    if cx.now >= thought.expires {
        return Ok(Err(Hold::Expired.for_good()));
    }
    if choice::is_asked_out(thought) {
        return Ok(Err(Hold::SecondOpinion.for_good()));
    }
    if let Some(stop) = restraint::check(cx, contact, thought)? {
        return Ok(Err(stop));
    }
    if let Some(stop) = gates::check(cx, contact)? {
        return Ok(Err(stop));
    }
    let outlook = Outlook::of(contact, cx.now);
    let friction = Friction::of(cx.now, contact, &outlook, thought);
    let stop = friction::check(cx.now, friction.sum(), thought)
        .or_else(|| best_hour::check(cx, contact, &outlook, thought));
    Ok(stop.map_or(Ok(friction), |stop| Err(stop.with(Workings { friction, topics: Vec::new() }))))
}

/// They wrote something, at `at`.
pub fn heard(cx: &mut Ctx, contact: &mut Contact, at: Time) -> Result<()> {
    break_off(cx, contact)?;
    contact.tie.approach.habit.mark(at, contact.tie.last_heard);
    answered(cx, contact, at)
}

pub fn reacted(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    answered(cx, contact, cx.now)
}

fn answered(cx: &mut Ctx, contact: &mut Contact, at: Time) -> Result<()> {
    let OutreachState { habit, record, .. } = &mut contact.tie.approach;
    if let Some(opened) = record.answer() {
        habit.note_answer(opened, at);
    }
    plan_next(cx, contact)
}
