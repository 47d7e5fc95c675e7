//! Puts a point in time on one zone's calendar.

use chrono::{Datelike, Duration, Months, NaiveDate, NaiveTime, Weekday};

use super::{
    Repeat,
    amounts::{Clock, Span},
    point::{Day, Point},
};
use crate::chat::{Time, Zone};
use crate::language::words::time::Part;

/// Nothing is scheduled further ahead.
const HORIZON: Duration = Duration::days(5 * 365 + 1);
/// Someone who writes this shortly before an hour of the night may well mean it.
const STILL_UP: Duration = Duration::hours(3);

#[derive(Clone, Copy)]
pub struct Calendar {
    pub now: Time,
    pub zone: Zone,
}

/// Which half of the day a bare hour falls in.
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Nearest,
    Waking,
    Late,
}

/// The stretch of time that a point names; an instant, for a clock time.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: Time,
    /// The hour to pick if one must be picked.
    pub usual: Time,
    /// When what happens in it is likely to be done.
    pub done: Time,
    pub end: Time,
}

impl Calendar {
    pub fn today(self) -> NaiveDate {
        self.zone.local(self.now).date()
    }

    pub fn at(self, day: NaiveDate, after_midnight: Duration) -> Time {
        self.zone.instant(day.and_time(NaiveTime::MIN) + after_midnight)
    }

    pub fn is_within_reach(self, time: Time) -> bool {
        time - self.now <= HORIZON
    }

    /// Whole days keep the hour on the wall clock; hours and minutes are counted as they pass.
    pub fn after(self, span: Span) -> Option<Time> {
        let elapsed = span.after(self.now.naive_utc())?.and_utc();
        if !self.is_within_reach(elapsed) {
            return None;
        }
        if !span.is_whole_days() {
            return Some(elapsed);
        }
        Some(self.zone.instant(span.after(self.zone.local(self.now))?))
    }

    /// The first window that is not over, or else the last that is. `None` for no such date.
    pub fn window(self, point: Point, lean: Lean) -> Option<Window> {
        let mut found = None;
        for (first, last) in self.days(point)? {
            if last - self.today() >= HORIZON {
                return None;
            }
            for window in self.windows(point, lean, first, last) {
                if window.end > self.now {
                    return Some(window);
                }
                found = Some(window);
            }
        }
        found
    }

    pub fn coming(self, point: Point, lean: Lean) -> Option<Window> {
        self.window(point, lean).filter(|window| window.end > self.now)
    }

    fn windows(self, point: Point, lean: Lean, first: NaiveDate, last: NaiveDate) -> Vec<Window> {
        let Some(clock) = point.clock else {
            let [start, usual, done, end] = hours_of(point.part).map(Duration::hours);
            let (start, usual) = (self.at(first, start), self.at(first, usual));
            return vec![Window {
                start,
                usual,
                done: self.at(last, done),
                end: self.at(last, end),
            }];
        };
        let is_open = !clock.exact && point.part.is_none() && lean != Lean::Late;
        let times = if is_open && (point.day.is_none() || first <= self.today()) {
            let early = minutes(clock.hour % 12, clock.minute);
            let [am, pm] = [early, early + Duration::hours(12)].map(|it| self.at(first, it));
            let is_sensible =
                lean == Lean::Nearest || early.num_hours() >= 6 || am - self.now < STILL_UP;
            if is_sensible { vec![am, pm] } else { vec![pm] }
        } else {
            let part = point.part.or((lean == Lean::Late).then_some(Part::Afternoon));
            vec![self.at(first, time_of_day(clock, part))]
        };
        times.into_iter().map(|at| Window { start: at, usual: at, done: at, end: at }).collect()
    }

