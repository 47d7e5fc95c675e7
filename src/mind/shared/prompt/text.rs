//! Keeping people's words apart from ours in a prompt, and measuring it.

use crate::{chat::excerpt, mind::kernel::usage::tokens};

pub fn note(text: &str) -> String {
    format!("<note>{}</note>", as_text(text))
}

/// Nobody can write a note of their own, close ours, or spell a chat template's control token.
pub fn as_text(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches(['/', ' ']);
        let is_ours = name.get(..4).is_some_and(|name| name.eq_ignore_ascii_case("note"));
        safe.push(if is_ours || piece.starts_with(['|', '｜']) { '‹' } else { '<' });
        safe.push_str(piece);
    }
    safe
}

pub fn shortened(text: &str, room: usize) -> String {
    if tokens(text) <= room {
        return text.to_owned();
    }
    let fitting = &text[..text.floor_char_boundary(room.saturating_sub(1) * 3)];
    excerpt(text, fitting.chars().count())
}
