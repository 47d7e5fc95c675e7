//! Why it is not writing first to someone just now. The person and the operator get the same sentence.

use super::{
    gates,
    hold::Stop,
    reply_record::MOST_UNANSWERED,
    restraint,
    state::Contact,
    thought::{Thought, Timer},
};
use crate::mind::{kernel::happening::Reason, shared::prelude::*};

#[apply(Label!)]
pub enum Cause {
    NeverAsked,
    /// It has asked, and they have said neither yes nor no.
    NotAnswered,
    SaidNo,
    OtherSpeaker,
    /// By the operator.
    Blocked,
    NotAdmitted,
    Unreachable,
    Paused,
    Snoozed,
    ZoneUnknown,
    /// It waits until they write.
    Unanswered,
    QuietHours,
    TooSoon,
    Busy,
    Resting,
    BetterHour,
    NothingToSay,
    OnlyPlans,
    LongGone,
    /// Nothing stands in the way.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Silence {
    pub cause: Cause,
    /// When the cause ends, or when it next looks.
    pub until: Option<Time>,
}

impl Silence {
    pub fn in_words(self, voice: Voice) -> String {
        let until = self.until.map(|at| voice.moment(at));
        voice.say(Phrase::WhyQuiet { why: self.cause.into(), until: until.as_deref() })
    }
}

pub fn of(cx: &Ctx, contact: &Contact) -> Result<Silence> {
    if roll::of(cx, contact.id.account())?.is_blocked {
        return Ok(Silence { cause: Cause::Blocked, until: None });
    }
    if let Some(stop) = restraint::permission(cx, contact)? {
        return Ok(behind(contact, &stop));
    }
    let next = match soonest(cx, contact)? {
        Soonest::At(at) => at,
        Soonest::Held(silence) => return Ok(silence),
    };
    if let Some(stop) = gates::lasting(cx, contact)? {
        return Ok(behind(contact, &stop));
    }
    let held = journal::kept(&cx.store, Some(contact.id.person))?.into_iter().find_map(|it| {
        let is_fresh = it.member == Some(contact.id) && Some(it.at) > contact.member.last_heard;
        is_fresh.then_some(it.happening)
    });
    let cause = match held {
        Some(Happening::Held { why, .. }) => match why {
            Hold::Friction | Hold::TheirNight | Hold::BetterHour | Hold::SecondOpinion => {
                Cause::BetterHour
            }
            Hold::NothingToSay | Hold::Declined => Cause::NothingToSay,
            _ => Cause::Free,
        },
        _ => Cause::Free,
    };
    Ok(Silence { cause, until: Some(next) })
}

enum Soonest {
    At(Time),
    Held(Silence),
}

/// Of all its thoughts, since a plan may be asked after while small talk has to wait.
fn soonest(cx: &Ctx, contact: &Contact) -> Result<Soonest> {
    let small_talk = Thought::during(contact.id, Reason::Bored, cx.now..cx.now + Duration::days(1));
    let (mut chances, mut is_any_ruled_out) = (Vec::new(), false);
    for (at, timer) in cx.store.timers_about::<Timer>(contact.id.person)? {
        let thought = match &timer {
            _ if timer.member() != contact.id => continue,
            Timer::Birthday(_) => continue,
            Timer::ConsiderOpener(_) => &small_talk,
            Timer::RecheckOpener(thought) => thought,
        };
        match restraint::check(cx, contact, thought)? {
            None => chances.push((at, false)),
            Some(Stop { until: Some(until), .. }) => chances.push((until.max(at), true)),
            Some(_) => is_any_ruled_out = true,
        }
    }
    let held = |cause, until| Soonest::Held(Silence { cause, until });
    Ok(match chances.into_iter().min() {
        Some((at, false)) if !is_any_ruled_out => Soonest::At(at),
        Some((at, _)) => held(Cause::TooSoon, Some(at)),
        None if is_any_ruled_out || contact.own.record.unanswered >= MOST_UNANSWERED => {
            held(Cause::Unanswered, None)
        }
        None if contact.id.chat.is_dm() => held(Cause::LongGone, None),
        None => held(Cause::OnlyPlans, None),
    })
}

fn behind(contact: &Contact, &Stop { why, until, .. }: &Stop) -> Silence {
    let cause = match why {
        Hold::NoConsent => match contact.member.consent {
            Consent::Unasked => Cause::NeverAsked,
            Consent::Off if contact.member.owes_consent => Cause::NotAnswered,
            Consent::Off => Cause::SaidNo,
            _ => Cause::OtherSpeaker,
        },
        Hold::NotAdmitted => Cause::NotAdmitted,
        Hold::Unreachable => Cause::Unreachable,
        Hold::Paused => return Silence { cause: Cause::Paused, until: None },
        Hold::Snoozed => Cause::Snoozed,
        Hold::QuietHours => Cause::QuietHours,
        Hold::ZoneUnknown => Cause::ZoneUnknown,
        Hold::Busy => Cause::Busy,
        _ => Cause::Resting,
    };
    Silence { cause, until }
}
