//! The one limit on the length of what is read.

pub const MOST_CHARACTERS: usize = 100_000;
/// Tells a reader that there was more.
const MARK: &str = "\n[…]";

pub fn cut(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => marked_as_cut(text[..end].to_owned()),
        None => text.to_owned(),
    }
}

pub fn marked_as_cut(text: String) -> String {
    if text.ends_with(MARK) { text } else { text + MARK }
}
