//! How much a topic is worth.

use crate::mind::{kernel::happening::Source, shared::prelude::*};

const RELEVANCE: f64 = 0.32;
const FRESHNESS: f64 = 0.24;
const WEIGHT: f64 = 0.22;
const AWKWARDNESS: f64 = 0.30;
const REASON_BONUS: f64 = 0.1;
const QUOTE_CHARACTERS: usize = 160;
pub const WORTH_SAYING: f64 = 0.25;

/// Each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Merits {
    relevance: f64,
    freshness: f64,
    weight: f64,
    awkwardness: f64,
    fits_reason: bool,
}

impl Merits {
    /// After three half-lives a matter starts to be awkward.
    pub fn aged(age: Duration, half_life: Duration, relevance: f64, weight: f64) -> Self {
        let halvings = age.as_seconds_f64().max(0.0) / half_life.as_seconds_f64();
        let awkwardness = ((halvings - 3.0) / 4.0).clamp(0.0, 1.0);
        Self {
            relevance,
            weight,
            awkwardness,
            freshness: 0.5_f64.powf(halvings),
            fits_reason: false,
        }
    }

    pub fn timeless(relevance: f64, weight: f64) -> Self {
        Self { relevance, weight, ..Self::default() }
    }

    pub fn fitting(self, fits_reason: bool) -> Self {
        Self { fits_reason, ..self }
    }

    pub fn score(self) -> f64 {
        let bonus = if self.fits_reason { REASON_BONUS } else { 0.0 };
        let score =
            RELEVANCE * self.relevance + FRESHNESS * self.freshness + WEIGHT * self.weight + bonus
                - AWKWARDNESS * self.awkwardness;
        (score * 1000.0).round() / 1000.0
    }
}

pub fn topic(
    source: Source,
    evidence: Evidence,
    dated: Time,
    quote: &str,
    merits: Merits,
) -> Topic {
    let quote = excerpt(quote, QUOTE_CHARACTERS);
    Topic {
        source,
        evidence: vec![evidence],
        quote,
        dated,
        score: merits.score(),
        closes: None,
        insight: None,
        subdued: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_weighs_its_inputs_as_documented() {
        let none = Merits::default();
        assert_eq!(Merits { relevance: 1.0, ..none }.score(), 0.32);
        assert_eq!(Merits { freshness: 1.0, ..none }.score(), 0.24);
        assert_eq!(Merits { weight: 1.0, ..none }.score(), 0.22);
        assert_eq!(Merits { awkwardness: 1.0, ..none }.score(), -0.30);
        assert_eq!(WORTH_SAYING, 0.25);
    }

    #[test]
    fn small_talk_is_not_worth_raising_after_a_week() {
        let score = |days| Merits::aged(Duration::days(days), Duration::days(1), 0.6, 1.0).score();
        assert!(score(2) >= WORTH_SAYING && score(7) < WORTH_SAYING);
    }
}
