//! What it is doing now, and whether it will be free later.

use chrono::Duration;

use super::{
    Activity, Life, Span,
    day::{JUST_AWAKE, WINDING_DOWN},
    inner::BORED_AFTER,
};
use crate::chat::Time;

/// Of several that hold, the first listed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doing<'a> {
    /// Up for a moment in the night, because someone wrote.
    Woken {
        morning: Time,
    },
    Asleep {
        morning: Time,
    },
    AboutToSleep {
        morning: Time,
    },
    JustAwake {
        until: Time,
    },
    Withdrawn {
        until: Time,
    },
    Busy {
        activity: &'a Activity,
        until: Time,
    },
    Daydreaming {
        until: Time,
    },
    Free {
        bored: bool,
    },
}

impl Doing<'_> {
    /// `None` while it is free.
    pub fn until(self) -> Option<Time> {
        match self {
            Self::Woken { morning } | Self::Asleep { morning } | Self::AboutToSleep { morning } => {
                Some(morning)
            }
            Self::JustAwake { until }
            | Self::Withdrawn { until }
            | Self::Busy { until, .. }
            | Self::Daydreaming { until } => Some(until),
            Self::Free { .. } => None,
        }
    }
}

impl Life {
    pub fn doing(&self, now: Time) -> Doing<'_> {
        let Span { start: bedtime, end: morning } = self.day.night();
        if now >= bedtime && now < self.talk.alert_until {
            return Doing::Woken { morning };
        }
        if now >= bedtime {
            return Doing::Asleep { morning };
        }
        if now >= bedtime - WINDING_DOWN {
            return Doing::AboutToSleep { morning };
        }
        if now < self.day.woke + JUST_AWAKE {
            return Doing::JustAwake { until: self.day.woke + JUST_AWAKE };
        }
        if let Some(withdrawn) = self.inner.withdrawn.filter(|span| span.contains(now)) {
            return Doing::Withdrawn { until: withdrawn.end };
        }
        if let Some(underway) = &self.underway {
            return Doing::Busy { activity: &underway.activity, until: underway.span.end };
        }
        match self.daydream {
            Some(daydream) => Doing::Daydreaming { until: daydream.end },
            None => Doing::Free { bored: now - self.free_since >= BORED_AFTER },
        }
    }

    /// Whether it expects to be free to write first at `at`. Sleep is exact for two days ahead
    /// and repeats after that; full hands are known as far as it has planned.
    pub fn is_free_at(&self, at: Time) -> bool {
        let [.., last_night] = self.day.nights;
        let beyond = at - (last_night.end + JUST_AWAKE);
        if beyond >= Duration::zero() {
            return self.is_up_at(at - Duration::days(beyond.num_days() + 1));
        }
        let underway = self.underway.iter().map(|underway| (underway.span, &underway.activity));
        let fills_hands = |(span, activity): (Span, &Activity)| {
            activity.category.hands_full() && span.contains(at)
        };
        self.is_up_at(at)
            && !self.inner.withdrawn.is_some_and(|span| span.contains(at))
            && !underway.chain(self.plans()).any(fills_hands)
    }

    fn is_up_at(&self, at: Time) -> bool {
        let in_bed = |night: &Span| night.start - WINDING_DOWN <= at && at < night.end + JUST_AWAKE;
        at >= self.day.woke + JUST_AWAKE && !self.day.nights.iter().any(in_bed)
    }
}
