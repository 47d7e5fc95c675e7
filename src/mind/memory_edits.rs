//! The operator's corrections to memory.

use super::{
    Ctx, MemberId, admin_requests::AdminRequest, commands::erasure, extraction, loops,
    remembering::removal,
};
use crate::{
    chat::{PersonId, Time},
    memory::{Fact, FollowUp, RecordId, Scope},
    store::Result,
};

/// As the person's own `/memory remove` does. Answers whether there was such a fact.
pub struct RemoveFact(pub Scope, pub RecordId);

impl AdminRequest for RemoveFact {
    type Answer = bool;

    fn carry_out(self, cx: &mut Ctx) -> Result<bool> {
        let Self(scope, id) = self;
        let Some(fact) = cx.store.all::<Fact>(scope)?.into_iter().find(|it| it.id == id) else {
            return Ok(false);
        };
        removal::remove_fact(cx, &fact)?;
        if let Some(tie) = MemberId::of(scope, fact.person) {
            cx.with_contact(tie, removal::word_afresh)?;
        }
        Ok(true)
    }
}

/// Answers whether there was such a loop.
pub struct ChangeFollowUp(pub Scope, pub RecordId, pub FollowUpChange);

pub enum FollowUpChange {
    /// `None` ends a pause.
    PauseUntil(Option<Time>),
    Close,
}

impl AdminRequest for ChangeFollowUp {
    type Answer = bool;

    fn carry_out(self, cx: &mut Ctx) -> Result<bool> {
        let Self(scope, id, change) = self;
        let Some(open) = loops::open(cx, scope)?.into_iter().find(|it| it.id == id) else {
            return Ok(false);
        };
        match change {
            FollowUpChange::PauseUntil(paused_until) => {
                loops::save(cx, &FollowUp { paused_until, ..open })
            }
            FollowUpChange::Close => loops::close(cx, &open),
        }
        .map(|()| true)
    }
}

/// Answers with the number of batches that had been given up.
pub struct RetryExtraction;

impl AdminRequest for RetryExtraction {
    type Answer = usize;

    fn carry_out(self, cx: &mut Ctx) -> Result<usize> {
        extraction::retry_failed(cx)
    }
}

/// As their own `/forget` does, but they are not told. Answers whether anything was stored.
pub struct ErasePerson(pub PersonId);

impl AdminRequest for ErasePerson {
    type Answer = bool;

    fn carry_out(self, cx: &mut Ctx) -> Result<bool> {
        if cx.store.everything_about(self.0)?.is_empty() {
            return Ok(false);
        }
        erasure::erase_silently(cx, self.0).map(|()| true)
    }
}
