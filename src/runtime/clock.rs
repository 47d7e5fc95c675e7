//! The time that the running bot goes by. It follows a jump of the system's clock only once that has
//! lasted, since a reminder that was sent and a history that was pruned cannot be taken back.

use std::{
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use chrono::{TimeDelta, Utc};
use tracing::warn;

use crate::chat::Time;

/// A smaller step does no harm, and is followed at once.
const JUMP: TimeDelta = TimeDelta::minutes(1);
/// A jump of a day must last a minute. The longer it is, the less likely it is to be right.
const JUMP_TO_WAIT: i32 = 24 * 60;
const SHORTEST_WAIT: Duration = Duration::from_secs(20);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Longer downtime than this is less likely than a clock that has not been set yet.
const LIKELY_DOWNTIME: TimeDelta = TimeDelta::days(30);
const WAIT_AT_START: Duration = Duration::from_secs(30);

pub fn now() -> Time {
    static CLOCK: LazyLock<Mutex<Clock>> =
        LazyLock::new(|| Mutex::new(Clock::at(Utc::now(), Instant::now())));
    let mut clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
    clock.read(Utc::now(), Instant::now())
}

/// At a start there is only the store to compare with. Call it before the first [`now`].
pub async fn wait_if_in_doubt(last_ran: Time) {
    let (began, is_in_doubt) = (Instant::now(), || Utc::now() - last_ran > LIKELY_DOWNTIME);
    if is_in_doubt() {
        let seconds = WAIT_AT_START.as_secs();
        warn!(
            "by the clock it last ran on {}; waiting {seconds} s in case that is wrong",
            last_ran.date_naive()
        );
    }
    while is_in_doubt() && began.elapsed() < WAIT_AT_START {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

struct Clock {
    /// The last reading that was believed, and when it was taken.
    trusted: (Time, Instant),
    /// A jump that is not believed yet, and since when it has stood.
    doubted: Option<(TimeDelta, Instant)>,
}

impl Clock {
    fn at(wall: Time, instant: Instant) -> Self {
        Self { trusted: (wall, instant), doubted: None }
    }

    fn read(&mut self, wall: Time, instant: Instant) -> Time {
        let steady = self.trusted.0 + (instant - self.trusted.1);
        let jump = wall - steady;
        if jump.abs() >= JUMP {
            let same = self.doubted.filter(|&(doubted, _)| (doubted - jump).abs() < JUMP);
            let wait = (jump.abs() / JUMP_TO_WAIT)
                .to_std()
                .unwrap_or_default()
                .clamp(SHORTEST_WAIT, LONGEST_WAIT);
            let (_, since) = *self.doubted.insert(same.unwrap_or_else(|| {
                warn!(
                    "the clock jumped to {wall}; it is believed if that lasts {} s",
                    wait.as_secs()
                );
                (jump, instant)
            }));
            if instant - since < wait {
                return steady;
            }
        }
        *self = Self::at(wall, instant);
        wall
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
    fn a_jump_either_way_is_followed_only_once_it_has_lasted() {
        let right = TimeDelta::zero();
        for jump in [TimeDelta::days(365), TimeDelta::days(-365)] {
            assert_eq!(errors([(1, jump), (299, jump), (300, right), (900, jump)]), [right; 4]);
            assert_eq!(errors([(1, jump), (301, jump), (302, jump)]), [right, jump, jump]);
            assert_eq!(errors([(1, jump), (301, jump * 2)]), [right; 2]);
        }
        let (hour, step) = (TimeDelta::hours(1), TimeDelta::seconds(3));
        assert_eq!(errors([(1, hour), (20, hour), (21, hour)]), [right, right, hour]);
        assert_eq!(errors([(1, step)]), [step]);
    }
}
