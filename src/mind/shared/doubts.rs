//! Plans that seem to be off, although nobody has asked to cancel them: "gave Priya my ticket".
//!
//! A wrong doubt costs an opener, and a missed one asks how a cancelled gig went. So it doubts readily.

use super::{follow_ups, identity::Contact};
use crate::mind::kernel::prelude::*;

/// A bare "can't make it" is about a plan that is no further off than this.
const NEAR: Duration = Duration::days(10);

pub fn set(cx: &mut Ctx, plan: &FollowUp, is_doubted: bool) -> Result<()> {
    let mut changed = plan.clone();
    match &mut changed.kind {
        FollowUpKind::Plan { doubted, .. } if *doubted != is_doubted => *doubted = is_doubted,
        _ => return Ok(()),
    }
    follow_ups::close(cx, plan);
    follow_ups::save(cx, &changed)
}

/// Doubts the plans that this message seems to call off, or to move to a date that nothing has read.
pub fn heed(cx: &mut Ctx, contact: &Contact, said: &Episode) -> Result<()> {
    let mut plans = follow_ups::open(cx, contact.id.in_scope())?;
    plans.retain(|it| {
        follow_ups::subject(it).is_some() && it.episode.is_some_and(|told| told < said.id)
    });
    if plans.is_empty() {
        return Ok(());
    }
    let [is_off, is_moved, has_ticket] = Analysis::of(cx.config, &said.text).shows_each([
        Cue::CalledOff,
        Cue::Postponed,
        Cue::Ticket,
    ]);
    let reader = cx.reader(contact);
    let is_named = |plan: &&FollowUp| {
        follow_ups::subject(plan).is_some_and(|it| reader.mentions(&said.text, it))
    };
    let doubted = match is_off {
        true => meant(cx, contact, said, has_ticket, &plans),
        false => plans.iter().filter(|it| is_moved && is_named(it)).collect(),
    };
    doubted.into_iter().try_for_each(|it| set(cx, it, true))
}

/// By their subject, else by their day, else by what a ticket is for, else the soonest.
fn meant<'a>(
    cx: &Ctx,
    contact: &Contact,
    said: &Episode,
    has_ticket: bool,
    plans: &'a [FollowUp],
) -> Vec<&'a FollowUp> {
    let reader = cx.reader(contact).as_of(said.at);
    let subject = |plan| follow_ups::subject(plan).unwrap_or_default();
    let those = |holds: &dyn Fn(&'a FollowUp) -> bool| {
        Some(Vec::from_iter(plans.iter().filter(|it| holds(it)))).filter(|it| !it.is_empty())
    };
    let is_on_that_day =
        |plan: &'a FollowUp| match (&plan.kind, reader.plan_within(subject(plan), &said.text)) {
            (FollowUpKind::Plan { starts, over, .. }, Some(named)) => {
                named.starts < *over && *starts < named.over + Duration::hours(5)
            }
            _ => false,
        };
    let shows = |plan, cue| Analysis::of(cx.config, subject(plan)).shows(cue);
    let soonest = || {
        let near =
            plans.iter().filter(|it| has_ticket || follow_ups::ripe_from(it) - said.at < NEAR);
        let near =
            near.filter(|it| !has_ticket || !shows(it, Cue::Trial) && !shows(it, Cue::Ordeal));
        near.min_by_key(|it| follow_ups::ripe_from(it)).filter(|_| !reader.names_event(&said.text))
    };
    those(&|it| reader.mentions(&said.text, subject(it)))
        .or_else(|| those(&is_on_that_day).filter(|_| !reader.names_event(&said.text)))
        .or_else(|| those(&|it| has_ticket && shows(it, Cue::Treat)))
        .unwrap_or_else(|| soonest().into_iter().collect())
}