    /// The runs of days that a point could mean, earliest first.
    fn days(self, point: Point) -> Option<Vec<(NaiveDate, NaiveDate)>> {
        let today = self.today();
        let ahead = |days: i64| today + Duration::days(days);
        let of_week = |week: i8, day: Weekday| {
            let offset = |day: Weekday| i64::from(day.num_days_from_monday());
            ahead(7 * i64::from(week) + offset(day) - offset(today.weekday()))
        };
        let month = |months: u8| today.with_day(1)?.checked_add_months(Months::new(months.into()));
        let single = |days: &[NaiveDate]| days.iter().map(|&day| (day, day)).collect();
        // Yesterday is a candidate because its "tonight at 1" may be still to come.
        Some(match point.day {
            None => single(&[ahead(-1), today, ahead(1)]),
            Some(Day::Ahead(0)) => single(&[ahead(-1), today]),
            Some(Day::Ahead(days)) => single(&[ahead(days)]),
            Some(Day::Coming(day)) if day == today.weekday() && !point.has_hour() => {
                single(&[ahead(7)])
            }
            Some(Day::Coming(day)) => single(&[of_week(0, day), of_week(1, day)]),
            Some(Day::OfWeek(0, day)) if today >= of_week(0, Weekday::Sat) => {
                single(&[of_week(0, day), of_week(1, day)])
            }
            Some(Day::OfWeek(week, day)) => single(&[of_week(week, day)]),
            Some(Day::Week(week)) => {
                vec![(of_week(week, Weekday::Mon), of_week(week, Weekday::Sun))]
            }
            Some(Day::Weekend(week)) => {
                vec![(of_week(week, Weekday::Sat).max(today), of_week(week, Weekday::Sun))]
            }
            Some(Day::MonthsAhead(months, day)) => vec![within_month(month(months)?, day)?],
            Some(Day::OfMonth(day)) => {
                (0..3).filter_map(|months| within_month(month(months)?, Some(day))).collect()
            }
            Some(Day::Date { year, month, day }) => {
                let years = match year {
                    Some(year) => i32::try_from(year).map(|year| year..=year).ok()?,
                    None => today.year()..=today.year() + 4,
                };
                let days = |year| within_month(NaiveDate::from_ymd_opt(year, month, 1)?, day);
                years.filter_map(days).collect()
            }
        })
    }
}

impl Repeat {
    /// A repeat that names no days is daily.
    pub fn next_after(&self, after: Time, zone: Zone) -> Time {
        let days = zone.local(after).date().iter_days().take(15);
        days.filter(|day| self.days.is_empty() || self.days.contains(&day.weekday()))
            .map(|day| zone.instant(day.and_time(self.at)))
            .find(|&due| due > after)
            .unwrap_or(Time::MAX_UTC)
    }
}

/// A window's start, usual hour, likely finish and end.
pub fn hours_of(part: Option<Part>) -> [i64; 4] {
    match part {
        None => [0, 9, 19, 24],
        Some(Part::SmallHours) => [0, 5, 7, 7],
        Some(Part::Morning) => [5, 9, 12, 12],
        Some(Part::Midday) => [11, 12, 14, 14],
        Some(Part::Afternoon) => [12, 15, 18, 18],
        Some(Part::Evening) => [17, 20, 23, 24],
    }
}

/// How long after a day's midnight a clock time falls. A night runs on into the next date.
pub fn time_of_day(clock: Clock, part: Option<Part>) -> Duration {
    let on_dial = clock.hour % 12;
    let hour = match part {
        Some(Part::Evening) if clock.hour < 5 => clock.hour + 24,
        _ if clock.exact => clock.hour,
        Some(Part::Evening) if clock.hour == 12 => 24,
        Some(Part::Evening | Part::Afternoon) => on_dial + 12,
        Some(Part::SmallHours) if on_dial < 9 => on_dial,
        Some(Part::SmallHours) => on_dial + 12,
        Some(Part::Morning) => clock.hour,
        Some(Part::Midday) | None if on_dial < 7 => on_dial + 12,
        Some(Part::Midday) | None => on_dial,
    };
    minutes(hour, clock.minute)
}

fn minutes(hour: u32, minute: u32) -> Duration {
    Duration::hours(hour.into()) + Duration::minutes(minute.into())
}

fn within_month(first: NaiveDate, day: Option<u32>) -> Option<(NaiveDate, NaiveDate)> {
    match day {
        Some(day) => first.with_day(day).map(|date| (date, date)),
        None => Some((first, first.with_day(first.num_days_in_month().into())?)),
    }
}
