//! Decodes a page in the order that browsers follow: its BOM, the header, its own word, a guess.

use std::{borrow::Cow, str, sync::LazyLock};

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

use crate::tools::Unread;

/// How much is searched for a declaration, or given to the guess.
const SAMPLE_BYTES: usize = 32 << 10;

static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?i-u)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

pub fn decode<'a>(
    bytes: &'a [u8],
    content_type: &str,
    is_html: bool,
) -> Result<Cow<'a, str>, Unread> {
    let encoding = in_header(content_type).or_else(|| in_markup(bytes).filter(|_| is_html));
    let (text, ..) = encoding.unwrap_or_else(|| guess(bytes)).decode(bytes);
    // Any bytes decode to something, but text has few control characters.
    let is_odd = |it: &u8| *it < 0x09 || (0x0e..0x1b).contains(it);
    let odd = text.bytes().take(SAMPLE_BYTES).filter(is_odd).count();
    if odd * 50 > text.len().min(SAMPLE_BYTES) { Err(Unread::NotText) } else { Ok(text) }
}

fn in_header(content_type: &str) -> Option<&'static Encoding> {
    let label = content_type.split_once("charset=")?.1.split([';', ',']).next()?;
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'', ' ']).as_bytes())
}

fn in_markup(bytes: &[u8]) -> Option<&'static Encoding> {
    let found = DECLARATION.captures(sample(bytes))?;
    // What could be read as ASCII is not UTF-16, whatever it says.
    Encoding::for_label_no_replacement(&found[1]).map(Encoding::output_encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // A page that was cut may end inside a character.
    if str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none()) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new();
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    detector.feed(sample(&bytes[start..]), false);
    detector.guess(None, true)
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES)]
}
