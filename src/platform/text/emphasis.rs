//! Decides which stars, underscores and tildes are emphasis, and hides the others.
//!
//! CommonMark finds emphasis in `2*3*4` and `^_^ hi ^_^`, and none in `**你好！**吗`. In doubt a
//! marker stays as written, which loses nothing.

use std::ops::Range;

use regex::regex;

use super::{
    literal::{FILLER, hidden},
    masked,
};

/// How many unclosed markers a closing one looks back over.
const DEEPEST: usize = 8;
const LONGEST_WORD: usize = 30;

/// A run of one sign, between two characters. The text's ends count as spaces.
struct Marker {
    sign: char,
    span: Range<usize>,
    before: char,
    after: char,
    /// As in `5*-2`.
    is_before_sign: bool,
    /// How many of its signs close emphasis, and how many open it.
    closing: usize,
    opening: usize,
}

pub fn settled(text: &str) -> String {
    let (mut settled, mut end) = (String::new(), 0);
    for marker in paired(text) {
        settled.push_str(&text[end..marker.span.start]);
        settled.push_str(&marker.written());
        end = marker.span.end;
    }
    settled + &text[end..]
}

fn paired(text: &str) -> Vec<Marker> {
    let (mut markers, mut open) = (Vec::<Marker>::new(), Vec::<usize>::new());
    // Runs of markers, what ends their reach, and the escapes and code that they are not looked for in.
    let tokens = regex!(r"(?<marker>\*+|_+|~+)|(?<end>\n\s*\n|```)|\\.|`[^`\n]+`");
    for token in tokens.captures_iter(text) {
        if token.name("end").is_some() {
            open.clear();
        }
        let Some(run) = token.name("marker") else { continue };
        let mut marker = Marker::new(text, run.range());
        while marker.can_close()
            && let Some(depth) = (open.iter().rev().take(DEEPEST))
                .position(|&opener| markers[opener].pairs_with(&marker, text))
        {
            open.truncate(open.len() - depth);
            let opener = &mut markers[open[open.len() - 1]];
            let signs = opener.unused().min(marker.unused());
            opener.opening += signs;
            marker.closing += signs;
            open.pop_if(|_| opener.unused() == 0);
        }
        if marker.can_open(&text[run.end()..]) {
            open.push(markers.len());
        }
        markers.push(marker);
    }
    markers
}

impl Marker {
    fn new(text: &str, span: Range<usize>) -> Self {
        let first = |text: &str| text.chars().next().unwrap_or(' ');
        let (sign, after) = (first(&text[span.start..]), first(&text[span.end..]));
        let before = text[..span.start].chars().next_back().unwrap_or(' ');
        // What a sum may have after an operator, besides a bare number or name.
        let signed = regex!(r"^(?:[-+−√]{1,2}[\p{L}\p{N}(.]|[.\p{Sc}]\p{N})");
        let is_before_sign = signed.is_match(&text[span.end..]);
        Self { sign, span, before, after, is_before_sign, closing: 0, opening: 0 }
    }

    fn unused(&self) -> usize {
        self.span.len() - self.closing - self.opening
    }

    fn has_usable_length(&self) -> bool {
        match self.sign {
            '~' => self.span.len() == 2 && self.unused() == 2,
            _ => self.span.len() <= 4 && (1..=3).contains(&self.unused()),
        }
    }

    /// As in `a*b` and `(1+2)*(3+4)`, or inside a word.
    fn is_infix(&self) -> bool {
        let is_before_term = is_spaced_script(self.after) || "([".contains(self.after);
        (is_spaced_script(self.before) || ")]%".contains(self.before))
            && (is_before_term || self.is_before_sign)
    }

    /// As in `*.txt` and `src/*/mod.rs`.
    fn is_wildcard(&self) -> bool {
        self.before == '/' && "/.".contains(self.after)
    }

