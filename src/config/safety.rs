//! The `[safety]` section.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::{
    BadValue,
    values::{as_written, parse_span},
};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct SafetySettings {
    /// `None` stands for the built-in ones, in the person's language.
    pub crisis_contacts: Option<String>,
    #[default(true)]
    pub ai_reminder_daily: bool,
    /// Otherwise the daily reminder waits for the first reply of the day.
    pub ai_reminder_on_openers: bool,
    /// Of continued chat.
    #[serde(deserialize_with = "span_or_never")]
    #[default(Some(Duration::from_hours(3)))]
    pub ai_reminder_every: Option<Duration>,
}

fn span_or_never<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let text = as_written(input)?;
    match parse_span(&text).and_then(|span| span.to_std().ok()) {
        _ if text.trim().eq_ignore_ascii_case("never") => Ok(None),
        Some(span) if span <= Duration::from_hours(24) => Ok(Some(span)),
        _ => Err(de::Error::custom("write a span of up to a day, such as \"3h\", or \"never\"")),
    }
}

impl SafetySettings {
    pub(super) fn validate(&self) -> Result<(), BadValue> {
        let is_given = self.crisis_contacts.as_ref().is_none_or(|it| !it.trim().is_empty());
        BadValue::unless(is_given, "safety.crisis_contacts", "it must not be empty")
    }
}
