//! Keeping people's words apart from ours in a prompt, and ours out of the answer.

use crate::{
    chat::{BYTES_A_TOKEN, Prompt},
    mind::{Step, voice::excerpt},
};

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
        safe.push(if is_ours || piece.starts_with('|') { '‹' } else { '<' });
        safe.push_str(piece);
    }
    safe
}

pub fn tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_A_TOKEN)
}

pub fn prompt_tokens(prompt: &Prompt) -> usize {
    tokens(&prompt.system) + prompt.turns.iter().map(|turn| tokens(&turn.text)).sum::<usize>()
}

pub fn shortened(text: &str, room: usize) -> String {
    if tokens(text) <= room {
        return text.to_owned();
    }
    let fitting = &text[..text.floor_char_boundary(room.saturating_sub(1) * 3)];
    excerpt(text, fitting.chars().count())
}

/// The model's answer without what it copied from the prompt's form. `None` if that was all.
pub fn spoken(
    step: &Step,
    _contact: &crate::mind::contact::Contact,
    answer: &str,
) -> Option<String> {
    // After a note of its own in mid-answer, a model goes on in the other person's part.
    let mut pieces = answer.split("<note>");
    let first = pieces.next();
    let later = pieces.filter_map(|piece| Some(piece.split_once("</note>")?.1));
    let words = first.into_iter().chain(later).find(|words| !words.trim().is_empty())?;
    let words = words.replace("</note>", "");
    let signed = words.trim().strip_prefix(step.settings.persona.name.as_str());
    let words = signed.and_then(|rest| rest.strip_prefix([':', '：'])).unwrap_or(&words).trim();
    let quoted = words.strip_prefix(['"', '“']).and_then(|inner| inner.strip_suffix(['"', '”']));
    let words = quoted.filter(|inner| !inner.contains(['"', '“', '”'])).unwrap_or(words).trim();
    (!words.is_empty()).then(|| step.config.guards.without_sign_off(words).to_owned())
}
