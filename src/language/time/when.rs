//! The grammar of a time as it was said: pieces in any order, each filling an empty slot.

use chrono::{Weekday, WeekdaySet};

use super::{
    amounts::{self, Clock, Span},
    cursor::{Cursor, take},
    point::{Point, fill},
};
use crate::chat::Zone;
use crate::language::words::time::{Cue, Kind, Term};

#[derive(Clone, Copy, Default)]
pub struct When {
    pub at: Point,
    pub until: Point,
    /// "In 2h."
    pub after: Option<Span>,
    /// "For a week."
    pub lasting: Option<Span>,
    pub every: Option<WeekdaySet>,
    /// "3pm UTC."
    pub zone: Option<Zone>,
    /// Its end is a limit, as in "before 3": nothing need last until then.
    pub is_deadline: bool,
    /// "In a bit."
    pub vague: bool,
    /// "Yesterday."
    pub bygone: bool,
    /// It is a time, but not one that can be trusted: "on 3/4", "at 25:00".
    pub unclear: bool,
}

/// What came just before a piece, which decides how readily a word is taken for a time.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// A time is expected here, as just after "remind me".
    pub expected: bool,
    /// The piece before it belongs to the same time.
    pub joined: bool,
    pub preposition: Option<Cue>,
    ending: bool,
}

impl When {
    /// Whether it names a moment or a day, as opposed to an end or a length.
    pub fn has_start(&self) -> bool {
        !self.at.is_empty() || self.after.is_some()
    }

    pub fn has_end(&self) -> bool {
        !self.until.is_empty() || self.lasting.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_start() && !self.has_end() && !self.vague && self.is_single()
    }

    /// Whether it can be one occasion to come.
    pub fn is_single(&self) -> bool {
        self.every.is_none() && !self.bygone && !self.unclear
    }

    /// Adds the time at the cursor, if there is one.
    pub fn eat(&mut self, words: &mut Cursor) -> bool {
        self.eat_pieces(words, Setting::default())
    }

    /// The same, where even "at 8 stretch" or "2h" holds a time.
    pub fn eat_expected(&mut self, words: &mut Cursor) -> bool {
        self.eat_pieces(words, Setting { expected: true, ..Setting::default() })
    }

    fn eat_pieces(&mut self, words: &mut Cursor, mut setting: Setting) -> bool {
        // The rules try this at nearly every token, and most can begin no time.
        if words.first().is_none_or(|it| it.terms.is_empty() && it.kind != Kind::Digits) {
            return false;
        }
        while let Some(next) = words.attempt(|words| self.with_piece(words, setting)) {
            (*self, setting) = next;
            setting.joined = true;
        }
        setting.joined
    }

    fn with_piece(mut self, words: &mut Cursor, mut setting: Setting) -> Option<(Self, Setting)> {
        setting.preposition = None;
        // Some phrases begin with what is otherwise a preposition: "in a bit".
        if let Some(when) = words.attempt(|words| self.with_unusable(words)) {
            return Some((when, setting));
        }
        setting.preposition = words.one_of(&[Cue::At, Cue::On, Cue::In, Cue::For, Cue::Until]);
        if setting.preposition.is_none() && words.starts_with(&[Cue::Before]) {
            // Chinese puts it after the time.
            let is_suffix = words.starts_with_kind(Kind::Han);
            words.eat(Cue::Before);
            self.is_deadline = true;
            if is_suffix {
                self.until = std::mem::take(&mut self.at);
                return (setting.joined && !setting.ending && !self.until.is_empty())
                    .then_some((self, setting));
            }
            setting.preposition = Some(Cue::Until);
        }
        let may_range = setting.joined && setting.preposition.is_none() && !self.at.is_empty();
        if may_range && words.eat(Cue::Through) {
            setting.preposition = Some(Cue::Until);
        }
        setting.ending |= setting.preposition == Some(Cue::Until);
        let when = words
            .attempt(|words| self.with_unusable(words))
            .or_else(|| words.attempt(|words| self.with_repeat(words)))
            .or_else(|| words.attempt(|words| self.with_span(words, setting)))
            .or_else(|| words.attempt(|words| self.with_point(words, setting)))
            .or_else(|| words.attempt(|words| self.with_zone(words, setting)))?;
        Some((when, setting))
    }

