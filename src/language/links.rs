//! The web addresses in a message.

use std::sync::LazyLock;

use regex::{Match, Regex};

/// Chinese runs on without a space, so its characters belong to an address only where they begin
/// a value or a part of the path after the first.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        ```(?s:.*?)``` | `[^`\n]*`
        | (?P<address>
            (?: (?i-u:https?://) | (?-u:\b)www\. )
            (?: (?: /[-_a-zA-Z0-9]+/ | = ) \p{Han}+ | [!-~&&[^<>"`|\\]] | [\p{L}\p{M}--\p{Han}--\p{Hiragana}--\p{Katakana}] )+
        )"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

/// In their order. One in code is an example, and no link.
pub fn links(text: &str) -> Vec<String> {
    let whole = |address: &str| match address.starts_with("www.") {
        true => format!("https://{address}"),
        false => address.to_owned(),
    };
    addresses(text).map(|it| whole(without_punctuation(it.as_str()))).collect()
}

pub fn without_links(text: &str) -> String {
    let (mut words, mut from) = (String::new(), 0);
    for address in addresses(text) {
        words.push_str(&text[from..address.start()]);
        from = address.end();
    }
    words + &text[from..]
}

fn addresses(text: &str) -> impl Iterator<Item = Match<'_>> {
    // The pattern takes memory, so it is not compiled before there is a use for it.
    let may_hold_one = text.contains("://") || text.contains("www.");
    let found = may_hold_one.then(|| ADDRESS.captures_iter(text));
    found.into_iter().flatten().filter_map(|it| it.name("address"))
}

/// A bracket that it has not opened ends it, as in Markdown's links.
fn without_punctuation(address: &str) -> &str {
    let mut open = 0_usize;
    let is_stray = |c: char| {
        open += usize::from(matches!(c, '(' | '['));
        matches!(c, ')' | ']') && open.checked_sub(1).map(|left| open = left).is_none()
    };
    let address = address.split(is_stray).next().unwrap_or(address);
    address.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*', '~'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_found_as_people_type_it() {
        for (text, expected) in [
            ("seen https://a.example/x?y=1&z=2?", "https://a.example/x?y=1&z=2"),
            ("(at https://a.example/Nile_(river)).", "https://a.example/Nile_(river)"),
            ("[this](https://a.example/x), ok", "https://a.example/x"),
            ("<https://a.example/x> or ||spoiler||", "https://a.example/x"),
            ("Https://a.example/Köln!", "Https://a.example/Köln"),
            ("**www.a.example/x**", "https://www.a.example/x"),
            ("看看https://a.example/x这个怎么样？", "https://a.example/x"),
            ("https://a.example/wiki/长城，好看吗", "https://a.example/wiki/长城"),
            ("http://[::1]:80/x", "http://[::1]:80/x"),
        ] {
            assert_eq!(links(text), [expected], "{text}");
        }
    }

    #[test]
    fn code_and_sighs_hold_none() {
        for text in ["run `curl https://a.example`", "```\nhttp://a.example\n```", "awww.thanks"] {
            assert_eq!(links(text), [""; 0], "{text}");
        }
    }
}
