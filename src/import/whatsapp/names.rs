//! Where an author's name ends, which a colon does not always tell.

use std::collections::{BTreeSet, HashMap};

use super::{notices, phrases::is_mark};
use crate::import::{AuthorName, name};

const LONGEST: usize = 100;
/// A group holds 1,024 people at a time.
const MOST_NAMES: usize = 20_000;
/// Of the contacts whose names begin alike, as in "Work: Ana" and "Work: Bo".
const MOST_ENDINGS: usize = 8;
const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// What stands before the first colon of each message.
#[derive(Default)]
pub struct Names {
    seen: HashMap<String, Seen>,
    /// Those that the user gave, which may hold colons.
    told: Vec<AuthorName>,
}

#[derive(Default)]
struct Seen {
    messages: usize,
    /// What stood before a second colon.
    endings: BTreeSet<String>,
    is_whole: bool,
    wrote_unmarked: bool,
}

impl Names {
    pub fn new(told: &[AuthorName]) -> Self {
        Self { seen: HashMap::new(), told: told.to_vec() }
    }

    /// Returns whether a person seems to have written it.
    pub fn add(&mut self, rest: &str) -> Result<bool, String> {
        let Some((start, text)) = before_colon(rest) else { return Ok(false) };
        if self.seen.len() == MOST_NAMES {
            return Err(format!("the chat has more than {MOST_NAMES} authors"));
        }
        let seen = self.seen.entry(shown(start)).or_default();
        let is_unmarked = !text.starts_with(notices::MARK);
        seen.messages += 1;
        seen.wrote_unmarked |= is_unmarked;
        match before_colon(text) {
            Some((ending, _))
                if is_unmarked
                    && !notices::has_own_colon(text)
                    && seen.endings.len() < MOST_ENDINGS =>
            {
                seen.endings.insert(ending.to_owned());
            }
            _ => seen.is_whole = true,
        }
        Ok(is_unmarked)
    }

    /// The author and the text. `None` for a notice.
    pub fn split<'a>(&self, rest: &'a str) -> Option<(String, &'a str)> {
        let (start, text) = before_colon(rest)?;
        let start = shown(start);
        let Some((ending, shorter)) = before_colon(text) else { return Some((start, text)) };
        let longer = shown(&format!("{start}: {ending}"));
        let is_told = |name: &str| self.told.iter().any(|told| told.is(name));
        // Nobody opens every message in the same way.
        let always_goes_on =
            |seen: &Seen| !seen.is_whole && seen.messages >= 2 * seen.endings.len();
        let goes_on = is_told(&longer)
            || self.seen.get(&start).is_some_and(always_goes_on) && !is_told(&start);
        Some(if goes_on { (longer, shorter) } else { (start, text) })
    }

    /// An iPhone puts a group's notices under the group's name.
    pub fn only_gave_notices(&self, name: &str) -> bool {
        self.seen.get(name).is_some_and(|seen| !seen.wrote_unmarked)
    }
}

fn before_colon(text: &str) -> Option<(&str, &str)> {
    let (name, text) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    let is_a_name = (1..=LONGEST).contains(&name.chars().count())
        && !(leaves_a_quote_open(name) && text.contains(QUOTES));
    is_a_name.then_some((name, text))
}

/// As `Ana named the group "Trip` does. Within a word, as in Hebrew's `ד"ר`, the mark opens none.
fn leaves_a_quote_open(start: &str) -> bool {
    start.match_indices(QUOTES).fold(false, |is_open, (place, mark)| {
        let is_in_a_word =
            ["\"", "”"].contains(&mark) && start[..place].ends_with(char::is_alphanumeric);
        !is_open && !is_in_a_word
    })
}

/// An iPhone puts `~` before a name that is not in the address book, and spells a number with
/// spaces and hyphens that do not break.
fn shown(written: &str) -> String {
    let written = written.replace(is_mark, "").replace('‑', "-");
    let words = Vec::from_iter(written.split_whitespace().skip_while(|&word| word == "~"));
    name(Some(words.join(" ")))
}
