//! The grammar of numbers, lengths of time and clock times.

use chrono::{Duration, Months, NaiveDateTime};

use super::cursor::{Cursor, take};
use crate::language::words::time::{Cue, Kind, Unit};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// A length of time. Months are kept apart, since they differ in length.
#[derive(Clone, Copy, Default)]
pub struct Span {
    months: u32,
    seconds: i64,
    /// It was given in hours or less, so that "24h" is not "a day" across a clock change.
    is_timed: bool,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub hour: u32,
    pub minute: u32,
    /// Whether it is known to be on the 24-hour clock, unlike "at 8".
    pub exact: bool,
    /// A number alone, which may be counting something else.
    pub bare: bool,
}

impl Span {
    pub fn minutes(minutes: u32) -> Self {
        Self { months: 0, seconds: i64::from(minutes) * 60, is_timed: true }
    }

    pub fn is_whole_days(self) -> bool {
        !self.is_timed && self.seconds % DAY_SECONDS == 0
    }

    pub fn after(self, start: NaiveDateTime) -> Option<NaiveDateTime> {
        let start = start.checked_add_months(Months::new(self.months))?;
        start.checked_add_signed(Duration::try_seconds(self.seconds)?)
    }

    /// The casts saturate, and [`Span::after`] refuses what is too large.
    fn plus(self, count: f64, unit: Unit) -> Self {
        let (months, seconds) = match unit {
            Unit::Second => (0.0, 1),
            Unit::Minute => (0.0, 60),
            Unit::QuarterHour => (0.0, 15 * 60),
            Unit::Hour => (0.0, 60 * 60),
            Unit::Day => (0.0, DAY_SECONDS),
            Unit::Week => (0.0, 7 * DAY_SECONDS),
            Unit::Fortnight => (0.0, 14 * DAY_SECONDS),
            Unit::Month => (count, 0),
            Unit::Year => (count * 12.0, 0),
        };
        let seconds = count * seconds as f64 + (months.fract() * 30.0).round() * DAY_SECONDS as f64;
        Self {
            months: self.months.saturating_add(months as u32),
            seconds: self.seconds.saturating_add(seconds.round() as i64),
            is_timed: unit < Unit::Day,
        }
    }
}

impl Clock {
    pub fn is_valid(self) -> bool {
        self.minute < 60 && (self.hour < 24 || (self.hour, self.minute) == (24, 0))
    }
}

/// A run of digits, with how many they were.
pub fn digits(words: &mut Cursor) -> Option<(u32, usize)> {
    let token = words.first().filter(|token| token.kind == Kind::Digits && !token.quoted)?;
    words.advance(1);
    Some((token.word.parse().unwrap_or(u32::MAX), token.word.len()))
}

/// "25", "twenty-five" or "二十五".
pub fn number(words: &mut Cursor) -> Option<u32> {
    if words.starts_with_kind(Kind::Han) {
        return han_number(words);
    }
    digits(words).map(|(value, _)| value).or_else(|| {
        let tens = take!(words, Number)?;
        let ones = words.attempt(|words| {
            words.mark(&["-"]);
            take!(words, Number).filter(|&ones| tens >= 20 && ones < 10)
        });
        Some(u32::from(tens) + u32::from(ones.unwrap_or(0)))
    })
}

/// Digits times falling powers of ten. Two digits in a row are two numbers, as in "周一三五".
fn han_number(words: &mut Cursor) -> Option<u32> {
    let start = words.len();
    let (mut total, mut digit, mut ceiling) = (0, 0, u16::MAX);
    while let Some(next) = words.attempt(|words| {
        take!(words, Number).filter(|&next| if next < 10 { digit == 0 } else { next < ceiling })
    }) {
        if next < 10 {
            digit = u32::from(next);
        } else {
            (total, digit, ceiling) = (total + digit.max(1) * u32::from(next), 0, next);
        }
        if start - words.len() > 8 {
            return None;
        }
    }
    (words.len() < start).then_some(total + digit)
}

/// "2h", "1h30m", "1h30", "an hour and a half", "一个半小时".
pub fn span(words: &mut Cursor) -> Option<Span> {
    let start = *words;
    let (count, mut last) = words.attempt(measure)?;
    let mut span = Span::default().plus(count, last);
    while let Some((count, unit)) = words.attempt(|words| {
        words.eat(Cue::And);
        measure(words).filter(|&(_, unit)| unit < last)
    }) {
        (span, last) = (span.plus(count, unit), unit);
    }
    let minutes = |words: &mut Cursor| digits(words).filter(|&(n, width)| width == 2 && n < 60);
    let unit_end = start.before(*words).0.last().map(|unit| unit.span.end);
    if last == Unit::Hour
        && words.first().map(|next| next.span.start) == unit_end
        && let Some((minutes, _)) = words.attempt(minutes)
    {
        span = span.plus(minutes.into(), Unit::Minute);
    }
    Some(span)
}

