//! Writes a card's greeting as a chat shows it.

use regex::regex;

use super::{
    html,
    macros::{self, Occasion, Purpose},
};

pub fn written(greeting: &str, character: &str, occasion: &Occasion) -> String {
    let text = html::to_markdown(&macros::expanded(greeting, occasion, Purpose::Greeting));
    let markers = regex!(r"[*~`]|\b_|_\b");
    macros::named(&text, character, &markers.replace_all(occasion.user, r"\$0"))
}

/// As one is that holds only a picture, or a script's placeholder.
pub fn is_blank(greeting: &str) -> bool {
    let text = macros::expanded(greeting, &Occasion::default(), Purpose::Greeting);
    html::to_markdown(&text).trim().is_empty()
}
