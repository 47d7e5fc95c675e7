//! Consent and restraint, which outrank every wish to write.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{Hold, Thought, hold::Stop, quiet};
use crate::{
    chat::Time,
    mind::{Ctx, admission, contact::Contact, loops},
    store::Result,
};

const MOST_UNANSWERED: u8 = 3;
const PAUSED_LOOK: Duration = Duration::hours(2);

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Consent {
    #[default]
    #[strum(serialize = "off")]
    Unasked,
    Off,
    Rarely,
    On,
    Often,
}

struct Pace {
    /// Between an opener that was answered and the next small talk.
    gap: Duration,
    a_day: usize,
    a_week: usize,
}

impl Consent {
    pub fn is_given(self) -> bool {
        self.pace().is_some()
    }

    fn pace(self) -> Option<Pace> {
        let (hours, a_day, a_week) = match self {
            Self::Unasked | Self::Off => return None,
            Self::Rarely => (60, 1, 2),
            Self::On => (8, 2, 7),
            Self::Often => (6, 3, 14),
        };
        Some(Pace { gap: Duration::hours(hours), a_day, a_week })
    }
}

/// How the latest openers in this chat fared.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub unanswered: u8,
    last_opener: Option<Time>,
    /// When the silence before that opener began.
    waited_from: Option<Time>,
}

impl Record {
    pub(super) fn note_opener(&mut self, at: Time, last_heard: Option<Time>) {
        self.waited_from = self.last_opener.max(last_heard);
        self.last_opener = Some(at);
        self.unanswered = self.unanswered.saturating_add(1);
    }

    /// Returns when the opener that this answers was sent, if one was waiting.
    pub(super) fn answer(&mut self) -> Option<Time> {
        self.last_opener.filter(|_| std::mem::take(&mut self.unanswered) > 0)
    }

    fn next_small_talk(&self, pace: &Pace) -> Time {
        let Some(last) = self.last_opener else { return Time::UNIX_EPOCH };
        if self.unanswered == 0 {
            return last + pace.gap;
        }
        let waited = self.waited_from.map_or(Duration::zero(), |from| last - from);
        last + (pace.gap * (1 << self.unanswered.min(MOST_UNANSWERED))).max(waited * 2)
    }
}

/// When small talk is next allowed. `None` until something changes on their side.
pub fn next_small_talk(contact: &Contact) -> Option<Time> {
    let approach = &contact.tie.approach;
    let pace = approach.consent.pace()?;
    (approach.record.unanswered < MOST_UNANSWERED && !contact.tie.unreachable)
        .then(|| approach.record.next_small_talk(&pace))
}

/// What they, or the operator, have ruled out. This is also the last look.
pub fn permission(cx: &Ctx, contact: &Contact) -> Result<Option<Stop>> {
    let Contact { person, tie, id } = contact;
    Ok(if !tie.approach.consent.is_given() {
        Some(Hold::NoConsent.for_good())
    } else if tie.unreachable {
        Some(Hold::Unreachable.for_good())
    } else if !admission::admits(cx, *id, &tie.within)? {
        Some(Hold::NotAdmitted.for_good())
    } else if let Some(end) = person.snoozed_until.filter(|&end| end > cx.now) {
        Some(Hold::Snoozed.until(end))
    } else if cx.world.paused {
        Some(Hold::Paused.until(cx.now + PAUSED_LOOK))
    } else {
        quiet::check(contact, cx.now)
    })
}

pub fn check(cx: &mut Ctx, contact: &Contact, thought: &Thought) -> Result<Option<Stop>> {
    if let Some(stop) = permission(cx, contact)? {
        return Ok(Some(stop));
    }
    let Some(pace) = contact.tie.approach.consent.pace() else { return Ok(None) };
    let record = &contact.tie.approach.record;
    let small_talk = thought.plan.is_none();
    // A plan keeps one unanswered opener for itself, so small talk cannot crowd it out.
    let kept = small_talk && has_plan_to_follow(cx, contact)?;
    if record.unanswered + u8::from(kept) >= MOST_UNANSWERED {
        return Ok(Some(Hold::Unanswered.for_good()));
    }
    let allowed = record.next_small_talk(&pace);
    if small_talk && allowed > cx.now {
        let why = if record.unanswered > 0 { Hold::Unanswered } else { Hold::TooSoon };
        return Ok(Some(why.until(allowed)));
    }
    let room = |most, span| contact.person.openers.room_from(most, span).filter(|&at| at > cx.now);
    let daily = room(pace.a_day, Duration::days(1)).map(|at| Hold::DailyLimit.until(at));
    let weekly = room(pace.a_week, Duration::weeks(1)).map(|at| Hold::WeeklyLimit.until(at));
    Ok(weekly.filter(|_| small_talk).or(daily))
}

fn has_plan_to_follow(cx: &mut Ctx, contact: &Contact) -> Result<bool> {
    let open = loops::open(cx, contact.id)?;
    Ok(open.iter().any(|open| loops::pending_subject(open).is_some()))
}
