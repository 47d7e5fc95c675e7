//! The days, months and years that a query names, as stretches of a scope's episodes.

use std::ops::Range;

use chrono::{Datelike, Days, Months, NaiveDate, NaiveTime};

use super::episodes::EpisodeIndex;
use crate::{chat::Zone, config::Config, language::NamedDate, memory::EpisodeId};

/// People tell of a thing a little after it happened, and their zone may not be the persona's.
const BEFORE: Days = Days::new(1);
const AFTER: Days = Days::new(7);
const NEARBY: f32 = 0.7;

/// For each entry: 1 within a date that `text` names, less around it, and otherwise 0.
/// It is empty if `text` names none.
pub fn nearness(index: &EpisodeIndex, config: &Config, text: &str) -> Vec<f32> {
    let Some((first, last)) = index.entries.first().zip(index.entries.last()) else {
        return Vec::new();
    };
    let years = first.at.year() - 1..last.at.year() + 2;
    let named = config.search_words.dates_in(text).into_iter();
    let periods: Vec<_> = named.flat_map(|date| periods(date, years.clone())).collect();
    let mut nearness = vec![0.0; if periods.is_empty() { 0 } else { index.entries.len() }];
    let place = |day: NaiveDate| {
        let start =
            Zone::Named(config.settings.persona.timezone).instant(day.and_time(NaiveTime::MIN));
        index.entries.partition_point(|entry| entry.id < EpisodeId::first_at(start))
    };
    for days in &periods {
        nearness[place(days.start - BEFORE)..place(days.end + AFTER)].fill(NEARBY);
    }
    for days in &periods {
        nearness[place(days.start)..place(days.end)].fill(1.0);
    }
    nearness
}

/// A date without a year is meant in each of `years`. One that the calendar lacks means nothing.
fn periods(date: NamedDate, years: Range<i32>) -> impl Iterator<Item = Range<NaiveDate>> {
    let NamedDate { year, month, day } = date;
    year.map_or(years, |year| year.into()..i32::from(year) + 1).filter_map(move |year| {
        let start =
            NaiveDate::from_ymd_opt(year, month.unwrap_or(1).into(), day.unwrap_or(1).into())?;
        Some(match (month, day) {
            (_, Some(_)) => start..start + Days::new(1),
            (Some(_), None) => start..start + Months::new(1),
            (None, None) => start..start + Months::new(12),
        })
    })
}
