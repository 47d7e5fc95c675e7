//! A wish to write to one person, and when the next one comes.

use crate::life::Doing;
use chrono::Duration;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::restraint;
use crate::{
    chat::Time,
    memory::RecordId,
    mind::{Ctx, MemberId, alarm::Alarm, awareness, contact::Contact},
    store::Result,
};

/// A whole day, so that any best hour falls within it.
const LIFE: Duration = Duration::hours(24);
const PLAN_LIFE: Duration = Duration::hours(48);
/// Sooner than this after their message, small talk would only drag out a finished conversation.
const LULL: Duration = Duration::hours(3);
/// After this much silence a lapsed thought has no successor, so a quiet person costs no wakes.
const GONE_AFTER: Duration = Duration::days(30);
/// For this long, something that has ended is still on its mind.
const ON_ITS_MIND: Duration = Duration::minutes(30);
/// While it is busy it thinks back this far, because waiting out a long activity misses good hours.
const LATELY: Duration = Duration::hours(4);
/// A timer that rings this late was slept through.
const OVERSLEPT: Duration = Duration::minutes(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thought {
    pub tie: MemberId,
    pub reason: Reason,
    pub born: Time,
    pub expires: Time,
    /// The loop that it follows up. Without one it is small talk.
    pub plan: Option<RecordId>,
    /// The entry of its timeline that brought them to mind.
    pub prompted_by: Option<u64>,
    /// How often a second opinion has been asked about it.
    pub asked: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantNames))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Bored,
    /// It has just finished something.
    Finished,
    /// A daydream drifted to them.
    Daydream,
    /// Something that they mentioned has now happened.
    Happened,
    /// They have been away longer than is usual for them.
    Away,
    /// A monitor has noticed something.
    Noticed,
}

impl Thought {
    pub fn about_plan(tie: MemberId, plan: RecordId, over: Time) -> Self {
        Self {
            tie,
            reason: Reason::Happened,
            born: over,
            expires: over + PLAN_LIFE,
            plan: Some(plan),
            prompted_by: None,
            asked: 0,
        }
    }

    /// Small talk that has waited for its hour takes its cue from what has happened since.
    pub fn freshen(&mut self, cx: &Ctx) {
        if let Some((reason, entry)) =
            on_its_mind(cx, self.tie, ON_ITS_MIND).filter(|_| self.plan.is_none())
        {
            (self.reason, self.prompted_by) = (reason, Some(entry));
        }
    }

    /// From 0 at its birth to 1 as it expires.
    pub fn staleness(&self, at: Time) -> f64 {
        ((at - self.born).as_seconds_f64() / (self.expires - self.born).as_seconds_f64())
            .clamp(0.0, 1.0)
    }
}

/// Sets this person's next-thought timer, in place of any small talk that was pending.
pub fn plan_next(cx: &mut Ctx, contact: &Contact) -> Result<()> {
    plan_from(cx, contact, cx.now + LULL)
}

pub(super) fn plan_after_lapse(cx: &mut Ctx, contact: &Contact, from: Time) -> Result<()> {
    match contact.tie.last_heard {
        Some(heard) if cx.now - heard < GONE_AFTER => plan_from(cx, contact, from),
        _ => Ok(()),
    }
}

fn plan_from(cx: &mut Ctx, contact: &Contact, from: Time) -> Result<()> {
    let muse = Alarm::Muse(contact.id);
    // In a group it only follows up on plans: it never writes just to stir one.
    match restraint::next_small_talk(contact).filter(|_| contact.id.chat.is_dm()) {
        Some(allowed) => cx.store.set_timer(allowed.max(from), muse),
        None => cx.store.cancel_timer(&muse),
    }
}

/// Reads the shared day for a reason to think of this person.
pub fn muse(cx: &mut Ctx, contact: &mut Contact) -> Result<()> {
    let silence = contact.tie.last_heard.map_or(Duration::zero(), |heard| cx.now - heard);
    let doing = cx.day.life().doing(cx.now);
    let within = if matches!(doing, Doing::Busy { .. }) { LATELY } else { ON_ITS_MIND };
    let (reason, prompted_by) = match (on_its_mind(cx, contact.id, within), doing) {
        _ if contact.tie.approach.habit.is_unusual_absence(silence) => (Reason::Away, None),
        _ if !awareness::offers(cx, contact)?.is_empty() => (Reason::Noticed, None),
        (Some((reason, entry)), _) => (reason, Some(entry)),
        (None, Doing::Free { bored: true }) => (Reason::Bored, None),
        (None, doing) => {
            return cx.store.set_timer(next_change(cx.now, doing), Alarm::Muse(contact.id));
        }
    };
    let (born, expires) = (cx.now, cx.now + LIFE);
    super::look(
        cx,
        contact,
        Thought { tie: contact.id, reason, born, expires, plan: None, prompted_by, asked: 0 },
    )
}

/// The activity or the daydream that has just ended. A daydream drifts to most people, not all.
fn on_its_mind(cx: &Ctx, tie: MemberId, within: Duration) -> Option<(Reason, u64)> {
    let entry =
        cx.day.life().timeline().last().filter(|entry| cx.now - entry.span.end <= within)?;
    match entry.activity {
        Some(_) => Some((Reason::Finished, entry.number)),
        None if cx.world.hash(&format!("{} {}", tie.person, entry.number)).is_multiple_of(4) => {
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

pub fn overslept(cx: &Ctx, due: Time) -> bool {
    cx.now - due > OVERSLEPT
}

/// After downtime or a clock jump, everyone's thoughts are due at once. This spreads them out.
pub fn stagger(cx: &mut Ctx, alarm: Alarm) -> Result<()> {
    let delay = Duration::seconds(cx.dice.random_range(10 * 60..3 * 60 * 60));
    cx.store.set_timer(cx.now + delay, alarm)
}
