//! Chance without state: each throw follows from the seed, its purpose and its moment.

use chrono::Duration;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::span::minutes;
use crate::chat::Time;

pub type Dice = ChaCha8Rng;

#[derive(Clone, Copy)]
pub enum Purpose {
    Sleep,
    Waking,
    Meals,
    SlowStart,
    Planning,
    Look,
    Outcome,
    Daydream,
    Reply,
}

pub fn dice(seed: u64, purpose: Purpose, at: Time) -> Dice {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..16].copy_from_slice(&at.timestamp().to_le_bytes());
    key[16] = purpose as u8;
    Dice::from_seed(key)
}

/// Whole minutes from `least` to `most`; `least` if those are the wrong way round.
pub fn between(dice: &mut Dice, least: Duration, most: Duration) -> Duration {
    minutes(dice.random_range(least.num_minutes()..=most.max(least).num_minutes()))
}
