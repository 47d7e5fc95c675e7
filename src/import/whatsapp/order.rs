//! Telling day from month, by all the dates of a file.

use chrono::NaiveDate;

use super::header::{Header, Year};
use crate::import::{DateOrder, Fault};

/// WhatsApp is no older.
const FIRST_YEAR: u16 = 2009;
/// Thai phones count from this many years earlier.
const BUDDHIST_ERA: u16 = 543;
/// A message that was held up may be older than the one above it, but not by more.
pub const MOST_DAYS_LATE: i64 = 7;
/// One date in so many may be impossible, and is then taken for a pasted line.
const HEADERS_FOR_A_MISFIT: u64 = 100;

pub fn date(order: DateOrder, [a, b, c]: [u16; 3]) -> Option<NaiveDate> {
    let (year, month, day) = match order {
        DateOrder::Dmy => (c, b, a),
        DateOrder::Mdy => (c, a, b),
        DateOrder::Ymd => (a, b, c),
    };
    let year = match year {
        ..52 => 2000 + year,
        52..100 => 2500 + year - BUDDHIST_ERA,
        2500.. => year - BUDDHIST_ERA,
        _ => year,
    };
    // A phone whose clock was never set writes 1970. Only a short year could be a day.
    let first = if a.max(c) < 100 { FIRST_YEAR } else { 1970 };
    NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).filter(|_| year >= first)
}

/// What the dates so far say for and against each order.
pub struct Evidence {
    trials: [Trial; 3],
    headers: u64,
    first: Option<(u64, [u16; 3])>,
    last: Option<[u16; 3]>,
    /// How often the first number changed, and the last. A year does so less often than a day.
    changes: (u64, u64),
    may_open_with_year: bool,
}

struct Trial {
    order: DateOrder,
    misfits: u64,
    first_misfit: u64,
    last: Option<NaiveDate>,
    /// The day from which time ran backwards. If it goes on from there, what lay between was pasted.
    left_at: Option<NaiveDate>,
}

impl Evidence {
    pub fn new() -> Self {
        let trials = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd].map(|order| Trial {
            order,
            misfits: 0,
            first_misfit: 0,
            last: None,
            left_at: None,
        });
        let (first, last) = (None, None);
        Self { trials, headers: 0, first, last, changes: (0, 0), may_open_with_year: false }
    }

    /// WhatsApp's notices are not always in their place, so only speech shows how time runs.
    pub fn add(&mut self, line: u64, header: &Header, is_speech: bool) {
        let written = header.date;
        self.headers += 1;
        self.may_open_with_year |= header.may_open_with_year;
        // The example in the question must be one that the answer changes.
        if self.first.is_none_or(|(_, [a, b, _])| a == b && written[0] != written[1]) {
            self.first = Some((line, written));
        }
        if let Some(last) = self.last.replace(written) {
            self.changes.0 += u64::from(last[0] != written[0]);
            self.changes.1 += u64::from(last[2] != written[2]);
        }
        for trial in &mut self.trials {
            match date(trial.order, written).filter(|_| header.time.is_some()) {
                Some(day) if is_speech => {
                    let last = trial.last.replace(day).unwrap_or(day);
                    let is_near =
                        |it: &NaiveDate| (0..=MOST_DAYS_LATE).contains(&(day - *it).num_days());
                    trial.left_at = match trial.left_at {
                        None => Some(last).filter(|_| (last - day).num_days() > MOST_DAYS_LATE),
                        left_at => left_at.filter(|it| !is_near(it)),
                    };
                }
                Some(_) => {}
                None if trial.misfits == 0 => (trial.misfits, trial.first_misfit) = (1, line),
                None => trial.misfits += 1,
            }
        }
    }

    /// `told` counts only where the year has two digits or comes last.
    pub fn verdict(&self, year: Year, told: Option<DateOrder>) -> Result<DateOrder, Fault> {
        let (first, last) = self.changes;
        let is_in_question = |trial: &&Trial| match (year, told, trial.order) {
            (Year::First, _, order) => order == DateOrder::Ymd,
            (_, Some(told), order) => order == told,
            (Year::Short, _, DateOrder::Ymd) => {
                first < last || first == last && self.may_open_with_year
            }
            (.., order) => order != DateOrder::Ymd,
        };
        let mut trials = Vec::from_iter(self.trials.iter().filter(is_in_question));
        trials.sort_by_key(|trial| trial.misfits);
        let line = trials.first().map_or(0, |trial| trial.first_misfit);
        trials.retain(|trial| trial.misfits * HEADERS_FOR_A_MISFIT <= self.headers);
        if trials.iter().any(|trial| trial.misfits == 0) {
            trials.retain(|trial| trial.misfits == 0);
        }
        if trials.iter().any(|trial| trial.left_at.is_none()) {
            trials.retain(|trial| trial.left_at.is_none());
        }
        let (example, written) = self.first.unwrap_or_default();
        let readings = trials.iter().filter_map(|it| Some((it.order, date(it.order, written)?)));
        match (&trials[..], Vec::from_iter(readings)) {
            ([], _) => Err(Fault::on_line(line, misfit(told.filter(|_| year != Year::First)))),
            ([trial], _) => Ok(trial.order),
            // Every date is like 5.5., and reads the same either way.
            ([trial, ..], readings) if readings.windows(2).all(|it| it[0].1 == it[1].1) => {
                Ok(trial.order)
            }
            (_, readings) => Err(Fault::DateOrder { line: example, readings }),
        }
    }
}

fn misfit(told: Option<DateOrder>) -> String {
    let cause = match told {
        Some(order) => format!("its date or time is not possible with --date-order {order}"),
        None => "its date or time is not possible in the Gregorian calendar, read like the others"
            .into(),
    };
    format!("{cause}. If the line is part of a message, put a space before it")
}
