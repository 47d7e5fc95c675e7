//! The grammar of one point in time: a day, a part of it and a clock time.

use chrono::{Month, Weekday};

use super::{
    amounts::{self, Clock, digits},
    cursor::{Cursor, take},
    when::Setting,
};
use crate::language::words::time::{Cue, Kind, Part, Term};

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub day: Option<Day>,
    pub part: Option<Part>,
    pub clock: Option<Clock>,
    /// "3/4" is March to some and April to others.
    pub unclear: bool,
}

/// Weeks run from Monday, and are counted from the present one.
#[derive(Clone, Copy, PartialEq)]
pub enum Day {
    Ahead(i64),
    Coming(Weekday),
    OfWeek(i8, Weekday),
    Week(i8),
    Weekend(i8),
    MonthsAhead(u8, Option<u32>),
    OfMonth(u32),
    Date { year: Option<u32>, month: u32, day: Option<u32> },
}

pub fn fill<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

impl Point {
    pub fn is_empty(&self) -> bool {
        self.day.is_none() && !self.has_hour()
    }

    /// Whether it says when in the day.
    pub fn has_hour(&self) -> bool {
        self.part.is_some() || self.clock.is_some()
    }

    pub fn with_piece(self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        words
            .attempt(|words| self.with_numeric_date(words))
            .or_else(|| words.attempt(|words| self.with_day(date(words, setting)?)))
            .or_else(|| words.attempt(|words| self.with_named_day(words, setting)))
            .or_else(|| words.attempt(|words| self.with_clock(words, setting)))
            .or_else(|| words.attempt(|words| self.with_part(words, setting)))
    }

    fn with_day(mut self, day: Day) -> Option<Self> {
        self.day = Some(match (self.day, day) {
            (None, _) | (Some(Day::Coming(_)), Day::Date { .. } | Day::OfMonth(_)) => day,
            (Some(date @ (Day::Date { .. } | Day::OfMonth(_))), Day::Coming(_)) => date,
            (Some(Day::Coming(day)), Day::Week(week))
            | (Some(Day::Week(week)), Day::Coming(day)) => Day::OfWeek(week, day),
            (Some(Day::Week(week)), Day::Weekend(0)) => Day::Weekend(week),
            (Some(Day::MonthsAhead(months, None)), Day::OfMonth(day))
            | (Some(Day::OfMonth(day)), Day::MonthsAhead(months, None)) => {
                Day::MonthsAhead(months, Some(day))
            }
            _ => return None,
        });
        Some(self)
    }

    /// "2027-03-05", "25/12", "12/25/2027".
    fn with_numeric_date(mut self, words: &mut Cursor) -> Option<Self> {
        let next = |words: &mut Cursor, marks: &[&str]| {
            words.attempt(|words| words.mark(marks).and_then(|()| digits(words))).map(|it| it.0)
        };
        let (first, width) = digits(words)?;
        if width == 4 {
            let (month, day) = (next(words, &["-", "/", "."])?, next(words, &["-", "/", "."])?);
            return self.with_day(Day::Date { year: Some(first), month, day: Some(day) });
        }
        let second = next(words, &["/"])?;
        let year = next(words, &["/"]).map(|year| if year < 100 { year + 2000 } else { year });
        let (month, day) = (first.min(second), first.max(second));
        self.unclear = day <= 12 && month != day;
        self.with_day(Day::Date { year, month, day: Some(day) })
    }

    fn with_named_day(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        let start = *words;
        if let Some(days) = take!(words, DaysAhead) {
            // "Tonight" and "明早" name a part of the day too.
            self.part = take!({ start }, Part).or(self.part);
            return self.with_day(Day::Ahead(days.into()));
        }
        let day = words.attempt(|words| day_of_week(words, setting));
        let day = day.or_else(|| take!(words, WeeksAhead).map(Day::Week));
        self.with_day(day.or_else(|| Some(Day::MonthsAhead(take!(words, MonthsAhead)?, None)))?)
    }

    fn with_clock(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        let start = *words;
        let clock = amounts::clock(words)?;
        let is_led = matches!(setting.preposition, Some(Cue::At | Cue::Until));
        let is_time = if clock.bare {
            let is_asked_for = setting.expected && setting.preposition == Some(Cue::At);
            let may_be_hour = setting.preposition.is_none() && setting.joined || setting.expected;
            let plausible =
                is_led || may_be_hour && clock.is_valid() && digits(&mut { start }).is_some();
            is_asked_for || plausible && counts_nothing(*words) || opens_range(*words)
        } else {
            is_led || setting.joined || !start.before(*words).is_only(&[Cue::Ambiguous])
        };
        fill(&mut self.clock, clock).filter(|()| is_time).map(|()| self)
    }

