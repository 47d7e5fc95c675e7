//! The thoughts that belong to a date: before a plan, after it, and on their birthday.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, NaiveTime};

use super::{
    state::Contact,
    thought::{Thought, Timer},
};
use crate::{
    language::Reader,
    mind::{kernel::happening::Reason, shared::prelude::*},
};

/// Sooner than this after they told of it, the reply has said it all.
const AFTER_TELLING: Duration = Duration::hours(5);
/// Local hours, counted from the midnight that begins the day.
const EVENING_BEFORE: Duration = Duration::hours(-7);
const MIDDAY: Duration = Duration::hours(12);
const BIRTHDAY: Range<Duration> = Duration::hours(6)..Duration::hours(22);
/// With their zone unknown, in UTC. It has begun everywhere but in the Pacific, and lasts into an American evening.
const BIRTHDAY_ANYWHERE: Range<Duration> = Duration::hours(8)..Duration::hours(30);
/// They are on their way by then.
const LAST_MOMENT: Duration = Duration::minutes(20);
/// No zone is further ahead of UTC.
const FURTHEST_EAST: Duration = Duration::hours(14);
/// How much later a plan is over in the last zone than it starts in the first.
const ZONES_APART: Duration = Duration::hours(26);
const LONGEST_DAY: Duration = Duration::hours(30);
/// A date that is put right does not bring a second wish.
const WISHED_FOR: Duration = Duration::days(7);

#[apply(Label!)]
pub enum Wish {
    Luck,
    Strength,
    Enjoy,
}

/// `None` for a plan that needs no word beforehand, such as a haircut.
pub fn wish_for(cx: &Ctx, plan: &FollowUp) -> Result<Option<Wish>> {
    let subject = Analysis::of(cx.config, follow_ups::subject(plan).unwrap_or_default());
    let said =
        plan.episode.map(|id| cx.store.get::<Episode>((plan.scope, id))).transpose()?.flatten();
    let shows = |cue| said.as_ref().is_some_and(|it| Analysis::of(cx.config, &it.text).shows(cue));
    Ok(match subject.shows_each([Cue::Ordeal, Cue::Trial, Cue::Treat]) {
        [true, ..] => Some(Wish::Strength),
        [_, true, _] => Some(Wish::Luck),
        // A flight may be to a funeral.
        _ if said.as_ref().is_some_and(|it| history::is_heavy(cx, it)) => Some(Wish::Strength),
        [.., true] => Some(Wish::Enjoy),
        _ => (shows(Cue::Anxiety) || shows(Cue::Trial)).then_some(Wish::Luck),
    })
}

/// "today", "tomorrow", or "soon" where the day is not sure.
pub fn when(cx: &Ctx, contact: &Contact, plan: &FollowUp) -> &'static str {
    match (&plan.kind, contact.person.zone) {
        (FollowUpKind::Plan { starts, over, has_clock, .. }, Some(zone))
            if *has_clock || *over - *starts <= LONGEST_DAY =>
        {
            if zone.local(*starts).date() == zone.local(cx.now).date() {
                "today"
            } else {
                "tomorrow"
            }
        }
        _ => "soon",
    }
}

/// Their own birthday gets its wish, and no "how did it go?".
fn member_to_follow(cx: &Ctx, plan: &FollowUp) -> Option<MemberId> {
    let subject = follow_ups::pending_subject(plan)?;
    MemberId::of(plan.scope, plan.person)
        .filter(|_| !Analysis::of(cx.config, subject).shows(Cue::OwnBirthday))
}

fn before(member: MemberId, plan: &FollowUp, span: Range<Time>) -> Timer {
    Timer::RecheckOpener(Thought {
        plan: Some(plan.id),
        ..Thought::during(member, Reason::Upcoming, span)
    })
}

fn after(member: MemberId, plan: &FollowUp) -> Timer {
    Timer::RecheckOpener(Thought::about_plan(member, plan.id, follow_ups::due(plan)))
}

pub fn on_saved(cx: &mut Ctx, plan: &FollowUp) -> Result<()> {
    let Some(member) = member_to_follow(cx, plan) else { return Ok(()) };
    cx.store.set_timer(follow_ups::due(plan), after(member, plan))?;
    if !member.chat.is_dm() || !cx.config.playbook.is_casual() || wish_for(cx, plan)?.is_none() {
        return Ok(());
    }
    let zone = Person::if_readable(&cx.store, member.person)?.and_then(|it| it.zone);
    let span = eve(plan, zone)
        .map(|it| it.start.max(cx.now + AFTER_TELLING)..it.end)
        .filter(|it| !it.is_empty());
    span.map_or(Ok(()), |span| cx.store.set_timer(span.start, before(member, plan, span)))
}

pub fn on_closed(cx: &mut Ctx, plan: &FollowUp) -> Result<()> {
    let Some(member) = member_to_follow(cx, plan) else { return Ok(()) };
    cx.store.cancel_timer(&before(member, plan, cx.now..cx.now))?;
    cx.store.cancel_timer(&after(member, plan))
}

