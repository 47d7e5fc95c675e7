//! The operator's corrections to memory.

use crate::mind::{
    features::{erasure, extraction},
    shared::prelude::*,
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
        erasure::remove_fact(cx, &fact, None).map(|()| true)
    }
}

/// Answers whether there was such a follow-up.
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
        let Some(open) = follow_ups::open(cx, scope)?.into_iter().find(|it| it.id == id) else {
            return Ok(false);
        };
        match change {
            FollowUpChange::PauseUntil(paused_until) => {
                follow_ups::save(cx, &FollowUp { paused_until, ..open })?
            }
            FollowUpChange::Close => follow_ups::close(cx, &open),
        }
        Ok(true)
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
        if cx.store.keys_about(self.0, &[], "", 1)?.is_empty() {
            return Ok(false);
        }
        erasure::forget(cx, self.0, None).map(|()| true)
    }
}

/// Answers whether there was such an episode.
pub struct EraseEpisode(pub Scope, pub EpisodeId);

impl AdminRequest for EraseEpisode {
    type Answer = bool;

    fn carry_out(self, cx: &mut Ctx) -> Result<bool> {
        let Some(episode) = cx.store.get::<Episode>((self.0, self.1))? else { return Ok(false) };
        forgetting::forget_with_replies(cx, self.0, &[episode.id])?;
        forgetting::drop_fingerprints(cx, &[episode]).map(|()| true)
    }
}

/// Answers with the number of episodes that it held.
pub struct EraseScope(pub Scope);

impl AdminRequest for EraseScope {
    type Answer = usize;

    fn carry_out(self, cx: &mut Ctx) -> Result<usize> {
        erasure::erase_scope(cx, self.0)
    }
}

/// A large removal goes on by itself, in slices. This runs the next, for whoever must know that it
/// is done. Answers false once none is left.
pub struct GoOnErasing;

impl AdminRequest for GoOnErasing {
    type Answer = bool;

    fn carry_out(self, cx: &mut Ctx) -> Result<bool> {
        erasure::go_on_with_any(cx)
    }
}