    fn with_part(mut self, words: &mut Cursor, setting: Setting) -> Option<Self> {
        let is_led = setting.joined || setting.preposition.is_some();
        let start = *words;
        words.eat(Cue::The);
        fill(&mut self.part, take!(words, Part)?)?;
        (is_led || !start.skipping(&[Cue::The]).starts_with(&[Cue::Ambiguous])).then_some(self)
    }
}

/// "fri", "next friday", "this weekend", "下下周一".
fn day_of_week(words: &mut Cursor, setting: Setting) -> Option<Day> {
    let week = match words.one_of(&[Cue::This, Cue::Next]) {
        Some(Cue::This) => Some(0),
        Some(_) => Some(if words.eat(Cue::Next) { 2 } else { 1 }),
        None => None,
    };
    if words.eat(Cue::Weekend) {
        return Some(Day::Weekend(week.unwrap_or(0)));
    }
    let is_ambiguous = words.starts_with(&[Cue::Ambiguous]);
    let day = take!(words, Weekday)?;
    let is_led = matches!(setting.preposition, Some(Cue::On | Cue::Until)) || setting.expected;
    let clock_follows = || amounts::clock(&mut words.skipping(&[Cue::At])).is_some();
    match week {
        Some(week) => Some(Day::OfWeek(week, day)),
        None => (!is_ambiguous || is_led || setting.joined || clock_follows())
            .then_some(Day::Coming(day)),
    }
}

/// "march 3rd", "the 3rd of march 2028", "the 12th", "in june", "2028年3月5号".
fn date(words: &mut Cursor, setting: Setting) -> Option<Day> {
    let early_year = words.attempt(year);
    let has_article = words.eat(Cue::The);
    let is_han =
        words.starts_with_kind(Kind::Han) || words.0.get(1).is_some_and(|it| it.kind == Kind::Han);
    let (month, day) = if let Some(month) = take!(words, Month) {
        let day = words.attempt(|words| {
            words.eat(Cue::The);
            day_number(words).map(|(day, _)| day)
        });
        let stands_alone = is_han || matches!(setting.preposition, Some(Cue::In | Cue::Until));
        (day.is_some() || stands_alone).then_some((month, day))?
    } else {
        let (day, is_ordinal) = day_number(words)?;
        words.eat(Cue::Of);
        let Some(month) = take!(words, Month) else {
            let is_led = has_article || setting.preposition.is_some() || setting.joined;
            let is_date = is_ordinal && (is_han || is_led && counts_nothing(*words));
            return is_date.then_some(Day::OfMonth(day));
        };
        (month, Some(day))
    };
    let year = early_year.or_else(|| words.attempt(year));
    Some(Day::Date { year, month: Month::number_from_month(&month), day })
}

fn day_number(words: &mut Cursor) -> Option<(u32, bool)> {
    if amounts::clock(&mut { *words }).is_some_and(|clock| !clock.bare) {
        return None;
    }
    let day = amounts::number(words).filter(|&day| day < 100)?;
    Some((day, words.eat(Cue::Ordinal)))
}

fn year(words: &mut Cursor) -> Option<u32> {
    let (year, _) = digits(words).filter(|&(year, _)| year >= 1900)?;
    if words.starts_with_kind(Kind::Han) {
        take!(words, Unit);
    }
    Some(year)
}

/// Whether the number just read stands alone, unlike that of "at 3 houses".
fn counts_nothing(mut rest: Cursor) -> bool {
    let is_free = |term| match term {
        Term::Cue(Cue::Of) | Term::Number(_) | Term::Unit(_) => None,
        Term::Cue(cue) => {
            matches!(cue, Cue::Filler | Cue::Common | Cue::Through | Cue::Daily | Cue::At)
                .then_some(())
        }
        _ => Some(()),
    };
    rest.is_empty() || !rest.starts_with(&[Cue::Of]) && rest.take(is_free).is_some()
}

/// The "2" of "2-4pm".
fn opens_range(mut rest: Cursor) -> bool {
    rest.eat(Cue::Through) && amounts::clock(&mut rest).is_some_and(|clock| !clock.bare)
}
