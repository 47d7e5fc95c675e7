//! The marks in an answer that ChatGPT's page turns into citations, links and cards.

use regex::{Captures, regex};

/// Characters of Unicode's private area frame them: a kind, then its arguments.
pub fn without_marks(answer: &str) -> String {
    let mark = regex!(
        r"(?x) (?<space>\x20?) (?:
            \u{e200} (?<kind> [^\u{e200}-\u{e202}]* ) \u{e202}? (?<first> [^\u{e200}-\u{e202}]* ) [^\u{e200}\u{e201}]* (?: \u{e201} | $ )
            | 【 [^【】†\n]{0,40} † [^【】\n]{0,200} 】
        )"
    );
    let shown = |mark: &Captures| {
        let part = |name| mark.name(name).map_or("", |it| it.as_str());
        let words = match part("kind") {
            "entity" | "product_entity" => name_in(part("first")),
            "url" | "link_title" | "video" => Some(part("first").to_owned()),
            _ => None,
        };
        words.map(|words| format!("{}{words}", part("space"))).unwrap_or_default()
    };
    mark.replace_all(answer, shown).replace(|it| ('\u{e200}'..='\u{e206}').contains(&it), "")
}

/// As in `["city", "Oslo", 0]`.
fn name_in(arguments: &str) -> Option<String> {
    let arguments: serde_json::Value = serde_json::from_str(arguments).ok()?;
    Some(arguments.get(1)?.as_str()?.to_owned())
}
