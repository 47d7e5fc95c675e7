//! WhatsApp's "Export chat": one chat as text, in the phone's locale, with no ids and no zone.

mod header;
mod layout;
mod names;
mod notices;
mod order;
mod phrases;
#[cfg(test)]
mod tests;

use std::io::Read;

use chrono::Duration;

use super::{Fault, Item, Message, Take, json, repeats::Repeats};
use crate::{
    chat::{Time, Zone},
    memory::Speaker,
};
use header::{Header, Line};
pub use layout::Layout;
use notices::{MARK, Written};

const NEEDS_ZONE: &str = "WhatsApp gives times without a zone; name the zone that the phone was in when it made the export, as in --timezone Europe/Berlin";
/// Lines that may stand above the first message.
const MOST_TITLE_LINES: usize = 10;
/// With more in one message, two exports have been joined.
const MOST_PASTED: usize = 200;
/// A notice may be dated this much later than the message below it.
const NOTICE_AHEAD: Duration = Duration::hours(1);
/// WhatsApp sends 65,536 characters at most.
const MOST_MESSAGE_BYTES: usize = 1 << 20;

/// Whether a file that begins like this is a chat.
pub fn is_chat(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    let lines = start.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    lines.take(MOST_TITLE_LINES + 1).any(|line| !matches!(Line::of(line), Line::Text))
}

pub fn read(
    input: &mut dyn Read,
    layout: &Layout,
    zone: Option<Zone>,
    take: Take,
) -> Result<(), Fault> {
    let zone = zone.ok_or(Fault::Whole(NEEDS_ZONE.to_owned()))?;
    let repeats = Repeats::default();
    let mut chat =
        Chat { layout, zone, take, repeats, held: Vec::new(), before: None, pasted: None };
    lines(input, |number, line| chat.read(number, line))?;
    chat.finish().map_err(Fault::Whole)
}

/// Hands over each line with its number, whatever ends it.
fn lines(
    input: &mut dyn Read,
    mut each: impl FnMut(u64, &str) -> Result<(), String>,
) -> Result<(), Fault> {
    json::raw_lines(input, |number, line| {
        let line = str::from_utf8(line).map_err(|_| "it is not UTF-8; save the file as that")?;
        line.trim_end_matches(['\n', '\r']).split('\r').try_for_each(|line| each(number, line))
    })
}

/// A header and the lines below it.
struct Entry {
    line: u64,
    at: Time,
    /// `None` for a notice.
    author: Option<String>,
    /// The start of its first line, up to the text.
    head: String,
    text: String,
    pasted: usize,
}

struct Chat<'a> {
    layout: &'a Layout,
    zone: Zone,
    take: Take<'a>,
    repeats: Repeats,
    /// A message, and then any entries that are much older or have no author. The next message
    /// shows whether those were pasted or typed into it.
    held: Vec<Entry>,
    /// The time of the message above those.
    before: Option<Time>,
    /// The first line that looked like a header and was kept as text, and how many there were.
    pasted: Option<(u64, usize)>,
}

