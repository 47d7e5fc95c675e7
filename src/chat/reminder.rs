//! What a reminder is for, and how it repeats.

use chrono::{NaiveTime, Weekday};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    /// In their own words: "call mum". Empty if they gave only a time.
    Text(String),
    GoodMorning,
    GoodNight,
}

/// At a time on the person's own clock, whichever zone they are in by then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub days: Vec<Weekday>,
    pub at: NaiveTime,
}
