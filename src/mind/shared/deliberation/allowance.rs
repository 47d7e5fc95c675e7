//! How many second opinions may be asked for: a hard cap in any 24 hours, and a pace within it.

use std::num::NonZeroU32;

use governor::{Quota, RateLimiter, clock::FakeRelativeClock};

use crate::mind::kernel::prelude::*;

const DAY: Duration = Duration::days(1);
/// One busy hour may spend this fraction of the day's budget at once.
const BURST_SHARE: u32 = 5;

/// The latest requests, in order of time. They leave by count and not by age, so the cap holds
/// even if the clock jumps forward and comes back.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Log {
    requests: Vec<Time>,
}

record!(Log as "opinions");

impl Log {
    /// Under the cap.
    pub fn left(&self, now: Time, budget: u32) -> u32 {
        let within_a_day = self.requests.iter().filter(|&&at| at >= now - DAY).count();
        budget.saturating_sub(within_a_day as u32)
    }

    /// Notes a request at `now`, if there is room for one.
    pub fn admit(&mut self, now: Time, budget: u32) -> bool {
        if self.left(now, budget) == 0 || !self.keeps_pace(now, budget) {
            return false;
        }
        self.requests.insert(self.requests.partition_point(|&at| at <= now), now);
        self.requests.drain(..self.requests.len().saturating_sub(budget as usize));
        true
    }

    /// The limiter is rebuilt from the log, so it runs on the mind's clock and a restart grants nothing.
    fn keeps_pace(&self, now: Time, budget: u32) -> bool {
        let burst = NonZeroU32::new(budget / BURST_SHARE).unwrap_or(NonZeroU32::MIN);
        let period = DAY.to_std().ok().and_then(|day| day.checked_div(budget));
        let Some(quota) = period.and_then(Quota::with_period) else { return false };
        let clock = FakeRelativeClock::default();
        let limiter = RateLimiter::direct_with_clock(quota.allow_burst(burst), clock.clone());
        let mut reached = now - DAY;
        let mut passes_at = |at: Time| {
            clock.advance((at - std::mem::replace(&mut reached, at)).to_std().unwrap_or_default());
            limiter.check().is_ok()
        };
        for &at in self.requests.iter().filter(|&&at| (now - DAY..=now).contains(&at)) {
            passes_at(at);
        }
        passes_at(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted_in(minutes: i64) -> usize {
        let mut log = Log::default();
        (0..minutes).filter(|&n| log.admit(Time::UNIX_EPOCH + Duration::minutes(n), 40)).count()
    }

    #[test]
    fn a_busy_hour_cannot_spend_the_day_and_a_busy_day_stops_at_the_cap() {
        assert_eq!(admitted_in(60), 9);
        assert_eq!(admitted_in(24 * 60), 40);
    }
}
