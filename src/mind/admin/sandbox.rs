//! Paying for the calls of the dashboard's sandbox, which has a mind and a store of its own.

pub use crate::mind::kernel::{budget::Refusal, calls::Call};
use crate::{
    chat::{Duty, Host},
    mind::{kernel::usage::prompt_tokens, shared::prelude::*},
};

/// The caps and the pause hold as for a reply.
pub fn begin_trial(cx: &mut Ctx, prompt: &Prompt) -> Result<Result<(Call, Host), Refusal>> {
    if let Some(refusal) = budget::spend(cx, None, Priority::Reply)? {
        return Ok(Err(refusal));
    }
    let cost = Some((CallPurpose::Sandbox, prompt_tokens(prompt)));
    let call = calls::open(cx, Asker::Nobody, cost, Duty::of(&prompt.task), ())?;
    Ok(Ok((call, budget::granted_host(cx))))
}

/// Returns the answer without what is news to the real mind alone.
pub fn end_trial(cx: &mut Ctx, call: &Call, answer: ModelResult) -> Result<ModelResult> {
    let (answer, detour) = provider::take_detour(cx, answer);
    calls::settle(cx, call, &answer, detour.as_ref()).map(|()| answer)
}
