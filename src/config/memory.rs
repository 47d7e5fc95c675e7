//! The `[memory]` section.

use chrono::Duration;
use serde::{Deserialize, Deserializer, de};
use smart_default::SmartDefault;

use super::values::{as_written, parse_span, span};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    /// `None` keeps episodes for ever.
    #[serde(deserialize_with = "retention")]
    pub retention: Option<Duration>,
    #[default(true)]
    pub extract: bool,
    /// A conversation is read once it has been quiet for this long.
    #[serde(deserialize_with = "span")]
    #[default(Duration::minutes(10))]
    pub lull: Duration,
}

fn retention<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let text = as_written(input)?;
    if text.trim().eq_ignore_ascii_case("forever") {
        return Ok(None);
    }
    // "6m" is six minutes, and whoever wrote it meant months.
    let kept = parse_span(&text).filter(|&kept| kept >= Duration::days(1));
    let problem = || format!("`{text}` is not a day or more; write \"180d\", or \"forever\"");
    kept.map(Some).ok_or_else(|| de::Error::custom(problem()))
}
