//! The time that the running bot goes by. It follows a jump of the system's clock only once that has
//! lasted, since a reminder that was sent and a history that was pruned cannot be taken back.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use chrono::{TimeDelta, Utc};
use parking_lot::Mutex;
use tracing::{info, warn};

use crate::{chat::Time, mind::Timeline};

/// A smaller step does no harm, and is followed at once.
const JUMP: TimeDelta = TimeDelta::minutes(1);
/// A jump of a day must last a minute. The longer it is, the less likely it is to be right.
const JUMP_TO_WAIT: i32 = 24 * 60;
const SHORTEST_WAIT: Duration = Duration::from_secs(20);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

static CLOCK: LazyLock<Mutex<Clock>> =
    LazyLock::new(|| Mutex::new(Clock::at(Utc::now(), Instant::now())));

pub fn now() -> Time {
    CLOCK.lock().read(Utc::now(), Instant::now())
}

/// At a start, downtime looks like a clock that is ahead. So it waits a little before it acts on
/// what is overdue, in case the clock is about to be set.
pub async fn settle(Timeline { last_written, nothing_overdue_until }: Timeline) {
    let (began, is_in_doubt) = (Instant::now(), || Utc::now() > nothing_overdue_until);
    if is_in_doubt() {
        info!("something fell due meanwhile; waiting {SHORTEST_WAIT:?} in case the clock is wrong");
    }
    while is_in_doubt() && began.elapsed() < SHORTEST_WAIT {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
    *CLOCK.lock() = Clock::at(Utc::now(), Instant::now()).after(last_written);
}

struct Clock {
    /// The last reading that was believed, and when it was taken.
    trusted: (Time, Instant),
    /// From the trusted time to the one that it replaced, or at a start to the store's.
    way_back: TimeDelta,
    /// A jump that is not believed yet, and since when it has stood.
    doubted: Option<(TimeDelta, Instant)>,
}

impl Clock {
    fn at(wall: Time, instant: Instant) -> Self {
        Self { trusted: (wall, instant), way_back: TimeDelta::zero(), doubted: None }
    }

    fn after(self, earlier: Time) -> Self {
        Self { way_back: earlier - self.trusted.0, ..self }
    }

    fn read(&mut self, wall: Time, instant: Instant) -> Time {
        let steady = self.trusted.0 + (instant - self.trusted.1);
        let jump = wall - steady;
        // It undoes the last jump for the most part, so that one was the fault.
        let is_correction = (self.way_back - jump).abs() * 2 < jump.abs();
        if jump.abs() < JUMP {
            (self.trusted, self.doubted) = ((wall, instant), None);
        } else if is_correction {
            *self = Self::at(wall, instant);
        } else if self.has_lasted(jump, instant) {
            *self = Self::at(wall, instant).after(steady);
        } else {
            return steady;
        }
        wall
    }

    fn has_lasted(&mut self, jump: TimeDelta, instant: Instant) -> bool {
        let wait = (jump.abs() / JUMP_TO_WAIT).to_std().unwrap_or_default();
        let wait = wait.clamp(SHORTEST_WAIT, LONGEST_WAIT);
        self.doubted.take_if(|(doubted, _)| (*doubted - jump).abs() >= JUMP);
        let (_, since) = *self.doubted.get_or_insert_with(|| {
            let (minutes, seconds) = (jump.num_minutes(), wait.as_secs());
            warn!(
                "the clock jumped by {minutes:+} minutes; it is believed if that lasts {seconds} s"
            );
            (jump, instant)
        });
        instant - since >= wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far the bot's time is from the true one, with the system's clock off by so much at each second.
    fn errors<const N: usize>(readings: [(u64, TimeDelta); N]) -> [TimeDelta; N] {
        let (start, instant) = (Time::UNIX_EPOCH + TimeDelta::days(20_000), Instant::now());
        let mut clock = Clock::at(start, instant);
        readings.map(|(second, offset)| {
            let passed = Duration::from_secs(second);
            clock.read(start + passed + offset, instant + passed) - (start + passed)
        })
    }

    #[test]
    fn a_start_under_a_wrong_clock_is_put_right_at_once() {
        let (right, instant) = (Time::UNIX_EPOCH + TimeDelta::days(20_000), Instant::now());
        for error in [TimeDelta::days(20), TimeDelta::days(-20)] {
            let mut clock = Clock::at(right + error, instant).after(right - TimeDelta::hours(5));
            assert_eq!(clock.read(right, instant), right);
        }
    }

    #[test]
    fn a_jump_either_way_is_followed_only_once_it_has_lasted() {
        let right = TimeDelta::zero();
        for jump in [TimeDelta::days(365), TimeDelta::days(-365)] {
            assert_eq!(errors([(1, jump), (299, jump), (300, right), (900, jump)]), [right; 4]);
            assert_eq!(errors([(1, jump), (301, jump), (302, jump)]), [right, jump, jump]);
            assert_eq!(errors([(1, jump), (301, jump), (302, right)]), [right, jump, right]);
            assert_eq!(errors([(1, jump), (301, jump * 2)]), [right; 2]);
        }
        let (hour, step) = (TimeDelta::hours(1), TimeDelta::seconds(3));
        assert_eq!(errors([(1, hour), (20, hour), (21, hour)]), [right, right, hour]);
        assert_eq!(errors([(1, step)]), [step]);
    }
}
