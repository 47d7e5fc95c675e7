//! The operator's corrections to memory.

use super::{
    Step, TieId, commands::erasure, extraction, loops, orders::Order, remembering::removal,
};
use crate::{
    chat::{PersonId, Time},
    memory::{Fact, Loop, RecordId, Scope},
    store::Result,
};

/// As the person's own `/memory remove` does. Answers whether there was such a fact.
pub struct RemoveFact(pub Scope, pub RecordId);

impl Order for RemoveFact {
    type Answer = bool;

    fn carry_out(self, step: &mut Step) -> Result<bool> {
        let Self(scope, id) = self;
        let Some(fact) = step.store.all::<Fact>(scope)?.into_iter().find(|it| it.id == id) else {
            return Ok(false);
        };
        removal::remove_fact(step, &fact)?;
        if let Some(tie) = TieId::of(scope, fact.person) {
            step.with_contact(tie, removal::word_afresh)?;
        }
        Ok(true)
    }
}

/// Answers whether there was such a loop.
pub struct ChangeLoop(pub Scope, pub RecordId, pub LoopChange);

pub enum LoopChange {
    /// `None` ends a pause.
    PauseUntil(Option<Time>),
    Close,
}

impl Order for ChangeLoop {
    type Answer = bool;

    fn carry_out(self, step: &mut Step) -> Result<bool> {
        let Self(scope, id, change) = self;
        let Some(open) = loops::open(step, scope)?.into_iter().find(|it| it.id == id) else {
            return Ok(false);
        };
        match change {
            LoopChange::PauseUntil(paused_until) => {
                loops::save(step, &Loop { paused_until, ..open })
            }
            LoopChange::Close => loops::close(step, &open),
        }
        .map(|()| true)
    }
}

/// Answers with the number of batches that had been given up.
pub struct RetryExtraction;

impl Order for RetryExtraction {
    type Answer = usize;

    fn carry_out(self, step: &mut Step) -> Result<usize> {
        extraction::retry_failed(step)
    }
}

/// As their own `/forget` does, but they are not told. Answers whether anything was stored.
pub struct ErasePerson(pub PersonId);

impl Order for ErasePerson {
    type Answer = bool;

    fn carry_out(self, step: &mut Step) -> Result<bool> {
        if step.store.everything_about(self.0)?.is_empty() {
            return Ok(false);
        }
        erasure::erase_silently(step, self.0).map(|()| true)
    }
}