fn measure(words: &mut Cursor) -> Option<(f64, Unit)> {
    // An article is the count in "the next hour", but not in "the next 2 hours".
    let has_article = words.eat(Cue::One);
    let mut count = words.attempt(count).or(has_article.then_some(1.0))?;
    let unit = take!(words, Unit).or_else(|| {
        count += if words.eat(Cue::AndAHalf) { 0.5 } else { 0.0 };
        words.eat(Cue::Counter);
        take!(words, Unit)
    })?;
    Some((count + if words.eat(Cue::AndAHalf) { 0.5 } else { 0.0 }, unit))
}

fn count(words: &mut Cursor) -> Option<f64> {
    Some(match words.one_of(&[Cue::Half, Cue::Couple, Cue::Few]) {
        Some(Cue::Half) => 0.5,
        Some(Cue::Couple) => 2.0,
        Some(_) => 3.0,
        None => f64::from(number(words)?) + words.attempt(decimals).unwrap_or(0.0),
    })
}

fn decimals(words: &mut Cursor) -> Option<f64> {
    words.mark(&["."])?;
    let (value, width) = digits(words).filter(|&(_, width)| width <= 3)?;
    Some(f64::from(value) / 10f64.powi(width as i32))
}

/// "noon", "3pm", "15:00", "quarter to 4", "八点一刻" or a bare "8". It may be no valid time.
pub fn clock(words: &mut Cursor) -> Option<Clock> {
    if let Some(cue) = words.one_of(&[Cue::Noon, Cue::Midnight]) {
        let hour = if cue == Cue::Noon { 12 } else { 24 };
        return Some(Clock { hour, minute: 0, exact: true, bare: false });
    }
    let early = words.attempt(minutes_before_hour);
    let mut clock = hour_and_minutes(words)?;
    if let Some(half) = words.one_of(&[Cue::Am, Cue::Pm]) {
        if clock.hour <= 12 {
            clock.hour = clock.hour % 12 + if half == Cue::Pm { 12 } else { 0 };
        }
        (clock.exact, clock.bare) = (true, false);
    }
    match early {
        Some((Cue::MinutesTo, minutes)) => {
            clock.hour = clock.hour.checked_sub(1).unwrap_or(23);
            (clock.minute, clock.bare) = (60 - minutes, false);
        }
        Some((_, minutes)) => (clock.minute, clock.bare) = (minutes, false),
        None => {}
    }
    Some(clock)
}

fn minutes_before_hour(words: &mut Cursor) -> Option<(Cue, u32)> {
    let spelled = words.starts_with_kind(Kind::Letters);
    if spelled && words.eat(Cue::Half) {
        words.eat(Cue::MinutesPast);
        return Some((Cue::MinutesPast, 30));
    }
    let minutes = if words.eat(Cue::Quarter) { 15 } else { number(words)? };
    let side = words.one_of(&[Cue::MinutesPast, Cue::MinutesTo])?;
    // "10 to 12" is more often a range than ten to twelve.
    ((1..30).contains(&minutes) && (spelled || side == Cue::MinutesPast)).then_some((side, minutes))
}

fn hour_and_minutes(words: &mut Cursor) -> Option<Clock> {
    let written = digits(&mut { *words });
    let padded = words.first()?.word.starts_with('0');
    let mut hour = number(words)?;
    let (minute, bare) = if let Some((_, 3 | 4)) = written {
        let minute = hour % 100;
        hour /= 100;
        (minute, true)
    } else if let Some(minute) = words.attempt(|words| two_digits_after(":", words)) {
        (minute, false)
    } else if let Some(minute) = words.attempt(|words| two_digits_after(".", words)) {
        (minute, true)
    } else if words.eat(Cue::OClock) {
        (words.attempt(spoken_minutes).unwrap_or(0), false)
    } else {
        let spelled = |words: &mut Cursor| number(words).filter(|n| (10..60).contains(n));
        (words.attempt(spelled).unwrap_or(0), true)
    };
    Some(Clock { hour, minute, exact: padded || hour == 0 || hour > 12, bare })
}

fn two_digits_after(mark: &str, words: &mut Cursor) -> Option<u32> {
    words.mark(&[mark])?;
    digits(words).filter(|&(_, width)| width == 2).map(|(value, _)| value)
}

fn spoken_minutes(words: &mut Cursor) -> Option<u32> {
    match words.one_of(&[Cue::Quarter, Cue::Half, Cue::ThreeQuarters]) {
        Some(Cue::Quarter) => return Some(15),
        Some(Cue::Half) => return Some(30),
        Some(_) => return Some(45),
        None => {}
    }
    let start = *words;
    let minutes = number(words)?;
    // The 一 of "三点一起吃饭" is no minute.
    let plain = minutes >= 10 || start.before(*words).len() > 1 || digits(&mut { start }).is_some();
    (words.eat(Cue::MinuteMark) || plain).then_some(minutes)
}
