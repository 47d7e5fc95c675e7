//! A message's words as they are to be read aloud.

use super::{Emphasis, Style, body};
use crate::chat::Outgoing;

/// Without its markup, its emoji and what it strikes out.
pub fn aloud(message: &Outgoing) -> String {
    let mut runs = body(message);
    runs.retain(|run| !matches!(run.style, Style::Prose(Emphasis { struck: true, .. })));
    let words: String =
        runs.iter().flat_map(|run| run.text.chars()).filter(|&c| is_said(c)).collect();
    let line = |line: &str| {
        let bare = line.trim_start_matches([' ', '>', '•']).replace('_', " ");
        Vec::from_iter(bare.split_whitespace()).join(" ")
    };
    let lines = words.lines().map(line).filter(|line| line.chars().any(char::is_alphanumeric));
    Vec::from_iter(lines).join("\n")
}

/// Many voices read out the name of an emoji, or of an asterisk that Markdown has left unpaired.
fn is_said(c: char) -> bool {
    !matches!(c,
        '*' | '\u{20e3}' | '\u{fe0f}' | '\u{200d}'
        | '\u{231a}'..='\u{23ff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}'
        | '\u{1f000}'..='\u{1faff}' | '\u{e0020}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::{super::tests::markdown, *};

    #[test]
    fn only_the_words_are_left() {
        for (text, words) in [
            ("**Well** done 🎉, _really_ ❤️", "Well done , really"),
            ("# Plan\n\n- tea\n- ~~cake~~ toast\n\n---\n\n> at 5 °C", "Plan\ntea\ntoast\nat 5 °C"),
            ("1. wake\n2. **stretch", "1. wake\n2. stretch"),
            ("**你好！**今天怎么样？", "你好！今天怎么样？"),
        ] {
            assert_eq!(aloud(&markdown(text)), words);
        }
    }
}
