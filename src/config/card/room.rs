//! Counting what a part of a card takes of a prompt.

use crate::chat::BYTES_A_TOKEN;

pub fn tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_A_TOKEN)
}

/// False if there is not that much room.
pub fn take(room: &mut usize, tokens: usize) -> bool {
    room.checked_sub(tokens).map(|left| *room = left).is_some()
}