/// The evening before it, and its own day until it may have begun.
fn eve(plan: &FollowUp, zone: Option<Zone>) -> Option<Range<Time>> {
    let FollowUpKind::Plan { starts, over, has_clock, .. } = plan.kind else { return None };
    let Some(zone) = zone else {
        let end = (over - ZONES_APART).clamp(starts, starts + FURTHEST_EAST + Duration::hours(3));
        return Some(end - Duration::hours(20)..end);
    };
    let day = zone.local(starts).date();
    let end = if has_clock {
        starts - LAST_MOMENT
    } else {
        starts.max(at(zone, day, MIDDAY)).min(over - Duration::hours(3))
    };
    Some(at(zone, day, EVENING_BEFORE)..end)
}

fn at(zone: Zone, day: NaiveDate, after_midnight: Duration) -> Time {
    zone.instant(day.and_time(NaiveTime::MIN) + after_midnight)
}

/// The fact, and the next date of it that is not over.
fn next_birthday(
    cx: &mut Ctx,
    member: MemberId,
    zone: Option<Zone>,
    from: Time,
) -> Result<Option<(Fact, NaiveDate)>> {
    let profile = Profile::of(cx, member)?;
    let Some(fact) = profile.those(|it| it == Relation::Birthday).next() else { return Ok(None) };
    let name =
        cx.store.get::<Entity>((fact.scope, fact.object))?.map(|it| it.name).unwrap_or_default();
    let Some((month, day)) = Reader::new(cx.config, fact.last_told(), zone).day_of_year(&name)
    else {
        return Ok(None);
    };
    // 29 February is kept on the 28th.
    let in_year = |year| {
        NaiveDate::from_ymd_opt(year, month, day).or(NaiveDate::from_ymd_opt(year, month, 28))
    };
    let mut dates = (from.year() - 1..=from.year() + 1).filter_map(in_year);
    Ok(dates.find(|&date| birthday_hours(zone, date).end > from).map(|date| (fact.clone(), date)))
}

fn birthday_hours(zone: Option<Zone>, date: NaiveDate) -> Range<Time> {
    let (zone, hours) = zone.map_or((Zone::UTC, BIRTHDAY_ANYWHERE), |zone| (zone, BIRTHDAY));
    at(zone, date, hours.start)..at(zone, date, hours.end)
}

fn is_wished(contact: &Contact, now: Time) -> bool {
    contact.own.raised.birthday.is_some_and(|it| now - it < WISHED_FOR)
}

/// The fact, if it is their birthday now and nothing has been said of it. The date may have been put right.
pub fn birthday_now(cx: &mut Ctx, contact: &Contact) -> Result<Option<Fact>> {
    let next = next_birthday(cx, contact.id, contact.person.zone, cx.now)?;
    let today =
        next.filter(|(_, date)| birthday_hours(contact.person.zone, *date).contains(&cx.now));
    Ok(today.map(|(fact, _)| fact).filter(|_| !is_wished(contact, cx.now)))
}

pub fn on_learned(cx: &mut Ctx, scope: Scope) -> Result<()> {
    let Some(member) = MemberId::of(scope, scope.owner()) else { return Ok(()) };
    let Some(person) = Person::if_readable(&cx.store, member.person)? else { return Ok(()) };
    await_birthday(cx, member, person.zone, cx.now)
}

/// The timer rings early, since their zone may change before the day.
fn await_birthday(cx: &mut Ctx, member: MemberId, zone: Option<Zone>, from: Time) -> Result<()> {
    let timer = Timer::Birthday(member);
    match next_birthday(cx, member, zone, from)?.filter(|_| cx.config.playbook.is_casual()) {
        Some((_, date)) => {
            cx.store.set_timer(at(Zone::UTC, date, -FURTHEST_EAST).max(cx.now), timer)
        }
        None => cx.store.cancel_timer(&timer),
    }
}

pub fn on_birthday(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let (member, zone) = (contact.id, contact.person.zone);
    let Some((fact, date)) = next_birthday(cx, member, zone, cx.now)? else { return Ok(()) };
    let hours = birthday_hours(zone, date);
    if at(Zone::UTC, date, -FURTHEST_EAST) > cx.now {
        return await_birthday(cx, member, zone, cx.now);
    }
    if !is_wished(contact, cx.now) && fact.last_told() < hours.start - BIRTHDAY.start {
        let thought = Thought::during(member, Reason::Birthday, hours.clone());
        cx.store.set_timer(hours.start.max(cx.now), Timer::RecheckOpener(thought))?;
    }
    await_birthday(cx, member, zone, hours.end)
}

/// The openers that are still to come for them, each with the time of its next look.
pub fn pending(cx: &Ctx, member: MemberId) -> Result<Vec<(Time, Reason)>> {
    let birthday = cx.store.timer(&Timer::Birthday(member))?;
    let mut pending = Vec::from_iter(birthday.map(|at| (at + FURTHEST_EAST, Reason::Birthday)));
    for label in [Timer::THOUGHT, Timer::WISH] {
        for (at, timer) in cx.store.timers((member, label))? {
            if let Timer::RecheckOpener(thought) = timer
                && !thought.is_small_talk()
            {
                pending.push((at, thought.reason));
            }
        }
    }
    Ok(pending)
}
