//! Thinking of someone, and judging whether this is the moment to write.

use super::{
    backlog,
    best_hour::{self, Outlook},
    choice::{self, Shortlist},
    friction, gates,
    hold::{self, Stop},
    occasions, planning, restraint,
    state::Contact,
    thought::{Thought, Timer},
    topics::{self, Ripeness},
};
use crate::mind::{
    kernel::happening::{Friction, Reason},
    shared::prelude::*,
};

/// A whole day, so that any best hour falls within it.
const LIFE: Duration = Duration::hours(24);
/// For this long, something that has ended is still on its mind.
const ON_ITS_MIND: Duration = Duration::minutes(30);
/// While it is busy it thinks back this far, because waiting out a long activity misses good hours.
const LATELY: Duration = Duration::hours(4);
/// A timer that rings this late was slept through.
const OVERSLEPT: Duration = Duration::minutes(30);

pub fn on_timer(cx: &mut Ctx, timer: Timer, due: Time) -> Result<()> {
    let member = timer.member();
    match timer {
        Timer::Birthday(_) => cx.with_own(member, occasions::on_birthday),
        _ if cx.now - due > OVERSLEPT => planning::stagger(cx, timer),
        _ if backlog::may_hold_any_for(cx, member) => backlog::wait(cx, timer),
        Timer::ConsiderOpener(_) => cx.with_own(member, consider),
        Timer::RecheckOpener(thought) => {
            cx.with_own(member, |cx, contact| check(cx, contact, thought))
        }
    }
}

/// Reads the shared day for a reason to think of this person.
fn consider(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let silence = contact.member.last_heard.map_or(Duration::zero(), |heard| cx.now - heard);
    let doing = cx.day.life().doing(cx.now);
    let within = if matches!(doing, Doing::Busy { .. }) { LATELY } else { ON_ITS_MIND };
    let (reason, prompted_by) = match (on_its_mind(cx, contact.id, within), doing) {
        _ if contact.own.habit.is_unusual_absence(silence) => (Reason::Away, None),
        _ if !insights::offers(cx, contact)?.is_empty() => (Reason::Noticed, None),
        (Some((reason, entry)), _) => (reason, Some(entry)),
        (None, Doing::Free { bored: true }) => (Reason::Bored, None),
        (None, doing) => {
            return cx
                .store
                .set_timer(next_change(cx.now, doing), Timer::ConsiderOpener(contact.id));
        }
    };
    let thought =
        Thought { prompted_by, ..Thought::during(contact.id, reason, cx.now..cx.now + LIFE) };
    check(cx, contact, thought)
}

fn check(cx: &mut Ctx, contact: &mut Contact, mut thought: Thought) -> Result<()> {
    let friction = match moment(cx, contact, &thought)? {
        Ok(friction) => friction,
        Err(stop) => return hold::hold(cx, contact, thought, stop),
    };
    freshen(cx, &mut thought);
    let topics = match topics::ranked(cx, contact, &thought)? {
        Ripeness::Ripe(topics) => topics,
        Ripeness::Until(at) => {
            return hold::hold(cx, contact, thought, Stop::until(Hold::TooSoon, at));
        }
    };
    choice::choose(cx, contact, Shortlist { thought, workings: Workings { friction, topics } })
}

/// The friction of this moment if it will do, or else why it will not.
fn moment(cx: &mut Ctx, contact: &Contact, thought: &Thought) -> Result<Result<Friction, Stop>> {
    if cx.now >= thought.expires {
        return Ok(Err(Stop::for_good(Hold::Expired)));
    }
    if choice::is_asked_out(thought) {
        return Ok(Err(Stop::for_good(Hold::SecondOpinion)));
    }
    if let Some(stop) = restraint::check(cx, contact, thought)? {
        return Ok(Err(stop));
    }
    if let Some(stop) = gates::check(cx, contact)? {
        return Ok(Err(stop));
    }
    let outlook = Outlook::of(contact, cx.now);
    let friction = friction::of(cx.now, contact, &outlook, thought);
    let stop = match friction::check(cx.now, friction.sum(), thought) {
        None => best_hour::check(cx, contact, &outlook, thought)?,
        stop => stop,
    };
    Ok(stop.map_or(Ok(friction), |stop| Err(stop.with(Workings { friction, topics: Vec::new() }))))
}

/// Small talk that has waited for its hour takes its cue from what has happened since.
fn freshen(cx: &Ctx, thought: &mut Thought) {
    if let Some((reason, entry)) =
        on_its_mind(cx, thought.member, ON_ITS_MIND).filter(|_| thought.is_small_talk())
    {
        (thought.reason, thought.prompted_by) = (reason, Some(entry));
    }
}

/// The activity or the daydream that has just ended. A daydream drifts to most people, not all.
fn on_its_mind(cx: &Ctx, member: MemberId, within: Duration) -> Option<(Reason, u64)> {
    let entry =
        cx.day.life().timeline().last().filter(|entry| cx.now - entry.span.end <= within)?;
    match entry.activity {
        Some(_) => Some((Reason::Finished, entry.number)),
        None if cx
            .global
            .hash(&format!("{} {}", member.person, entry.number))
            .is_multiple_of(4) =>
        {
            None
        }
        None => Some((Reason::Daydream, entry.number)),
    }
}

fn next_change(now: Time, doing: Doing) -> Time {
    let end = match doing {
        Doing::Asleep { morning } | Doing::Woken { morning } | Doing::AboutToSleep { morning } => {
            morning + ON_ITS_MIND
        }
        Doing::JustAwake { until }
        | Doing::Withdrawn { until }
        | Doing::Busy { until, .. }
        | Doing::Daydreaming { until } => until,
        Doing::Free { .. } => now + ON_ITS_MIND / 2,
    };
    end.max(now) + Duration::minutes(1)
}
