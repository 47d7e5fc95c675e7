//! Noting, moving and calling off plans, with the reminders that go by them.

use chrono::NaiveTime;

use super::{asking, deed::Deed, reminding, undo::Reversal};
use crate::{
    chat::Errand,
    language::{Lead, Plan, Reader, Schedule, Unscheduled},
    memory::Anchor,
    mind::{
        features::reminders,
        shared::{Focus, prelude::*},
    },
};

/// Of a plan that is given an hour.
const USUAL_LENGTH: Duration = Duration::hours(2);
const A_DAY_AT_MOST: Duration = Duration::hours(30);

pub fn note(
    cx: &mut Ctx,
    contact: &mut Contact,
    requests: &Requests,
    plan: &Plan,
) -> Result<Option<Deed>> {
    let Some(said) = requests.source_of(&plan.subject).filter(|_| requests.crisis().is_none())
    else {
        return Ok(None);
    };
    let mut earlier = follow_ups::tellings(cx, contact, &plan.subject)?;
    earlier.retain(|it| it.episode != Some(said.id));
    // A small model reads "got a refund, sofa weekend it is" as the old plan on a new day.
    if !earlier.is_empty()
        && Analysis::of(cx.config, &said.text).shows(Cue::NotGoing)
        && !cx.reader(contact).mentions(&said.text, &plan.subject)
    {
        return Ok(None);
    }
    // "My interview is tomorrow" takes nothing from the hour that they gave before.
    let is_known = |it: &&FollowUp| {
        matches!(it.kind, FollowUpKind::Plan { starts, has_clock, .. }
        if starts == plan.starts || has_clock && !plan.has_clock && (plan.starts..plan.over).contains(&starts))
    };
    if let Some(known) = earlier.iter().find(is_known) {
        contact.member.focus = Some(Focus::on(known.id, cx.now));
        if Analysis::of(cx.config, &said.text).shows(Cue::BackOn) {
            doubts::set(cx, known, false)?;
        }
        return Ok(Some(Deed::silent().due(plan.starts)));
    }
    let plan = &at_its_old_hour(cx, contact, plan, &earlier).unwrap_or_else(|| plan.clone());
    let Some(open) = follow_ups::note_plan(cx, contact, said, plan)? else { return Ok(None) };
    contact.member.focus = Some(Focus::on(open.id, cx.now));
    let line = cx.say(contact, Phrase::PlanNoted { line: &line(cx, contact, &open), moved: false });
    let reversals =
        [Reversal::Close(open.id)].into_iter().chain(earlier.into_iter().map(Reversal::Restore));
    with_its_reminders(cx, contact, &open, Deed::done(line, reversals).due(plan.starts)).map(Some)
}

/// A plan that is still to come keeps its hour when it is told again with only a new day.
fn at_its_old_hour(cx: &Ctx, contact: &Contact, plan: &Plan, earlier: &[FollowUp]) -> Option<Plan> {
    let FollowUpKind::Plan { starts: was, over, has_clock: true, .. } = earlier.last()?.kind else {
        return None;
    };
    let zone = contact.person.zone?;
    let starts = zone.instant(zone.local(plan.starts).date().and_time(zone.local(was).time()));
    let fits = (plan.starts..plan.over + USUAL_LENGTH).contains(&starts)
        && plan.over - plan.starts <= A_DAY_AT_MOST;
    (!plan.has_clock && was.min(starts) > cx.now && fits).then(|| Plan {
        starts,
        over: starts + (over - was),
        has_clock: true,
        ..plan.clone()
    })
}

fn with_its_reminders(
    cx: &mut Ctx,
    contact: &Contact,
    plan: &FollowUp,
    deed: Deed,
) -> Result<Deed> {
    let moved = reminders::follow_plan(cx, contact, plan)?;
    Ok(moved.into_iter().fold(deed, |deed, (old, promise)| {
        let voice = cx.voice(contact);
        let line = &reminders::describe(
            voice,
            &promise,
            &asking::by_their_clock(cx, contact, promise.due),
        );
        deed.and(Deed::done(voice.say(Phrase::ReminderChanged { line }), [Reversal::Restore(old)]))
    }))
}

/// Without their zone, not even its day is sure.
pub fn line(cx: &Ctx, contact: &Contact, plan: &FollowUp) -> String {
    let FollowUpKind::Plan { subject, starts, over, has_clock, .. } = &plan.kind else {
        return String::new();
    };
    let voice = cx.private_voice(contact);
    let when = match *over - *starts {
        _ if contact.person.zone.is_none() => String::new(),
        _ if *has_clock && contact.id.chat.is_dm() => voice.moment(*starts),
        length if length > A_DAY_AT_MOST => {
            format!("{} – {}", voice.day(*starts), voice.day(*over))
        }
        _ => voice.day(*starts),
    };
    voice.say(Phrase::PlanLine { subject, when: &when })
}

pub fn shift(
    cx: &mut Ctx,
    contact: &mut Contact,
    old: FollowUp,
    time: &str,
    at: Time,
) -> Result<Deed> {
    let FollowUpKind::Plan { subject, starts, over, has_clock, .. } = old.kind.clone() else {
        return Ok(Deed::silent());
    };
    let plan = match moved(
        cx.reader(contact).as_of(at),
        Plan { subject, starts, over, has_clock },
        time,
    ) {
        Ok(plan) => plan,
        Err(why) => {
            let act = Act::Move { which: Which::Ids(vec![old.id]), time: time.to_owned() };
            return Ok(asking::about_time(cx, contact, act, why).named(ActName::MovePlan));
        }
    };
    let Plan { subject, starts, over, has_clock } = plan;
    let kind =
        FollowUpKind::Plan { subject, starts, over, has_clock, lapsed: false, doubted: false };
    let new = FollowUp { kind, opened: cx.now, ..old.clone() };
    follow_ups::close(cx, &old);
    follow_ups::save(cx, &new)?;
    contact.member.focus = Some(Focus::on(new.id, cx.now));
    let line = cx.say(contact, Phrase::PlanNoted { line: &line(cx, contact, &new), moved: true });
    let deed = Deed::done(line, [Reversal::Restore(old)]).due(starts).named(ActName::MovePlan);
    with_its_reminders(cx, contact, &new, deed)
}