impl Chat<'_> {
    fn read(&mut self, number: u64, line: &str) -> Result<(), String> {
        let (entry, looks_like_one) = match Line::of(line) {
            Line::Header(header) => (self.entry(number, line, &header), true),
            Line::Unclear => (None, true),
            Line::Text => (None, false),
        };
        if let Some(entry) = entry {
            return self.begin(entry);
        }
        let Some(last) = self.held.last_mut() else { return Ok(()) };
        if last.text.len() < MOST_MESSAGE_BYTES {
            last.text.extend(["\n", line]);
        }
        if looks_like_one {
            last.pasted += 1;
            self.pasted.get_or_insert((number, 0)).1 += 1;
        }
        match last.pasted {
            ..=MOST_PASTED => Ok(()),
            _ => Err(format!(
                "since line {}, dates are written in another way; if two exports were joined, import each by itself",
                last.line
            )),
        }
    }

    fn entry(&self, number: u64, line: &str, header: &Header) -> Option<Entry> {
        let Layout { style, order, names } = self.layout;
        let day = order::date(*order, header.date).filter(|_| header.style == *style)?;
        let local = day.and_time(header.time?);
        let at = self.zone.instant(local);
        // When the clocks go back, an hour passes twice.
        let again = at + Duration::hours(1);
        let has_passed = self.held.last().is_some_and(|last| last.at - at > Duration::minutes(5));
        let at = if has_passed && self.zone.local(again) == local { again } else { at };
        let (author, text) = names.split(header.rest).map_or((None, ""), |it| (Some(it.0), it.1));
        let head = line.strip_suffix(text).unwrap_or_default().to_owned();
        Some(Entry { line: number, at, author, head, text: text.to_owned(), pasted: 0 })
    }

    fn begin(&mut self, entry: Entry) -> Result<(), String> {
        let is_speech = |it: &Entry| it.author.is_some() && !it.text.starts_with(MARK);
        let Some(first) = self.held.first().filter(|first| is_speech(first)) else {
            self.hand_over()?;
            self.held.push(entry);
            return Ok(());
        };
        // Where time goes on from the message above, it is the first whose date is amiss.
        let passes_it_by = self.before.is_some_and(|before| entry.at >= before);
        let is_full = self.held.len() > MOST_PASTED || self.bytes_held() > MOST_MESSAGE_BYTES;
        let has_author = entry.author.is_some();
        if has_author && !is_much_older(&entry, first) {
            self.join_pasted(entry.at);
            self.hand_over()?;
        } else if has_author && passes_it_by || is_full {
            self.hand_over()?;
        }
        self.held.push(entry);
        Ok(())
    }

    fn bytes_held(&self) -> usize {
        self.held.iter().map(|it| it.head.len() + it.text.len()).sum()
    }

    /// Time goes on at `next`, so what does not lie on the way there is part of the first message.
    fn join_pasted(&mut self, next: Time) {
        let is_amiss = |it: &Entry| is_much_older(it, &self.held[0]) || it.at - next > NOTICE_AHEAD;
        self.join(self.held.iter().rposition(is_amiss));
    }

    /// Makes the entries up to `last` a part of the first.
    fn join(&mut self, last: Option<usize>) {
        for Entry { line, head, text, .. } in
            last.map_or(Vec::new(), |it| self.held.drain(1..=it).collect())
        {
            self.held[0].text.extend(["\n", &head, &text]);
            self.pasted.get_or_insert((line, 0)).1 += 1;
        }
    }

    fn hand_over(&mut self) -> Result<(), String> {
        // A notice has no lines below it.
        let notices = self.held.iter().skip(1).take_while(|it| it.author.is_none());
        let typed = notices.zip(1..).filter(|(it, _)| !it.text.trim().is_empty());
        self.join(typed.last().map(|(_, place)| place));
        for Entry { at, author, head, text, .. } in self.held.drain(..) {
            let Some(author) = author else {
                (self.take)(Item::NoSpeech)?;
                continue;
            };
            self.before = Some(at);
            let Layout { style, names, .. } = self.layout;
            let looks_automatic = head.starts_with(MARK) || names.only_gave_notices(&author);
            let written =
                Written { frame: style.frame, author: &author, text: &text, looks_automatic };
            let text = written.words();
            if text.is_empty() && names.only_gave_notices(&author) {
                (self.take)(Item::NoSpeech)?;
                continue;
            }
            // The names are left out, because they are those in the address book of the day.
            let identity = self.repeats.identity(at, &text);
            (self.take)(Item::Message(Message::new(identity, Speaker::Person(author), at, text)))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(), String> {
        self.hand_over()?;
        let Some((line, count)) = self.pasted else { return Ok(()) };
        let more = if count > 1 { format!(", like {} more", count - 1) } else { String::new() };
        (self.take)(Item::Note(format!(
            "line {line} begins with a date that does not fit the chat, and is kept as part of the message above it{more}"
        )))
    }
}

fn is_much_older(entry: &Entry, other: &Entry) -> bool {
    other.at - entry.at > Duration::days(order::MOST_DAYS_LATE)
}
