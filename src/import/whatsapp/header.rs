//! The date and time that open a message, as each locale spells them.

use chrono::NaiveTime;
use regex::{Captures, regex};

use super::phrases::{Folded, PHRASES, is_mark};

/// No header has more characters.
const LONGEST: usize = 72;
/// The zero of each script whose digits a phone may use.
const ZEROS: [char; 18] =
    ['٠', '۰', '०', '০', '੦', '૦', '୦', '௦', '౦', '೦', '൦', '๐', '໐', '༠', '၀', '០', '０', '0'];

pub struct Header<'a> {
    pub style: Style,
    /// In the order written.
    pub date: [u16; 3],
    /// `None` if no clock shows it.
    pub time: Option<NaiveTime>,
    /// It is written as in a locale that puts a short year first.
    pub may_open_with_year: bool,
    /// The author and the first line of text, or a notice.
    pub rest: &'a str,
}

/// What stays the same throughout one export, and so tells a header from a pasted line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub frame: Frame,
    separator: Option<char>,
    pub year: Year,
    time_first: bool,
    has_seconds: bool,
    pub twelve_hours: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    /// `[14/03/2025, 19:04:00] `, from an iPhone.
    Brackets,
    /// `14.03.25, 19:04 - `, from Android.
    Dash,
    /// `14.03.25 19:04:00: `, from an iPhone before 2018.
    Colon,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Year {
    First,
    Last,
    /// It has two digits, and so could be at either end.
    Short,
}

pub enum Line<'a> {
    Header(Header<'a>),
    /// It has a header's shape, but words beside the time that are not known.
    Unclear,
    Text,
}

impl<'a> Line<'a> {
    pub fn of(line: &'a str) -> Self {
        let shown = || line.char_indices().filter(|&(_, it)| !is_mark(it));
        if !shown().next().is_some_and(|(_, it)| it == '[' || it.is_numeric()) {
            return Self::Text;
        }
        let start = String::from_iter(shown().take(LONGEST).map(|(_, it)| plain(it)));
        let date_first = regex!(
            r"(?x) ^ (?<open>\[)?
            (?<a>[0-9]{1,4}) (?<separator>[./年년-]) \x20? (?<b>[0-9]{1,2}) [./月월-] \x20? (?<c>[0-9]{1,4})
            (?<before> [^0-9\[\]]{1,24}? )
            (?<hour>[0-9]{1,2}) (?:[:.h]|\x20h\x20) (?<minute>[0-9]{2}) (?: (?:[:.]|\x20min\x20) (?<second>[0-9]{2}) )?
            (?<after> [^0-9\[\]:]{0,24}? )
            (?<close> \]:?\x20? | \x20-(?:\x20|$) | :\x20 )"
        );
        let time_first = regex!(
            r"(?x) ^ (?<open>\[)? (?<before>)
            (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (?: : (?<second>[0-9]{2}) )?
            (?<after> [^0-9\[\]:]{1,24}? )
            (?<a>[0-9]{1,4}) (?<separator>[./-]) (?<b>[0-9]{1,2}) [./-] (?<c>[0-9]{1,4})
            (?<close> \]\x20? | \x20-(?:\x20|$) )"
        );
        let (found, time_first) = match date_first.captures(&start) {
            None => (time_first.captures(&start), true),
            found => (found, false),
        };
        let Some(found) = found else { return Self::Text };
        let frame = match (found.name("open"), found["close"].chars().next()) {
            (Some(_), Some(']')) => Frame::Brackets,
            (None, Some(' ')) => Frame::Dash,
            (None, Some(':')) if found.name("second").is_some() => Frame::Colon,
            _ => return Self::Text,
        };
        let last = shown().nth(found[0].chars().count() - 1);
        let rest = last.map_or("", |(place, it)| &line[place + it.len_utf8()..]);
        Header::of(&found, frame, time_first, rest).map_or(Self::Unclear, Self::Header)
    }
}

impl<'a> Header<'a> {
    fn of(found: &Captures, frame: Frame, time_first: bool, rest: &'a str) -> Option<Self> {
        let number = |name| found.name(name).and_then(|it| it.as_str().parse::<u16>().ok());
        let (before, after) = (period(&found["before"])?, period(&found["after"])?);
        let hour = match (before.or(after), number("hour")?) {
            (Some(Period(start)), hour @ ..=12) => (start + (hour + 24 - start) % 12) % 24,
            (_, hour) => hour,
        };
        let (minute, second) = (number("minute")?, number("second"));
        let time = NaiveTime::from_hms_opt(hour.into(), minute.into(), second.unwrap_or(0).into());
        let year = match (found["a"].len(), found["c"].len()) {
            (3.., _) => Year::First,
            (_, 3..) => Year::Last,
            _ => Year::Short,
        };
        let separator = found["separator"].chars().next();
        let style = Style {
            frame,
            separator,
            year,
            time_first,
            has_seconds: second.is_some(),
            twelve_hours: before.or(after).is_some(),
        };
        let is_bare = found["b"].len() == 1 && !found["before"].contains(',');
        let may_open_with_year = separator == Some('-') || before.is_some() || is_bare;
        let date = [number("a")?, number("b")?, number("c")?];
        Some(Self { style, date, time, may_open_with_year, rest })
    }
}

/// The first of the twelve hours that a word such as "PM" stands for.
#[derive(Clone, Copy)]
struct Period(u16);

/// `None` for words that are not known, since they may mean the afternoon.
fn period(words: &str) -> Option<Option<Period>> {
    let clock = &PHRASES.clock;
    let mut words = words.trim_matches([' ', ',', '.', '(', ')']);
    while !words.is_empty() {
        let (folded, lists) =
            (Folded::of(words), [&clock.am, &clock.midday, &clock.pm, &clock.night]);
        if let Some((_, start)) = lists.iter().zip([0, 10, 12, 18]).find(|it| it.0.has(&folded)) {
            return Some(Some(Period(start)));
        }
        let (first, others) = words.split_once([' ', ',']).unwrap_or((words, ""));
        clock.fillers.has(&Folded::of(first)).then_some(())?;
        words = others.trim_start_matches([' ', ',']);
    }
    Some(None)
}

/// The ASCII character that stands for it in a header.
fn plain(character: char) -> char {
    match character {
        _ if character.is_ascii() => character,
        _ if character.is_whitespace() => ' ',
        '،' | '，' => ',',
        '–' | '—' | '‑' => '-',
        _ => (ZEROS.iter())
            .find_map(|&zero| char::from_digit(u32::from(character).checked_sub(zero.into())?, 10))
            .unwrap_or(character),
    }
}
