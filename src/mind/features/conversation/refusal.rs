//! A prompt that the provider will not take. Less is tried, which also shows what to leave out from then on.
//! Only if that fails too is a fallback asked.

use super::exchange::{Burst, Contact, Extent, MOST_UNANSWERED, Reply};
use crate::{
    chat::Attempt,
    mind::shared::{Shrunk, prelude::*},
};

/// True if another prompt, or another server, is worth a try.
pub fn narrow(cx: &Ctx, contact: &mut Contact, cause: &ModelFailure) -> bool {
    let room = prompt::room(cx, contact);
    let exchange = &mut contact.own.exchange;
    let Some(Reply { burst, .. }) = &mut exchange.answering else { return false };
    let has_smaller = match cause {
        ModelFailure::TooLarge(_) => {
            let smaller = Shrunk::below(burst.prompt_tokens.min(room), cx.now);
            contact.member.shrunk = smaller.or(contact.member.shrunk);
            smaller.is_some()
        }
        ModelFailure::Objected(_) | ModelFailure::Refused(_) => {
            burst.extent.narrower().map(|narrower| burst.extent = narrower).is_some()
        }
        _ => return false,
    };
    match burst.attempt {
        Attempt::Last => has_smaller,
        _ if has_smaller => {
            burst.attempt = Attempt::Smaller;
            true
        }
        _ if cx.settings.has_fallback() => {
            pass_on(contact, cause);
            true
        }
        _ => false,
    }
}

/// The next server gets all that the first would not take.
fn pass_on(contact: &mut Contact, cause: &ModelFailure) {
    let exchange = &mut contact.own.exchange;
    let Some(Reply { burst, .. }) = &mut exchange.answering else { return };
    (burst.attempt, burst.extent) = (Attempt::Last, Extent::Whole);
    let said = burst.episodes.clone();
    match cause {
        ModelFailure::TooLarge(_) => contact.member.shrunk = None,
        _ => suspect(&mut exchange.refused, said),
    }
}

fn suspect(suspects: &mut Vec<EpisodeId>, said: Vec<EpisodeId>) {
    suspects.retain(|id| !said.contains(id));
    suspects.extend(said);
    suspects.drain(..suspects.len().saturating_sub(MOST_UNANSWERED));
}

/// The reply has failed for good.
pub fn note(cx: &mut Ctx, contact: &mut Contact, cause: &ModelFailure) -> Result<()> {
    let exchange = &mut contact.own.exchange;
    let Some(Reply { burst, .. }) = &exchange.answering else { return Ok(()) };
    let said = burst.episodes.clone();
    match cause {
        ModelFailure::Objected(_) if burst.extent == Extent::Alone => withhold(cx, contact, &said),
        // It may as well be refusing everything, over a wrong setting.
        ModelFailure::Objected(cause) | ModelFailure::Refused(cause) => {
            suspect(&mut exchange.refused, said);
            provider::note_refusal(cx, cause.clone());
            Ok(())
        }
        _ => Ok(()),
    }
}

/// If it took a smaller prompt to get an answer, something that was left out is to blame.
pub fn learn_from_answer(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let exchange = &mut contact.own.exchange;
    let Some(Reply { burst, .. }) = &exchange.answering else { return Ok(()) };
    // A fallback's answer shows nothing of what the first server takes.
    if (burst.attempt, burst.extent) == (Attempt::Last, Extent::Whole) {
        return Ok(());
    }
    let (extent, first) = (burst.extent, burst.episodes.first().copied().unwrap_or_default());
    let mut suspects = std::mem::take(&mut exchange.refused);
    suspects.retain(|id| !burst.episodes.contains(id));
    exchange.without_history = match extent {
        Extent::Alone => exchange.without_history.saturating_add(1),
        _ => 0,
    };
    match extent {
        Extent::Whole => exchange.notes.accepted(),
        _ if !suspects.is_empty() => return withhold(cx, contact, &suspects),
        Extent::HistoryOnly if burst.photos.is_empty() => exchange.notes.refused(cx.now),
        Extent::HistoryOnly => {}
        // Once may be chance. If it happens again, the turn that was new this time goes first.
        Extent::Alone if exchange.without_history == 1 => {
            let mut earlier = prompt::latest(cx, contact, MOST_UNANSWERED + 1)?;
            earlier.retain(|episode| episode.id < first);
            contact.own.exchange.refused.extend(earlier.last().map(|episode| episode.id));
        }
        Extent::Alone => exchange.shown_from = EpisodeId(first.0.saturating_sub(1)),
    }
    Ok(())
}

/// A fallback's reply is likely to repeat what the first server objected to.
pub fn note_reply(contact: &mut Contact, to: &Burst, reply: EpisodeId) {
    let suspects = &mut contact.own.exchange.refused;
    if to.attempt == Attempt::Last && to.episodes.iter().any(|id| suspects.contains(id)) {
        suspect(suspects, vec![reply]);
    }
}

fn withhold(cx: &mut Ctx, contact: &Contact, ids: &[EpisodeId]) -> Result<()> {
    forgetting::withhold(cx, contact.id.scope(), ids, |_| true)
}
