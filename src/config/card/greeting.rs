//! Turns a greeting that was written for a web page into a chat's Markdown.

use std::{collections::HashSet, sync::LazyLock};

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex};

use super::macros::{self, Occasion, Purpose};

const BLOCKS: &str = "address article aside blockquote body center dd details div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend main nav ol p pre section \
    start summary table tr ul";
/// Other tags count only if they are closed or have attributes, so that `<sighs>` stays.
const INLINE: &str = "a b big br em font i img li s small span strong td th u wbr";

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

/// What a browser would not show as text.
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    let elements =
        ["style", "script", "head", "svg"].map(|it| format!(r"<{it}\b.*?(?:</{it}\s*>|$)"));
    regex(&format!(
        r"(?is){}|<!--.*?(?:-->|$)|<!doctype[^>]*>|!\[[^\]\n]*\]\([^)\n]*\)",
        elements.join("|")
    ))
});
/// SillyTavern's add-ons show such a block as a page.
static FENCED_PAGE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?is)```(?:html\s|\s*(<(?:html|body|div)\b))(.*?)```"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?x) (?s:```.*?```) | `[^`\n]+` | (?<entity> &\#?\w{1,32}; )
        | < /? (?<tag> \p{L}[\w-]* ) (?<attributes> [\s=/] (?: "[^"]*" | [^<>"] )* )? >"#,
    )
});
static CLOSING: LazyLock<Regex> = LazyLock::new(|| regex(r"</(\p{L}[\w-]*)\s*>"));
/// Where a block begins or ends, with the space around it.
static BREAKS: LazyLock<Regex> = LazyLock::new(|| regex(r"\s*\x0C[\s\x0C]*"));
static BLANK_LINES: LazyLock<Regex> = LazyLock::new(|| regex(r"\n\s*\n"));
static MARKERS: LazyLock<Regex> = LazyLock::new(|| regex(r"[*~`]|\b_|_\b"));

pub fn written(greeting: &str, character: &str, occasion: &Occasion) -> String {
    let text = without_html(&macros::expanded(greeting, occasion, Purpose::Greeting));
    macros::named(&text, character, &MARKERS.replace_all(occasion.user, r"\$0"))
}

/// As one is that holds only a picture, or a script's placeholder.
pub fn is_blank(greeting: &str) -> bool {
    without_html(&macros::expanded(greeting, &Occasion::default(), Purpose::Greeting))
        .trim()
        .is_empty()
}

fn without_html(text: &str) -> String {
    let text = UNSEEN.replace_all(text, "");
    let text = FENCED_PAGE.replace_all(&text, "$1$2");
    let closed: HashSet<_> = CLOSING.captures_iter(&text).map(|it| it[1].to_lowercase()).collect();
    let text = MARKUP.replace_all(&text, |found: &Captures| match found.name("entity") {
        Some(entity) => decoded(entity.as_str()),
        None => in_place_of_tag(found, &closed).unwrap_or(&found[0]).to_owned(),
    });
    let text = BREAKS.replace_all(&text, |gap: &Captures| match gap[0].matches('\x0C').count() {
        1 if !gap[0].contains("\n\n") => "\n",
        _ => "\n\n",
    });
    // Markdown takes an indented line for code.
    let mut is_code = false;
    let lines = text.lines().map(|line| {
        is_code ^= line.matches("```").count() % 2 == 1;
        if is_code { line } else { line.trim() }
    });
    BLANK_LINES.replace_all(&lines.collect::<Vec<_>>().join("\n"), "\n\n").into_owned()
}

/// `None` if it is no tag. A form feed stands for a break.
fn in_place_of_tag(found: &Captures, closed: &HashSet<String>) -> Option<&'static str> {
    let name = found.name("tag")?.as_str().to_lowercase();
    let is_among = |names: &str| names.split(' ').any(|it| it == name);
    let is_closed = closed.contains(&name);
    let is_tag = match found.name("attributes").map(|it| it.as_str().trim()) {
        None | Some("") => is_among(BLOCKS) || is_among(INLINE),
        Some(attributes) => attributes.contains('=') || attributes.ends_with('/'),
    };
    let is_end = found[0].starts_with("</");
    (is_tag || is_closed).then(|| match name.as_str() {
        "b" | "strong" if is_closed => "**",
        "i" | "em" if is_closed => "*",
        "s" | "del" if is_closed => "~~",
        "li" if !is_end => "\x0C- ",
        "ul" | "ol" => "\x0C\x0C",
        "td" | "th" if is_end => " ",
        "br" => "\x0C",
        _ if is_among(BLOCKS) => "\x0C",
        _ => "",
    })
}

/// Markdown has the same entities as HTML.
fn decoded(entity: &str) -> String {
    let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
    Parser::new(entity).filter_map(text).collect::<String>().replace('\u{a0}', " ")
}