    fn can_open(&self, rest: &str) -> bool {
        if !self.has_usable_length() || self.after.is_whitespace() || self.is_wildcard() {
            return false;
        }
        // The start of words, and not the rest of a face.
        let words = regex!(
            r#"^[*_~\p{Ps}\p{Pi}\p{Sc}"'#@¿¡+—-]{0,5}(?:[\p{L}\p{N}\p{So}`--\p{Lm}]|\.\.|…)"#
        );
        match (self.sign, self.unused()) {
            _ if "、，。；".contains(self.after) && self.before.is_alphabetic() => false,
            ('_', _) => is_outside_word(self.before) && words.is_match(rest),
            ('*', 1) => {
                let is_times = self.before.is_alphanumeric() && self.after.is_numeric();
                !self.is_infix() && !is_times && words.is_match(rest)
            }
            _ => true,
        }
    }

    fn can_close(&self) -> bool {
        self.has_usable_length()
            && !self.before.is_whitespace()
            && !self.is_wildcard()
            && (self.sign != '_' || is_outside_word(self.after))
    }

    fn pairs_with(&self, closer: &Self, text: &str) -> bool {
        let (signs, others) = (self.unused(), closer.unused());
        if self.sign != closer.sign || signs != others && signs.max(others) < 3 {
            return false;
        }
        let inner = &text[self.span.end..closer.span.start];
        let is_one_word = inner.len() <= LONGEST_WORD && inner.chars().all(char::is_alphabetic);
        let is_enclosed = (self.before.is_alphanumeric() || ")）%".contains(self.before))
            && (closer.after.is_alphanumeric() || "(（".contains(closer.after));
        match (self.sign, signs.min(others)) {
            // `好的~~明天见~~` is a tone of voice, and `3~~5` a range.
            ('~', _) if self.before.is_alphanumeric() => {
                let price = regex!(r"^\p{Sc}?[0-9][0-9.,]*[元块円%]?$");
                self.before.is_alphabetic() && price.is_match(inner)
            }
            ('*', _) if masked::are_names(self.before, inner) => false,
            // `单价*数量*折扣`
            ('*', 1) if is_enclosed => false,
            // `*mut/*const`
            ('*', 1) if "/(=".contains(closer.before) && closer.after.is_alphanumeric() => false,
            // `*so very*-ish`
            ('*', 1) if closer.before.is_alphabetic() && closer.after == '-' => true,
            ('*', 1) => !closer.is_infix() || is_one_word,
            // `un**believ**able`, but not `2**n**2` or `a**b**c`
            _ if self.is_infix() => {
                let is_power = !self.before.is_alphabetic()
                    || closer.after.is_numeric()
                    || is_enclosed && inner.chars().nth(1).is_none();
                is_one_word && !is_power
            }
            _ => true,
        }
    }

    fn written(&self) -> String {
        let signs = |count| self.sign.to_string().repeat(count);
        // Alone it is no emphasis to the parser either, and may be a bullet, a rule or a fence.
        let is_alone = self.before.is_whitespace() && self.after.is_whitespace();
        if is_alone || self.sign == '~' && self.span.len() > 2 {
            return signs(self.span.len());
        }
        // With a letter on its inner side a marker counts, whatever punctuation is around it.
        let filler = |count, inner| {
            (count > 0 && self.sign != '_' && inner != '_').then_some(FILLER).into_iter()
        };
        let middle = signs(self.closing) + &hidden(&signs(self.unused())) + &signs(self.opening);
        let (before, after) = (filler(self.closing, self.before), filler(self.opening, self.after));
        before.chain(middle.chars()).chain(after).collect()
    }
}

/// Scripts without letter case, such as Chinese, put no space between words.
fn is_spaced_script(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || c.is_numeric()
}

fn is_outside_word(c: char) -> bool {
    c.is_whitespace() || "*~\"'“”‘’()[]（）「」.,:;!?…—。，：；！？、".contains(c)
}
