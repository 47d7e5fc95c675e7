//! The `[semantic_deliberation]` section: a second opinion before speaking unasked.

use std::time::Duration;

use serde::Deserialize;
use smart_default::SmartDefault;

use super::{BadValue, values::millis};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Deliberation {
    pub enabled: bool,
    #[default(true)]
    pub shadow_mode: bool,
    pub veto_enabled: bool,
    #[default(40)]
    pub daily_budget: u32,
    #[serde(rename = "timeout_ms", deserialize_with = "millis")]
    #[default(Duration::from_secs(6))]
    pub timeout: Duration,
    #[default(8)]
    pub context_messages: usize,
    pub model: Option<String>,
}

impl Deliberation {
    pub(super) fn validate(&self, has_model: bool) -> Result<(), BadValue> {
        BadValue::unless(
            has_model || !self.enabled,
            "enabled",
            "a second opinion needs [model] or local.chat",
        )?;
        BadValue::unless(!self.timeout.is_zero(), "timeout_ms", "it must be above 0")?;
        BadValue::unless(self.daily_budget <= 10_000, "daily_budget", "it must be 10000 or less")?;
        BadValue::unless(self.context_messages <= 100, "context_messages", "it must be 100 or less")
    }
}
