//! Turns a greeting that was written for a web page into a chat's Markdown.

use std::{collections::HashSet, sync::LazyLock};

use pulldown_cmark::{Event, Parser};
use regex::{Captures, Regex, regex};

const BLOCKS: &str = "address article aside blockquote body center dd details div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend main nav ol p pre section \
    start summary table tr ul";
/// Other tags count only if they are closed or have attributes, so that `<sighs>` stays.
const INLINE: &str = "a audio b big br button em font i iframe img input li marquee option s select \
    small source span strong td th u video wbr";
/// Attributes that may come without a value. Other words make no tag, so `<body trembles>` stays.
const BARE: &str = "align allowfullscreen autoplay border center checked class controls disabled \
    hidden loop multiple muted noshade nowrap open playsinline preload readonly required reversed \
    selected style";
const WITHOUT_CONTENT: &str = "area br col embed hr img input link meta source track wbr";
/// What these hold is for a browser that cannot show them.
const WITH_FALLBACK: &str = "audio canvas iframe noscript object template video";

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

/// What a browser would not show as text.
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    let elements = ["style", "script", "svg"].map(|it| format!(r"<{it}\b.*?(?:</{it}\s*>|$)"));
    let head = r"<head\s*>.*?(?:</head\s*>|$)";
    compiled(&format!(
        r"(?is){}|{head}|<!--.*?(?:-->|$)|<!doctype[^>]*>|!\[[^\]\n]*\]\([^)\n]*\)",
        elements.join("|")
    ))
});
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"=\s* (?: "[^"]*" | '[^']*' | [^\s<>"'] )"#;
    compiled(&format!(
        r#"(?x) (?s:```.*?```) | `[^`\n]+` | (?<entity> &\#?\w{{1,32}}; )
        # Markdown has no comments, so authors use a link without text, or a link's definition.
        | (?<comment> \[\]\( (?: \#\s*['"][^\[]*?['"] | (?: [^()] | \([^()]*\) )* ) \)
            | (?m: ^[\ \t]* \[[^\]\n]*\]: \ * (?:\#|<>) \ * (?:[("'].*)? $ ) )
        | < /? (?<tag> \p{{L}}[\w-]* ) (?<attributes> (?:[\s/]|{value}) (?:[^<>=]|{value})* =? )? >"#
    ))
});
struct Tag {
    /// In lower case, as are the attributes.
    name: String,
    attributes: String,
    is_end: bool,
    /// The text has an end tag of this name.
    is_closed: bool,
}

pub fn to_markdown(text: &str) -> String {
    let text = UNSEEN.replace_all(text, "");
    // SillyTavern's add-ons show such a block as a page.
    let fenced_page = regex!(r"(?is)```(?:html\s|\s*(<(?:html|body|div)\b))(.*?)```");
    let text = fenced_page.replace_all(&text, "$1$2");
    let text = without_tags(&text);
    // Where a block begins or ends, with the space around it.
    let breaks = regex!(r"\s*\x0C[\s\x0C]*");
    let text = breaks.replace_all(&text, |gap: &Captures| match gap[0].matches('\x0C').count() {
        1 if !gap[0].contains("\n\n") => "\n",
        _ => "\n\n",
    });
    // Markdown takes an indented line for code.
    let mut is_code = false;
    let lines = text.lines().map(|line| {
        is_code ^= line.matches("```").count() % 2 == 1;
        if is_code { line } else { line.trim() }
    });
    regex!(r"\n\s*\n").replace_all(&lines.collect::<Vec<_>>().join("\n"), "\n\n").into_owned()
}

fn without_tags(text: &str) -> String {
    let end_tags = regex!(r"</(\p{L}[\w-]*)\s*>").captures_iter(text);
    let closed: HashSet<_> = end_tags.map(|it| it[1].to_lowercase()).collect();
    let (mut shown, mut end) = (String::new(), 0);
    let mut all = MARKUP.captures_iter(text);
    while let Some(found) = all.next() {
        shown.push_str(&text[end..found.get_match().start()]);
        end = found.get_match().end();
        match Tag::new(&found, &closed) {
            Some(tag) if tag.hides_content() => {
                let mut depth = 1;
                let last = all.find(|it| {
                    Tag::new(it, &closed).is_some_and(|next| tag.is_ended_by(&next, &mut depth))
                });
                end = last.map_or(text.len(), |it| it.get_match().end());
            }
            Some(tag) => shown.push_str(tag.replacement()),
            None if found.name("comment").is_some() => {}
            None if found.name("entity").is_some() => shown.push_str(&decoded(&found[0])),
            None => shown.push_str(&found[0]),
        }
    }
    shown + &text[end..]
}

impl Tag {
    /// `None` if it only looks like one.
    fn new(found: &Captures, closed: &HashSet<String>) -> Option<Self> {
        let name = found.name("tag")?.as_str().to_lowercase();
        let attributes =
            found.name("attributes").map_or("", |it| it.as_str()).trim().to_lowercase();
        let is_closed = closed.contains(&name);
        let is_known = (is_among(BLOCKS, &name) || is_among(INLINE, &name))
            && attributes.split_whitespace().all(|word| is_among(BARE, word));
        let is_tag = is_closed || is_known || attributes.contains('=') || attributes.ends_with('/');
        is_tag.then(|| Self { name, attributes, is_end: found[0].starts_with("</"), is_closed })
    }

    fn has_content(&self) -> bool {
        !self.is_end && !self.attributes.ends_with('/') && !is_among(WITHOUT_CONTENT, &self.name)
    }

    fn hides_content(&self) -> bool {
        let attributes = regex!(r#"([^\s=/]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?"#);
        let invisible = regex!(
            r#"(?x) (?:^|[\s;"']) (?: display\s*:\s*none | visibility\s*:\s*hidden
            | font-size\s*:\s*0[a-z]*\s*(?:[;!"']|$) )"#
        );
        let hides = |attribute: Captures| match &attribute[1] {
            "style" => attribute.get(2).is_some_and(|style| invisible.is_match(style.as_str())),
            name => name == "hidden",
        };
        let is_fallback = self.is_closed && is_among(WITH_FALLBACK, &self.name);
        self.has_content() && (is_fallback || attributes.captures_iter(&self.attributes).any(hides))
    }

    /// `depth` counts the open elements of its name.
    fn is_ended_by(&self, next: &Self, depth: &mut usize) -> bool {
        if next.name == self.name {
            *depth = *depth + usize::from(next.has_content()) - usize::from(next.is_end);
        }
        // One that is never closed, as a paragraph need not be, ends with its block.
        *depth == 0 || !self.is_closed && (next.name == self.name || is_among(BLOCKS, &next.name))
    }

    /// A form feed stands for a break.
    fn replacement(&self) -> &'static str {
        match self.name.as_str() {
            "b" | "strong" if self.is_closed => "**",
            "i" | "em" if self.is_closed => "*",
            "s" | "del" if self.is_closed => "~~",
            "li" if !self.is_end => "\x0C- ",
            "ul" | "ol" => "\x0C\x0C",
            "td" | "th" if self.is_end => " ",
            "br" => "\x0C",
            name if is_among(BLOCKS, name) => "\x0C",
            _ => "",
        }
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

/// Markdown has the same entities as HTML.
fn decoded(entity: &str) -> String {
    let text = |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
    Parser::new(entity).filter_map(text).collect::<String>().replace('\u{a0}', " ")
}
