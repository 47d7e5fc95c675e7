//! Consent and restraint, which outrank every wish to write.

use super::{
    hold::Stop, occasions, quiet, reply_record::MOST_UNANSWERED, state::Contact, thought::Thought,
};
use crate::mind::{kernel::happening::Reason, shared::prelude::*};

const PAUSED_LOOK: Duration = Duration::hours(2);
/// A wish leaves room to ask how the plans of the next days went.
const PLANS_NEAR: Duration = Duration::days(3);
/// From an unanswered opener to a wish.
const WISHES_APART: Duration = Duration::hours(6);
const OCCASION_NEAR: Duration = Duration::hours(12);

/// When small talk is next allowed. `None` until something changes on their side.
pub fn next_small_talk(contact: &Contact) -> Option<Time> {
    let (record, pace) = (&contact.own.record, contact.member.consent.pace()?);
    (record.unanswered < MOST_UNANSWERED && !contact.member.unreachable)
        .then(|| record.next_small_talk(&pace))
}

/// What they, or the operator, have ruled out. This is also the last look.
pub fn permission(cx: &Ctx, contact: &Contact) -> Result<Option<Stop>> {
    let Contact { person, member, .. } = contact;
    Ok(if !member.consent.is_given() {
        Some(Stop::for_good(Hold::NoConsent))
    } else if let Err(why) = addresses::to_write_first(cx, contact, None)? {
        Some(Stop::for_good(why))
    } else if channels::is_exposed(cx, contact.id.scope())? {
        Some(Stop::for_good(Hold::Unreachable))
    } else if choices::speaker(cx, contact.place().chat, member.within())? != cx.config.cast.me {
        Some(Stop::for_good(Hold::NoConsent))
    } else if let Some(end) = person.snoozed_until.filter(|&end| end > cx.now) {
        Some(Stop::until(Hold::Snoozed, end))
    } else if roll::is_paused(cx, Some(contact.id.person))? {
        Some(Stop::until(Hold::Paused, cx.now + PAUSED_LOOK))
    } else {
        quiet::check(contact, cx.now)
    })
}

pub fn check(cx: &Ctx, contact: &Contact, thought: &Thought) -> Result<Option<Stop>> {
    if let Some(stop) = permission(cx, contact)? {
        return Ok(Some(stop));
    }
    let Some(pace) = contact.member.consent.pace() else { return Ok(None) };
    let record = &contact.own.record;
    let (small_talk, pending) = (thought.is_small_talk(), occasions::pending(cx, contact.id)?);
    // What is still to come keeps some of the unanswered openers, so that nothing can crowd it out.
    let follow_ups = pending.iter().filter(|it| it.1 == Reason::Happened);
    let kept = match thought.reason {
        Reason::Happened => 0,
        _ if small_talk => {
            follow_ups.count().min(1)
                + usize::from(pending.iter().any(|it| it.1 != Reason::Happened))
        }
        _ => follow_ups.filter(|it| it.0 < cx.now + PLANS_NEAR).count().min(2),
    };
    if usize::from(record.unanswered) + kept >= MOST_UNANSWERED.into() {
        return Ok(Some(Stop::for_good(Hold::Unanswered)));
    }
    let apart =
        record.last_opener.filter(|_| record.unanswered > 0).map(|last| last + WISHES_APART);
    if let Some(at) = apart.filter(|&at| thought.is_wish() && at > cx.now) {
        return Ok(Some(Stop::until(Hold::Unanswered, at)));
    }
    let allowed = record.next_small_talk(&pace);
    if small_talk && allowed > cx.now {
        let why = if record.unanswered > 0 { Hold::Unanswered } else { Hold::TooSoon };
        return Ok(Some(Stop::until(why, allowed)));
    }
    // To chat about something else on such a day would look as if it had forgotten.
    if let Some(&(at, _)) =
        pending.iter().filter(|it| small_talk && it.0 < cx.now + OCCASION_NEAR).max()
    {
        return Ok(Some(Stop::until(Hold::TooSoon, at.max(cx.now) + OCCASION_NEAR)));
    }
    // Small talk leaves room for it within the limits, too.
    let full_until = |most: usize, span| {
        let due = Vec::from_iter(
            pending.iter().map(|it| it.0).filter(|&at| small_talk && at < cx.now + span),
        );
        match most.saturating_sub(due.len()) {
            0 => due.into_iter().min().map(|at| at.max(cx.now) + OCCASION_NEAR),
            most => contact.person.openers.room_from(most, span).filter(|&at| at > cx.now),
        }
    };
    let daily =
        full_until(pace.a_day, Duration::days(1)).map(|at| Stop::until(Hold::DailyLimit, at));
    let weekly =
        full_until(pace.a_week, Duration::weeks(1)).map(|at| Stop::until(Hold::WeeklyLimit, at));
    Ok(weekly.filter(|_| thought.reason != Reason::Happened).or(daily))
}

pub fn ask_consent_once(cx: &mut Ctx, contact: &mut crate::mind::shared::Contact) -> Result<()> {
    let is_apt = contact.id.chat.is_dm() && !contact.member.is_after_heavy(cx.now);
    if !is_apt || contact.member.consent != Consent::Unasked || questions::is_waiting(contact) {
        return Ok(());
    }
    (contact.member.consent, contact.member.owes_consent) = (Consent::Off, true);
    let voice = cx.voice(contact);
    let mut question = Outgoing::plain(contact.place(), voice.say(Phrase::AskConsent));
    question.buttons = vec![
        voice.button(Phrase::ButtonYes, "/reachout on"),
        voice.button(Phrase::ButtonNo, "/reachout off"),
    ];
    questions::note(cx, contact, Question::Consent)?;
    posting::post_with(cx, contact, question, Plain::Notice, vec![Notice::Consent]).map(drop)
}
