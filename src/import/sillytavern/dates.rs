//! The spellings of a time that SillyTavern's versions wrote.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime};
use regex::regex;
use serde::Deserialize;

use crate::{
    chat::{Time, Zone},
    import::json,
};

const NEEDS_ZONE: &str = "this chat gives times without a zone; name the zone of the computer that it was held on, as in --timezone Europe/Berlin";
const NOT_A_TIME: &str =
    "its date is not a time such as 2027-03-01T19:04:00Z or March 1, 2027 7:04pm";
const LOCAL_FORMATS: [&str; 8] = [
    "%B %d, %Y %I:%M%p",
    "%B %d, %Y %I:%M %p",
    "%B %d, %Y %I:%M:%S %p",
    "%B %d, %Y %H:%M",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%dT%H:%M",
    "%Y-%m-%d %H:%M",
];

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a time")]
pub enum Date {
    Number(f64),
    Text(String),
}

impl Date {
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Number(number) => *number == 0.0,
            Self::Text(text) => text.trim().is_empty(),
        }
    }

    pub fn time(&self, zone: Option<Zone>) -> Result<Time, &'static str> {
        let text = match self {
            Self::Number(number) => return json::unix_time(*number).ok_or(NOT_A_TIME),
            Self::Text(text) => text.trim(),
        };
        if let Ok(number) = text.parse() {
            return json::unix_time(number).ok_or(NOT_A_TIME);
        }
        if let Ok(at) = text.parse::<DateTime<chrono::FixedOffset>>() {
            return Ok(at.to_utc());
        }
        let worded =
            || LOCAL_FORMATS.iter().find_map(|it| NaiveDateTime::parse_from_str(text, it).ok());
        let local = humanized(text).or_else(worded).filter(|it| (0..=9999).contains(&it.year()));
        let local = local.ok_or(NOT_A_TIME)?;
        Ok(zone.ok_or(NEEDS_ZONE)?.instant(local))
    }
}

/// `2024-6-5 @14h 56m 50s 682ms`, with or without the spaces and the last part. SillyTavern shows
/// it as UTC, but wrote it by the local clock.
fn humanized(text: &str) -> Option<NaiveDateTime> {
    let shape = regex!(
        r"^([0-9]+)-([0-9]+)-([0-9]+) ?@ ?([0-9]+)h ?([0-9]+)m ?([0-9]+)s(?: ?([0-9]+)ms)?$"
    );
    let found = shape.captures(text)?;
    let number = |place| found.get(place).map_or(Some(0), |it| it.as_str().parse::<u32>().ok());
    let day = NaiveDate::from_ymd_opt(number(1)?.try_into().ok()?, number(2)?, number(3)?)?;
    day.and_hms_milli_opt(number(4)?, number(5)?, number(6)?, number(7)?)
}
