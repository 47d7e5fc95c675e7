//! What WhatsApp writes under a person's name: for a file, a call, an edit or a deletion.

use regex::regex;

use super::{
    header::Frame,
    phrases::{Folded, PHRASES, is_mark},
};

/// An iPhone puts it before its own words.
pub const MARK: char = '\u{200e}';
/// A notice that is looked up has no more bytes.
const LONGEST: usize = 200;

/// A message as it stands in the file.
pub struct Written<'a> {
    pub frame: Frame,
    pub author: &'a str,
    pub text: &'a str,
    /// The line opens with a mark too, or the author never wrote without one.
    pub looks_automatic: bool,
}

impl Written<'_> {
    /// The author's own words, which may be none.
    pub fn words(&self) -> String {
        let text = without_bracketed(self.text.trim_end());
        let (first, others) = text.split_once('\n').unwrap_or((text, ""));
        let words = if is_poll(first) {
            // Its question. The votes change from one export to the next.
            others.lines().next().unwrap_or_default()
        } else if is_attachment(first) {
            others
        } else if self.is_notice(text) {
            ""
        } else {
            caption(text)
        };
        words.replace(is_mark, "").trim().to_owned()
    }

    fn is_notice(&self, text: &str) -> bool {
        let (notices, bare) = (&PHRASES.notices, text.trim_start_matches(is_mark));
        let opens_with = |list: &[String]| list.iter().any(|it| bare.starts_with(it));
        let names_its_author = || {
            let mut places = bare.match_indices(self.author);
            places.any(|(place, name)| !bare[place + name.len()..].starts_with(char::is_lowercase))
        };
        let is_marked = self.frame != Frame::Dash && text.starts_with(MARK);
        // Pasted text may open with the mark too, so it takes a second sign.
        is_marked
            && (self.looks_automatic
                || bare.contains(MARK)
                || names_its_author()
                || opens_with(&notices.marked))
            // Android writes this for what it cannot show.
            || self.frame == Frame::Dash && text == "null"
            || looked_up(text).is_some_and(|it| notices.whole.has(&it) || is_omitted(&it))
            || opens_with(&notices.encryption)
            || is_location(bare)
    }
}

/// Whether it is a notice whose colon could be taken for the end of a name.
pub fn has_own_colon(first_line: &str) -> bool {
    is_poll(first_line) || is_location(first_line)
}

fn is_poll(first_line: &str) -> bool {
    looked_up(first_line).is_some_and(|it| PHRASES.notices.polls.has(&it))
}

fn is_location(text: &str) -> bool {
    regex!(r"^[\w ]{1,20}\s?: https://maps\.google\.com/\?q=[0-9.,-]+$").is_match(text)
}

fn looked_up(text: &str) -> Option<Folded> {
    (text.len() <= LONGEST).then(|| Folded::of(text))
}

fn is_omitted(text: &Folded) -> bool {
    PHRASES.notices.media.has_with(&PHRASES.notices.omitted, text) || is_omitted_document(text)
}

fn is_omitted_document(text: &Folded) -> bool {
    PHRASES.notices.documents.has_with(&PHRASES.notices.omitted, text)
}

/// Without a closing `<This message was edited>` or `<attached: 1.jpg>`.
fn without_bracketed(mut text: &str) -> &str {
    // A caption may have both.
    for _ in 0..2 {
        let closed = text.trim_end_matches(is_mark).strip_suffix('>');
        let Some((before, within)) = closed.and_then(|it| it.rsplit_once('<')) else { break };
        let names_a_file = regex!(r"^[^:\n]{1,30}[:：]\s?[0-9]{8}-[^\n]+$|^\s?attached: [^\n]+$");
        let is_known = looked_up(within).is_some_and(|it| PHRASES.notices.bracketed.has(&it));
        if !(is_known || before.ends_with(MARK) || names_a_file.is_match(within)) {
            break;
        }
        text = before.trim_end_matches(|it: char| is_mark(it) || it.is_whitespace());
        // A document's name stands where a caption would.
        if within.strip_suffix(text.trim_start_matches(is_mark)).is_some_and(|it| it.ends_with('-'))
        {
            return "";
        }
    }
    text
}

/// On Android it has a line to itself, above the caption.
fn is_attachment(line: &str) -> bool {
    let (notices, line) = (&PHRASES.notices, line.trim_matches(is_mark).trim());
    let is_in = |list: &super::phrases::List, it| looked_up(it).is_some_and(|it| list.has(&it));
    if let Some(within) = line.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
        return is_in(&notices.bracketed, within);
    }
    let file = line.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
    file.is_some_and(|(file, remark)| {
        regex!(r"^[A-Z]{3}-[0-9]{8}-WA[0-9]{4}\.\w*$").is_match(file)
            || file.contains('.') && is_in(&notices.attached, remark)
    })
}

/// An iPhone puts `image omitted` after the caption, and a document's name and pages before that.
fn caption(text: &str) -> &str {
    let notice =
        text.rsplit_once(MARK).filter(|it| looked_up(it.1).is_some_and(|it| is_omitted(&it)));
    let text = notice.map_or(text, |(caption, _)| caption);
    let is_a_document = regex!(r"^[^\n]+\.\w{2,4}(?: • \u{200e}[0-9][^\n]{0,30})?\s*$");
    let has_pages = || text.contains(" • \u{200e}");
    let is_a_name = || notice.is_some_and(|it| is_omitted_document(&Folded::of(it.1)));
    if (has_pages() || is_a_name()) && is_a_document.is_match(text) { "" } else { text }
}
