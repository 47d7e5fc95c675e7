//! Quoting a text briefly.

use unicode_segmentation::UnicodeSegmentation;

/// One line of at most `limit` characters and an ellipsis, cut between graphemes.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((cut, _)) = line.char_indices().nth(limit) else { return line };
    let starts = line.grapheme_indices(true).map(|(start, _)| start);
    let end = starts.take_while(|&start| start <= cut).last().unwrap_or(0);
    format!("{}…", line[..end].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_one_line_cut_between_graphemes() {
        assert_eq!(excerpt("two\n  lines", 20), "two lines");
        assert_eq!(excerpt(&format!("a{}", "聊".repeat(3000)), 3), "a聊聊…");
        assert_eq!(excerpt("ab👨‍👩‍👧", 4), "ab…");
    }
}
