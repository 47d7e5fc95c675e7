//! A prompt that the provider will not take. Less is tried, which also shows what to leave out from then on.

use super::exchange::{MOST_UNANSWERED, Reply};
use crate::{
    chat::ModelFailure,
    memory::{Episode, EpisodeId},
    mind::{
        Step,
        contact::Contact,
        prompt::{self, Extent, Shrunk},
        remembering::removal,
    },
    store::Result,
};

/// True if a smaller prompt is worth a try.
pub fn narrow(step: &Step, contact: &mut Contact, cause: &ModelFailure) -> bool {
    let room = prompt::room(step, contact);
    let exchange = &mut contact.tie.exchange;
    let Some(Reply { burst, .. }) = &mut exchange.answering else { return false };
    match cause {
        ModelFailure::TooLarge(_) => {
            let smaller = Shrunk::below(step, burst.prompt_tokens.min(room));
            exchange.shrunk = smaller.or(exchange.shrunk);
            smaller.is_some()
        }
        ModelFailure::Objected(_) | ModelFailure::Refused(_) => {
            burst.extent.narrower().map(|narrower| burst.extent = narrower).is_some()
        }
        _ => false,
    }
}

/// The reply has failed for good.
pub fn note(step: &mut Step, contact: &mut Contact, cause: &ModelFailure) -> Result<()> {
    let exchange = &mut contact.tie.exchange;
    let Some(Reply { burst, .. }) = &exchange.answering else { return Ok(()) };
    let said = burst.episodes.clone();
    match cause {
        ModelFailure::Objected(_) if burst.extent == Extent::Alone => {
            withhold(step, contact, &said)
        }
        // It may as well be refusing everything, over a wrong setting.
        ModelFailure::Objected(_) | ModelFailure::Refused(_) => {
            exchange.refused.extend(said);
            exchange.refused.drain(..exchange.refused.len().saturating_sub(MOST_UNANSWERED));
            Ok(())
        }
        _ => Ok(()),
    }
}

/// If it took a smaller prompt to get an answer, something that was left out is to blame.
pub fn learn_from_answer(step: &mut Step, contact: &mut Contact) -> Result<()> {
    let exchange = &mut contact.tie.exchange;
    let mut suspects = std::mem::take(&mut exchange.refused);
    let Some(Reply { burst, .. }) = &exchange.answering else { return Ok(()) };
    suspects.retain(|id| !burst.episodes.contains(id));
    match (burst.extent, burst.episodes.first()) {
        (Extent::Whole, _) => {}
        _ if !suspects.is_empty() => return withhold(step, contact, &suspects),
        (Extent::Alone, Some(first)) => {
            exchange.history_from = EpisodeId(first.0.saturating_sub(1))
        }
        _ => {}
    }
    Ok(())
}

fn withhold(step: &mut Step, contact: &Contact, ids: &[EpisodeId]) -> Result<()> {
    let scope = contact.id.chat.into();
    let stored = ids.iter().filter_map(|&id| step.store.get::<Episode>((scope, id)).transpose());
    let episodes = stored.collect::<Result<_>>()?;
    removal::withhold(step, scope, episodes)
}
