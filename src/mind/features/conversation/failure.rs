//! When no reply can be worded: try again within bounds, and say so honestly, once.

use rand::Rng;

use super::{
    exchange::{Contact, Reply, Timer},
    receipts, refusal, reply,
};
use crate::mind::{
    kernel::{budget::Refusal, happening::Setback},
    shared::prelude::*,
};

/// The waits before each further try.
const RETRY_WAITS: [Duration; 5] = [
    Duration::seconds(1),
    Duration::seconds(4),
    Duration::seconds(45),
    Duration::minutes(4),
    Duration::minutes(15),
];
/// A wait longer than this needs an explanation.
const UNNOTICED: Duration = Duration::seconds(10);
const LONGEST_WAIT: Duration = Duration::minutes(15);
/// After this an answer is no longer worth waiting for.
const PATIENCE: Duration = Duration::minutes(30);

pub fn failed(cx: &mut Ctx, contact: &mut Contact, cause: &ModelFailure) -> Result<()> {
    if refusal::narrow(cx, contact, cause) {
        contact.own.exchange.put_back();
        return reply::at_once(cx, contact);
    }
    let helped = repeat_help(cx, contact)?;
    refusal::note(cx, contact, cause)?;
    let why = Setback::from(cause);
    if helped {
        return fail(cx, contact, why);
    }
    let Some(Reply { burst, .. }) = &mut contact.own.exchange.answering else { return Ok(()) };
    let usual = RETRY_WAITS.get(usize::from(burst.failures)).copied();
    let wait = match cause {
        ModelFailure::Unavailable { retry_after, .. } => {
            let asked = Duration::from_std(retry_after.unwrap_or_default()).unwrap_or(LONGEST_WAIT);
            usual.map(|usual| usual.max(asked).min(LONGEST_WAIT))
        }
        ModelFailure::Empty(_) => usual.filter(|_| burst.failures == 0),
        _ => None,
    };
    burst.failures = burst.failures.saturating_add(1);
    match (wait, cause) {
        (Some(wait), _) => try_again(cx, contact, why, wait),
        (None, ModelFailure::Objected(_)) => {
            tell(cx, contact, Phrase::ModelObjected, None)?;
            fail(cx, contact, why)
        }
        (None, _) => admit_defeat(cx, contact, why),
    }
}

fn try_again(cx: &mut Ctx, contact: &mut Contact, why: Setback, wait: Duration) -> Result<()> {
    let Some(Reply { burst, .. }) = &mut contact.own.exchange.answering else { return Ok(()) };
    if cx.now - *burst.failing_since.get_or_insert(cx.now) > PATIENCE {
        return admit_defeat(cx, contact, why);
    }
    if wait > UNNOTICED && !std::mem::replace(&mut burst.excused, true) {
        tell(cx, contact, Phrase::ModelDown { will_retry: true }, None)?;
        journal::write(
            cx,
            contact.id,
            Happening::ReplyFailed { why, retry_at: Some(cx.now + wait) },
        )?;
    }
    contact.own.exchange.put_back();
    cx.store.set_timer(cx.now + wait, Timer::Reply(contact.id))
}

fn admit_defeat(cx: &mut Ctx, contact: &mut Contact, why: Setback) -> Result<()> {
    let phrase = match has_promised(contact) {
        true => Phrase::ModelGaveUp,
        false => Phrase::ModelDown { will_retry: false },
    };
    tell(cx, contact, phrase, None)?;
    fail(cx, contact, why)
}

fn fail(cx: &mut Ctx, contact: &mut Contact, why: Setback) -> Result<()> {
    journal::write(cx, contact.id, Happening::ReplyFailed { why, retry_at: None })?;
    give_up(cx, contact)
}

fn has_promised(contact: &Contact) -> bool {
    contact.own.exchange.answering.as_ref().is_some_and(|reply| reply.burst.excused)
}

pub fn refused(cx: &mut Ctx, contact: &mut Contact, refusal: Refusal) -> Result<()> {
    let why = Setback::from(refusal);
    if repeat_help(cx, contact)? {
        return fail(cx, contact, why);
    }
    match refusal {
        Refusal::Outage { until } => {
            // Spread out, so that it is not always the same person's turn to try.
            let spread = Duration::seconds(cx.dice.random_range(1..=10));
            return try_again(cx, contact, why, (until - cx.now).max(UNNOTICED) + spread);
        }
        Refusal::KeyRejected => return admit_defeat(cx, contact, why),
        Refusal::Paused if !std::mem::replace(&mut contact.person.told.paused, true) => {
            tell(cx, contact, Phrase::Paused, Some(Notice::Paused))?;
        }
        Refusal::Cap if budget::first_to_hear(cx, contact.id.chat)? => {
            let lifts = &cx.voice(contact).moment(budget::lifts_at(cx));
            tell(cx, contact, Phrase::CapReached { lifts }, Some(Notice::Cap))?;
        }
        Refusal::Paused | Refusal::Cap if has_promised(contact) => {
            return admit_defeat(cx, contact, why);
        }
        Refusal::Paused | Refusal::Cap => {}
    }
    fail(cx, contact, why)
}

/// Distress is never left with an excuse or with silence. False if there is none.
pub fn repeat_help(cx: &mut Ctx, contact: &mut Contact) -> Result<bool> {
    let Some(Reply { burst, .. }) = &contact.own.exchange.answering else { return Ok(false) };
    let (said, message) = (burst.read(cx, contact)?, burst.last_message);
    let distress = said
        .iter()
        .find_map(|said| story::distress(cx.config, &Analysis::of(cx.config, &said.text)));
    match (distress, contact.member.distress_at(cx.now)) {
        (Some(kind), _) => safety::send_help(cx, contact, message, kind)?,
        (None, Some(kind)) => safety::stay_with_them(cx, contact, message, kind)?,
        (None, None) => return Ok(false),
    }
    Ok(true)
}

fn tell(cx: &mut Ctx, contact: &mut Contact, phrase: Phrase, once: Option<Notice>) -> Result<()> {
    let answered =
        contact.own.exchange.answering.as_ref().and_then(|reply| reply.burst.last_message);
    let mut message = Outgoing::plain(contact.place(), cx.say(contact, phrase)).answering(answered);
    contact.own.exchange.asides.drain(..).for_each(|line| posting::add_footer(&mut message, line));
    posting::post_with(cx, contact, message, Plain::Notice, Vec::from_iter(once)).map(drop)
}

/// The messages stay in the history, where the next reply and `/retry` find them.
pub fn give_up(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    contact.own.exchange.answering = None;
    if !contact.member.is_being_helped(cx.now) {
        receipts::send_asides(cx, contact)?;
    }
    reply::after_burst(cx, contact)
}