    fn with_unusable(mut self, words: &mut Cursor) -> Option<Self> {
        match words.one_of(&[Cue::Vague, Cue::Bygone, Cue::Unclear])? {
            Cue::Vague => self.vague = true,
            Cue::Bygone => self.bygone = true,
            _ => self.unclear = true,
        }
        Some(self)
    }

    fn with_repeat(mut self, words: &mut Cursor) -> Option<Self> {
        let start = *words;
        let days = if words.eat(Cue::Daily) {
            self.at.part = take!({ start }, Part).or(self.at.part);
            WeekdaySet::ALL
        } else if words.starts_with(&[Cue::Recurring]) {
            weekdays(words)?
        } else {
            words.expect(Cue::Every)?;
            weekdays(words).or_else(|| {
                self.unclear = true;
                amounts::span(words).map(drop).or_else(|| take!(words, Unit).map(drop))?;
                Some(WeekdaySet::EMPTY)
            })?
        };
        fill(&mut self.every, days)?;
        Some(self)
    }

    fn with_span(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        words.eat(Cue::This);
        let is_article = words.starts_with(&[Cue::One]);
        let span = words.attempt(amounts::span).or_else(|| {
            let (minutes, _) = amounts::digits(words)?;
            let alone = words.starts_with(&[Cue::ErrandTo]) || words.is_only(&[Cue::Filler]);
            (setting.preposition == Some(Cue::In) && minutes <= 90 && alone)
                .then(|| Span::minutes(minutes))
        })?;
        match (words.one_of(&[Cue::Later, Cue::Ago, Cue::Relative]), setting.preposition) {
            (Some(Cue::Ago), _) => self.bygone = true,
            (Some(Cue::Relative), _) => self.unclear = true,
            (Some(_), _) | (_, Some(Cue::In)) => fill(&mut self.after, span)?,
            (_, Some(Cue::For)) => fill(&mut self.lasting, span)?,
            (_, None) if setting.expected || !is_article => fill(&mut self.lasting, span)?,
            _ => return None,
        }
        Some(self)
    }

    fn with_point(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        let point = if setting.ending { &mut self.until } else { &mut self.at };
        *point = point.with_piece(words, setting)?;
        self.unclear |= point.unclear || point.clock.is_some_and(|clock| !Clock::is_valid(clock));
        Some(self)
    }

    fn with_zone(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        let zone = take!(words, Zone)?;
        let has_clock = self.at.clock.or(self.until.clock).is_some();
        // "UTC+8" is not UTC.
        self.unclear |= words.mark(&["+", "-"]).is_some();
        self.zone = Some(Zone::Named(zone));
        (setting.joined && has_clock || words.starts_with_kind(Kind::Han) || setting.expected)
            .then_some(self)
    }
}

/// "weekday", "mon and thu", "mon-fri", "周一三五".
fn weekdays(words: &mut Cursor) -> Option<WeekdaySet> {
    let weekend = WeekdaySet::from_array([Weekday::Sat, Weekday::Sun]);
    match words.one_of(&[Cue::Workdays, Cue::Weekend]) {
        Some(Cue::Workdays) => return Some(WeekdaySet::ALL.difference(weekend)),
        Some(_) => return Some(weekend),
        None => {}
    }
    let mut last = take!(words, Weekday).or_else(|| {
        words.attempt(|words| {
            words.expect(Cue::Week)?;
            words.eat(Cue::On);
            take!(words, Weekday)
        })
    })?;
    let mut days = WeekdaySet::single(last);
    while let Some((is_range, day)) = words.attempt(|words| {
        let is_range = words.one_of(&[Cue::And, Cue::Through]) == Some(Cue::Through);
        let day = take!(words, Weekday).or_else(|| numbered_weekday(words))?;
        (!days.contains(day)).then_some((is_range, day))
    }) {
        while last != day {
            last = if is_range { last.succ() } else { day };
            days.insert(last);
        }
    }
    Some(days)
}

fn numbered_weekday(words: &mut Cursor) -> Option<Weekday> {
    let is_clock = amounts::clock(&mut { *words }).is_some_and(|clock| !clock.bare);
    if is_clock || !words.starts_with_kind(Kind::Han) {
        return None;
    }
    words.take(|term| match term {
        Term::Number(day @ 1..=6) => Weekday::try_from(day as u8 - 1).ok(),
        _ => None,
    })
}
