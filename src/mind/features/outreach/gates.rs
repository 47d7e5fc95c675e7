//! Situations that postpone a thought. The first that holds decides.

use super::{hold::Stop, state::Contact};
use crate::mind::shared::prelude::*;

const RESTING_LOOK: Duration = Duration::minutes(20);
const HANDS_FULL_LOOK: Duration = Duration::minutes(25);
/// It keeps away from someone who has left it this hurt, and from nobody else.
const HURT: f32 = 0.3;
pub const CONVERSATION_LOOK: Duration = Duration::minutes(15);
const AFTER_THEIR_MESSAGE: Duration = Duration::minutes(10);
const AFTER_AN_OPENER: Duration = Duration::minutes(30);
/// A plan that takes longer, such as "on Friday", does not say when they are occupied.
const LONGEST_SITTING: Duration = Duration::hours(3);

pub fn check(cx: &Ctx, contact: &Contact) -> Result<Option<Stop>> {
    let now = cx.now;
    let before = |why: Hold, end: Option<Time>| {
        end.filter(|&end| end > now).map(|end| Stop::until(why, end))
    };
    let talking = contact.member.is_in_conversation(now).then(|| now + CONVERSATION_LOOK);
    let opened = contact.person.openers.latest(now);
    Ok(own_day(cx, contact)
        .or(before(Hold::InConversation, talking))
        .or(before(Hold::JustWrote, contact.member.last_heard.map(|at| at + AFTER_THEIR_MESSAGE)))
        .or(before(Hold::JustOpened, opened.map(|at| at + AFTER_AN_OPENER)))
        .or(occupied(cx, contact)?))
}

/// Without those that pass within minutes, and that asking `/why` would itself bring about.
pub fn lasting(cx: &Ctx, contact: &Contact) -> Result<Option<Stop>> {
    Ok(occupied(cx, contact)?.or_else(|| own_day(cx, contact)))
}

fn occupied(cx: &Ctx, contact: &Contact) -> Result<Option<Stop>> {
    let end = contact.person.busy.map(|busy| busy.until).max(end_of_plan(cx, contact)?);
    Ok(end.filter(|&end| end > cx.now).map(|end| Stop::until(Hold::Busy, end)))
}

/// When the interview or the exam that they are now sitting in is over.
fn end_of_plan(cx: &Ctx, contact: &Contact) -> Result<Option<Time>> {
    let end = |open: &FollowUp| match open.kind {
        FollowUpKind::Plan { starts, over, .. } if over - starts <= LONGEST_SITTING => {
            (starts <= cx.now).then_some(over)
        }
        _ => None,
    };
    Ok(cx.store.all::<FollowUp>(contact.id.in_scope())?.iter().filter_map(end).max())
}

fn own_day(cx: &Ctx, contact: &Contact) -> Option<Stop> {
    let mut looks = std::iter::successors(Some(cx.now), |&at| Some(at + RESTING_LOOK));
    let healed = looks.find(|&at| contact.member.rapport.at(at).hurt < HURT).unwrap_or(cx.now);
    let (why, end, every) = match cx.day.life().doing(cx.now) {
        Doing::Asleep { morning } | Doing::Woken { morning } => {
            (Hold::Asleep, morning, RESTING_LOOK)
        }
        Doing::AboutToSleep { morning } => (Hold::AboutToSleep, morning, RESTING_LOOK),
        Doing::JustAwake { until } => (Hold::JustAwake, until, RESTING_LOOK),
        Doing::Withdrawn { until } => (Hold::Withdrawn, until, RESTING_LOOK),
        _ if healed > cx.now => (Hold::Withdrawn, healed, RESTING_LOOK),
        Doing::Busy { activity, until, .. } if activity.category.hands_full() => {
            (Hold::HandsFull, until, HANDS_FULL_LOOK)
        }
        Doing::Busy { .. } | Doing::Daydreaming { .. } | Doing::Free { .. } => return None,
    };
    Some(Stop::until(why, first_look_after(cx.now, end, every)))
}

/// The looks before a known end are skipped, so that a night leaves one entry and not twenty.
fn first_look_after(now: Time, end: Time, every: Duration) -> Time {
    let looks = ((end - now).as_seconds_f64() / every.as_seconds_f64()).ceil().max(1.0);
    now + every * looks as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_end_is_met_by_the_first_look_after_it() {
        let minute = |n| Time::UNIX_EPOCH + Duration::minutes(n);
        for (end, look) in [(0, 20), (5, 20), (20, 20), (21, 40), (470, 480)] {
            assert_eq!(first_look_after(minute(0), minute(end), RESTING_LOOK), minute(look));
        }
    }
}
