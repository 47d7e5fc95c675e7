//! Why it is not writing first to someone just now. The person and the operator get the same sentence.

use super::{
    gates,
    hold::Stop,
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
    let mut timers = cx.store.timers_about::<Timer>(contact.id.person)?;
    timers.retain(|(_, it)| it.member() == contact.id && !matches!(it, Timer::Birthday(_)));
    let next = timers.into_iter().min_by_key(|it| it.0);
    let thought = match &next {
        Some((_, Timer::RecheckOpener(thought))) => thought.clone(),
        _ => Thought::during(contact.id, Reason::Bored, cx.now..cx.now + Duration::days(1)),
    };
    let next = next.map(|it| it.0);
    let stop = match restraint::check(cx, contact, &thought)? {
        None => gates::lasting(cx, contact)?,
        stop => stop,
    };
    if roll::of(cx, contact.id.account())?.is_blocked {
        return Ok(Silence { cause: Cause::Blocked, until: None });
    }
    if let Some(stop) = stop {
        return Ok(behind(contact, &stop));
    }
    let held = journal::kept(&cx.store, Some(contact.id.person))?.into_iter().find_map(|it| {
        let is_fresh = it.member == Some(contact.id) && Some(it.at) > contact.member.last_heard;
        is_fresh.then_some(it.happening)
    });
    let cause = match held {
        _ if next.is_none() && contact.id.chat.is_dm() => Cause::LongGone,
        _ if next.is_none() => Cause::OnlyPlans,
        Some(Happening::Held { why, .. }) => match why {
            Hold::Friction | Hold::TheirNight | Hold::BetterHour | Hold::SecondOpinion => {
                Cause::BetterHour
            }
            Hold::NothingToSay | Hold::Declined => Cause::NothingToSay,
            _ => Cause::Free,
        },
        _ => Cause::Free,
    };
    Ok(Silence { cause, until: next })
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
        Hold::Unanswered if until.is_none() => Cause::Unanswered,
        Hold::Unanswered | Hold::TooSoon | Hold::DailyLimit | Hold::WeeklyLimit => Cause::TooSoon,
        Hold::Busy => Cause::Busy,
        _ => Cause::Resting,
    };
    Silence { cause, until }
}
