//! Tells their own lines from those that they quote.

use std::borrow::Cow;

const FENCE: &str = "```";

/// The text without its quoted lines and its fenced code.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    if !text.contains(FENCE) && !text.lines().any(is_quoted) {
        return text.into();
    }
    let lines = text.split(FENCE).step_by(2).flat_map(str::lines);
    // In Discord, three marks quote all that follows.
    let own = lines.take_while(|line| !line.trim_start().starts_with(">>> "));
    Vec::from_iter(own.filter(|line| !is_quoted(line))).join("\n").into()
}

/// ">:(" and ">_<" are faces.
fn is_quoted(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix(['>', '＞']);
    rest.is_some_and(|rest| !rest.starts_with([':', '_', '.', '<']))
}
