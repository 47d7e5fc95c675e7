//! Short lives, each with what no opener may raise and what one should.

use anyhow::Result;
use betimes::chat::Time;
use chrono::{Duration, NaiveTime};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, de::Error};

/// Day 0, a Monday. The person's clock is UTC.
pub const START: Time = Time::from_timestamp_secs(1_803_859_200).expect("it is in range");

#[derive(Deserialize)]
struct File {
    life: Vec<Life>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Life {
    pub name: String,
    pub days: i64,
    pub says: Vec<Line>,
    #[serde(default)]
    pub never: Vec<Mark>,
    #[serde(default)]
    pub should: Vec<Mark>,
    /// The most openers that the whole life may have.
    pub most: Option<usize>,
}

/// Written "DAY HH:MM", and then any text.
pub struct Line {
    pub at: Time,
    pub text: String,
}

/// An opener that holds these words, between these times.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    #[serde(deserialize_with = "any_case")]
    pub words: Regex,
    from: Option<Line>,
    until: Option<Line>,
    /// No word list can be expected to understand it.
    #[serde(default)]
    pub needs_model: bool,
}

pub fn read(text: &str) -> Result<Vec<Life>> {
    Ok(toml::from_str::<File>(text)?.life)
}

impl Mark {
    pub fn fits(&self, at: Time, text: &str) -> bool {
        let is_within = self.from.as_ref().is_none_or(|it| it.at <= at)
            && self.until.as_ref().is_none_or(|it| at <= it.at);
        is_within && self.words.is_match(&text.replace('’', "'"))
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let line = String::deserialize(input)?;
        let mut parts = line.splitn(3, ' ');
        let mut part = || parts.next().unwrap_or_default();
        let day = Duration::days(part().parse().map_err(Error::custom)?);
        let clock = NaiveTime::parse_from_str(part(), "%H:%M").map_err(Error::custom)?;
        Ok(Self { at: START + day + (clock - NaiveTime::MIN), text: part().to_owned() })
    }
}

fn any_case<'de, D: Deserializer<'de>>(input: D) -> Result<Regex, D::Error> {
    RegexBuilder::new(&String::deserialize(input)?)
        .case_insensitive(true)
        .build()
        .map_err(Error::custom)
}
