//! The model's words for a reply: held until the turn is read, and then held to the truth.

use super::{
    exchange::{Contact, Known, Reply, Stage},
    failure, parts, photos, refusal,
    reply::{self, ReplyCall},
    tool_rounds,
};
use crate::mind::shared::{
    prelude::*,
    safety::{Truth, Vetted},
};

pub fn on_answer(cx: &mut Ctx, contact: &mut Contact, _: ReplyCall, answer: Answer) -> Result<()> {
    let answer = match answer {
        Ok(answer) => answer,
        Err(cause) => {
            // It may have garbled the call of a tool, and can do better without any.
            if matches!(cause, ModelFailure::Empty(_))
                && !tool_rounds::servers(cx, contact).is_empty()
            {
                contact.own.exchange.burst_mut().into_iter().for_each(|it| it.rounds.end());
            }
            return failure::failed(cx, contact, &cause);
        }
    };
    refusal::learn_from_answer(cx, contact)?;
    match &mut contact.own.exchange.answering {
        Some(reply) if reply.burst.is_being_read(&contact.member) => {
            reply.stage = Stage::Held(answer);
            cx.broadcast(Broadcast::ReplyHeld {
                member: contact.id,
                took: cx.now - reply.burst.asked,
            });
            Ok(())
        }
        _ => send(cx, contact, answer),
    }
}

pub fn send(cx: &mut Ctx, contact: &mut Contact, answer: String) -> Result<()> {
    let Some(burst) = contact.own.exchange.burst_mut().cloned() else { return Ok(()) };
    let known = &burst.known;
    if !known.was_unfit {
        photos::on_answered(cx, contact, &burst)?;
    }
    match with_truth(cx, contact, known, |cx, contact, truth| {
        safety::vet_reply(cx, contact, truth, answer)
    })? {
        Vetted::Fit(words) => parts::begin(cx, contact, &words, Markup::Markdown),
        Vetted::Unfit(words) if known.was_unfit => parts::begin(cx, contact, &words, Markup::Plain),
        Vetted::Unfit(_) => {
            contact.own.exchange.put_back();
            contact.own.exchange.waiting.iter_mut().for_each(|it| it.known.was_unfit = true);
            reply::at_once(cx, contact)
        }
        Vetted::Empty => failure::failed(cx, contact, &ModelFailure::Empty(None)),
    }
}

/// What may be shown of a reply that is still being written, given its whole sentences so far.
pub fn preview(cx: &mut Ctx, id: CallId, sentences: &str) -> Result<Option<String>> {
    let Some(member) = cx.store.get::<Call>(id.0)?.and_then(|call| call.member) else {
        return Ok(None);
    };
    let mut passed = None;
    cx.with_own(member, |cx, contact: &mut Contact| {
        let is_free = |reply: &&Reply| {
            matches!(reply.stage, Stage::Wording(Some(call)) if call == id)
                && !reply.burst.is_being_read(&contact.member)
        };
        let known = contact
            .own
            .exchange
            .answering
            .as_ref()
            .filter(is_free)
            .map(|it| it.burst.known.clone());
        let Some(known) = known else { return Ok(()) };
        passed = with_truth(cx, contact, &known, |cx, contact, truth| {
            safety::vet_draft(cx, contact, truth, sentences)
        })?;
        Ok(())
    })?;
    Ok(passed)
}

fn with_truth<T>(
    cx: &mut Ctx,
    contact: &mut Contact,
    known: &Known,
    vet: impl FnOnce(&mut Ctx, &mut Contact, &Truth) -> Result<T>,
) -> Result<T> {
    let said = &contact.own.exchange.being_answered(cx, contact)?;
    let done = &[&known.done[..], &contact.own.exchange.done_before].concat();
    let looked_up =
        &contact.own.exchange.burst_mut().map(|it| it.rounds.texts()).unwrap_or_default();
    vet(
        cx,
        contact,
        &Truth {
            said,
            looked_up,
            asks_if_human: known.asks_if_human,
            done,
            told: known.told.as_ref(),
        },
    )
}
