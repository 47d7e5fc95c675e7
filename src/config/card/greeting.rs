//! Writes a card's greeting as a chat shows it.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    html,
    macros::{self, Occasion, Purpose},
};

static MARKERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[*~`]|\b_|_\b").expect("the pattern is fixed"));

pub fn written(greeting: &str, character: &str, occasion: &Occasion) -> String {
    let text = html::to_markdown(&macros::expanded(greeting, occasion, Purpose::Greeting));
    macros::named(&text, character, &MARKERS.replace_all(occasion.user, r"\$0"))
}

/// As one is that holds only a picture, or a script's placeholder.
pub fn is_blank(greeting: &str) -> bool {
    html::to_markdown(&macros::expanded(greeting, &Occasion::default(), Purpose::Greeting))
        .trim()
        .is_empty()
}
