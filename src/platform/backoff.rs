//! The growing pause between attempts to reach a platform.

use std::time::Duration;

use backon::ExponentialBuilder;

/// Endless. Each pause is up to doubled by chance, so that the bots that lost a server together do
/// not return together.
pub const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_delay(Duration::from_secs(30))
    .with_jitter()
    .without_max_times();

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_minute() {
        let mut pauses = backon::BackoffBuilder::build(BACKOFF);
        for least in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0].into_iter().chain([30.0; 50]) {
            assert!((least..=least * 2.0).contains(&pauses.next().unwrap().as_secs_f64()));
        }
    }
}