/// What the new words leave out stays as it was.
fn moved(reader: Reader, old: Plan, time: &str) -> Result<Plan, Unscheduled> {
    let afresh = reader.plan_at(&old.subject, time);
    let zone = match (reader.zone, &afresh) {
        (None, Some(plan)) => return Ok(plan.clone()),
        (zone, _) => zone.unwrap_or(Zone::UTC),
    };
    let midday =
        zone.instant(zone.local(old.starts).date().and_time(NaiveTime::MIN + Duration::hours(12)));
    let was = if old.has_clock { old.starts } else { midday };
    let reader = Reader { zone: Some(zone), ..reader };
    let now = reader.reschedule(time, &Schedule { due: was, repeat: None })?.due;
    Ok(match afresh {
        Some(plan) if plan.has_clock && !old.has_clock => {
            Plan { starts: now, over: now + USUAL_LENGTH, has_clock: true, ..old }
        }
        Some(plan) if !old.has_clock && (plan.starts..plan.over).contains(&now) => plan,
        _ => Plan { starts: old.starts + (now - was), over: old.over + (now - was), ..old },
    })
}

pub fn cancel(cx: &mut Ctx, contact: &Contact, plan: FollowUp) -> Result<Deed> {
    follow_ups::close(cx, &plan);
    let text = cx.say(contact, Phrase::PlanCancelled { line: &line(cx, contact, &plan) });
    let anchored = reminders::anchored_to(cx, contact, &plan)?;
    let deed = Deed::done(text, [Reversal::Restore(plan)]).named(ActName::CancelPlan);
    anchored
        .into_iter()
        .try_fold(deed, |deed, (it, _)| Ok(deed.and(reminding::cancel(cx, contact, it)?)))
}

/// A reminder that goes by a plan.
pub struct Anchored {
    pub due: Time,
    pub anchor: Anchor,
    /// The noting of the plan, if they have only now told of it.
    pub noted: Option<Deed>,
}

/// An errand that they left out becomes the plan's subject.
pub fn anchor(
    cx: &mut Ctx,
    contact: &mut Contact,
    requests: &Requests,
    lead: &Lead,
    errand: &mut Errand,
    at: Time,
) -> Result<Result<Anchored, Unscheduled>> {
    let Some(zone) = contact.person.zone else { return Ok(Err(Unscheduled::NeedsZone)) };
    let reader = cx.reader(contact).as_of(at);
    let own_words = if let Errand::Text(text) = errand { text.clone() } else { String::new() };
    let told = reader
        .plan_at(if lead.subject.is_empty() { &own_words } else { &lead.subject }, &lead.time);
    let plan = match told {
        None if lead.time.is_empty() => known(cx, contact, requests, &lead.subject, &own_words)?,
        _ => told.clone(),
    };
    let Some(plan) = plan else { return Ok(Err(Unscheduled::Missing)) };
    let Some(due) = lead.ahead.before(plan.starts, plan.has_clock, zone) else {
        return Ok(Err(Unscheduled::Missing));
    };
    if due <= cx.now {
        return Ok(Err(Unscheduled::Past));
    }
    let is_new = told.is_some() && !plan.subject.is_empty();
    let noted = if is_new { note(cx, contact, requests, &plan)? } else { None };
    if matches!(errand, Errand::Text(text) if text.is_empty()) {
        *errand = Errand::Text(plan.subject.clone());
    }
    Ok(Ok(Anchored { due, anchor: Anchor { subject: plan.subject, ahead: lead.ahead }, noted }))
}

/// The plan that they name, or else the one that they have just told of.
fn known(
    cx: &mut Ctx,
    contact: &Contact,
    requests: &Requests,
    subject: &str,
    errand: &str,
) -> Result<Option<Plan>> {
    let (reader, focus) = (cx.reader(contact), contact.member.focus.and_then(|it| it.at(cx.now)));
    let as_plan = |open: FollowUp| match open.kind {
        FollowUpKind::Plan { subject, starts, over, has_clock, .. } if over > reader.now => {
            Some((open.id, Plan { subject, starts, over, has_clock }))
        }
        _ => None,
    };
    let plans = Vec::from_iter(
        follow_ups::open(cx, contact.id.in_scope())?.into_iter().filter_map(as_plan),
    );
    // The subject may be the model's English for what they wrote.
    let written =
        requests.said.last().map(|it| dropped::keywords(cx.config, &it.text)).unwrap_or_default();
    let named_by =
        |words| Vec::from_iter(plans.iter().filter(|it| reader.fit(words, &it.1.subject) > 0.0));
    let mut named = named_by(if subject.is_empty() { errand } else { subject });
    if named.is_empty() {
        named = named_by(&written);
    }
    let in_focus = |it: &&(RecordId, Plan)| Some(it.0) == focus;
    let found = match named[..] {
        [one] => Some(one),
        [] if subject.is_empty() => plans.iter().find(in_focus),
        _ => named.into_iter().find(in_focus),
    };
    Ok(found.map(|(_, plan)| plan.clone()))
}
