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
pub use opener::{Opener, Openers, break_off, opened, resume, undelivered, withdraw, worded};
pub use restraint::{Consent, Record as ReplyRecord};
pub use thought::{Reason, Thought, muse, overslept, plan_next, stagger};
#[cfg(test)]
pub use topics::Source;
pub use topics::{Evidence, Topic, may_be_quoted};

use super::{Step, contact::Contact};
use crate::{chat::Time, memory::RecordId, store::Result};
use hold::Stop;
use topics::Raised;

/// How writing first stands with one person in one chat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Approach {
    pub consent: Consent,
    pub habit: Habit,
    pub record: ReplyRecord,
    pub raised: Raised,
    /// A plan that ripened in mid-conversation, for the next reply to ask about.
    pub offered: Option<RecordId>,
}

pub fn look(step: &mut Step, contact: &mut Contact, mut thought: Thought) -> Result<()> {
    let friction = match moment(step, contact, &thought)? {
        Ok(friction) => friction,
        Err(stop) => return hold::hold(step, contact, thought, stop),
    };
    thought.freshen(step);
    let topics = topics::ranked(step, contact, &thought)?;
    choice::choose(step, contact, Shortlist { thought, workings: Workings { friction, topics } })
}

/// The friction of this moment if it will do, or else why it will not.
fn moment(step: &mut Step, contact: &Contact, thought: &Thought) -> Result<Result<Friction, Stop>> {
    if step.now >= thought.expires {
        return Ok(Err(Hold::Expired.for_good()));
    }
    if choice::is_asked_out(thought) {
        return Ok(Err(Hold::SecondOpinion.for_good()));
    }
    if let Some(stop) = restraint::check(step, contact, thought)? {
        return Ok(Err(stop));
    }
    if let Some(stop) = gates::check(step, contact)? {
        return Ok(Err(stop));
    }
    let outlook = Outlook::of(contact, step.now);
    let friction = Friction::of(step.now, contact, &outlook, thought);
    let stop = friction::check(step.now, friction.sum(), thought)
        .or_else(|| best_hour::check(step, contact, &outlook, thought));
    Ok(stop.map_or(Ok(friction), |stop| Err(stop.with(Workings { friction, topics: Vec::new() }))))
}

/// They wrote something, at `at`.
pub fn heard(step: &mut Step, contact: &mut Contact, at: Time) -> Result<()> {
    break_off(step, contact)?;
    contact.tie.approach.habit.mark(at, contact.tie.last_heard);
    answered(step, contact, at)
}

pub fn reacted(step: &mut Step, contact: &mut Contact) -> Result<()> {
    answered(step, contact, step.now)
}

fn answered(step: &mut Step, contact: &mut Contact, at: Time) -> Result<()> {
    let Approach { habit, record, .. } = &mut contact.tie.approach;
    if let Some(opened) = record.answer() {
        habit.note_answer(opened, at);
    }
    plan_next(step, contact)
}
