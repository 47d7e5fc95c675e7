//! One-time codes, which people read off one screen and type into another.

use rand::{Rng, seq::IndexedRandom};

/// Without those that are taken for one another. Eight of them are one in 10¹².
const LETTERS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const GROUP: usize = 4;

/// As in `7KQ2-M9XD`.
pub fn draw(dice: &mut impl Rng, length: usize) -> String {
    let letters = Vec::from_iter((0..length).filter_map(|_| LETTERS.choose(dice).copied()));
    Vec::from_iter(letters.chunks(GROUP).map(String::from_utf8_lossy)).join("-")
}

/// The same in any letter case, and with or without its dashes.
pub fn plain(typed: &str) -> String {
    String::from_iter(typed.chars().filter(char::is_ascii_alphanumeric)).to_uppercase()
}
