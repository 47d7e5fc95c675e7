//! Three simple policies, which restate the defaults of other companion bots, and two yardsticks.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::{
    DAY, HOUR, MINUTE, Seconds,
    score::{COLD_AFTER, MET_WITHIN},
    trace::Person,
};

/// When to write next, given the last message from either side and how many went unanswered.
pub type Policy = fn(Seconds, u32, &mut ChaCha8Rng) -> Option<Seconds>;

pub const BASELINES: [(&str, Policy); 3] =
    [("random timer", random_timer), ("doubling", doubling), ("daily tier", daily_tier)];

/// The policy starts again whenever the person writes.
pub fn openers(
    policy: impl Fn(Seconds, u32, &mut ChaCha8Rng) -> Option<Seconds>,
    person: &Person,
    dice: &mut ChaCha8Rng,
) -> Vec<Seconds> {
    let mut openers = Vec::new();
    for &[wrote, wrote_again] in person.times.array_windows() {
        let (mut last, mut unanswered) = (wrote, 0);
        while let Some(at) = policy(last, unanswered, dice).filter(|&at| at < wrote_again) {
            openers.push(at);
            (last, unanswered) = (at, unanswered + 1);
        }
    }
    openers
}

/// The random timer, but it gives up after `tries` unanswered openers. A fraction is the chance of
/// one more. So it keeps its best tries, and loses those that come late in a silence.
pub fn rare_timer(tries: f64, person: &Person, dice: &mut ChaCha8Rng) -> Vec<Seconds> {
    let policy = |last, unanswered, dice: &mut ChaCha8Rng| {
        let goes_on = dice.random::<f64>() < tries - f64::from(unanswered);
        random_timer(last, unanswered, dice).filter(|_| goes_on)
    };
    openers(policy, person, dice)
}

/// It knows in hindsight in which `hours` clock hours a silent person most often came back. It writes as the
/// next of them begins, at any hour of the companion's, and waits longer after each unanswered opener.
pub fn hindsight(hours: usize, person: &Person, dice: &mut ChaCha8Rng) -> Vec<Seconds> {
    let mut returns = Vec::from_iter((0..24).map(|hour| (0, hour)));
    for &[wrote, again] in person.times.array_windows() {
        let began = again - again.rem_euclid(MET_WITHIN);
        returns[(again.rem_euclid(DAY) / HOUR) as usize].0 +=
            i32::from(began - wrote >= COLD_AFTER);
    }
    returns.sort_by_key(|&(count, _)| -count);
    let policy = |last: Seconds, unanswered: u32, _: &mut ChaCha8Rng| {
        let from = last + if unanswered == 0 { COLD_AFTER } else { (8 * HOUR) << unanswered };
        let next =
            returns[..hours].iter().map(|&(_, hour)| from + (hour * HOUR - from).rem_euclid(DAY));
        next.min().filter(|_| unanswered < 2)
    };
    openers(policy, person, dice)
}

fn random_timer(last: Seconds, unanswered: u32, dice: &mut ChaCha8Rng) -> Option<Seconds> {
    if unanswered >= 4 {
        return None;
    }
    // A timer that rings in the night is set again from there.
    std::iter::successors(Some(last), |at| Some(at + dice.random_range(30 * MINUTE..=600 * MINUTE)))
        .skip(1)
        .find(|&at| after_quiet(at, 1, 7) == at)
}

fn doubling(last: Seconds, unanswered: u32, _: &mut ChaCha8Rng) -> Option<Seconds> {
    (unanswered < 3).then(|| after_quiet(last + ((2 * HOUR) << unanswered), 23, 7))
}

fn daily_tier(last: Seconds, unanswered: u32, _: &mut ChaCha8Rng) -> Option<Seconds> {
    (unanswered < 4).then(|| after_quiet(last + (DAY << unanswered), 22, 8))
}

/// Puts off what falls between these two hours of the clock.
fn after_quiet(at: Seconds, from: i64, to: i64) -> Seconds {
    let (into, length) = ((at - from * HOUR).rem_euclid(DAY), (to - from).rem_euclid(24) * HOUR);
    at + (length - into).max(0)
}
