//! The `[persona]` section: who the companion is, and the hours it keeps.

use std::path::{Path, PathBuf};

use chrono::NaiveTime;
use serde::Deserialize;
use smart_default::SmartDefault;

use super::{
    BadValue,
    values::{host_zone, time_of_day, time_zone},
};
use crate::chat::{Language, Tz};

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Persona {
    #[default("Wren")]
    pub name: String,
    /// `None` stands for the built-in description.
    pub description: Option<String>,
    pub language: Language,
    #[serde(deserialize_with = "time_zone")]
    #[default(host_zone())]
    pub timezone: Tz,
    #[serde(deserialize_with = "time_of_day")]
    #[default(half_past(23))]
    pub bedtime: NaiveTime,
    #[serde(deserialize_with = "time_of_day")]
    #[default(half_past(7))]
    pub wake: NaiveTime,
    /// In free words. If there are none, they are read from the description.
    pub interests: Vec<String>,
    /// Where it goes: "Café Luna", "the harbour pool".
    pub places: Vec<String>,
    /// Whom it spends time with: "Mira", "my brother".
    pub company: Vec<String>,
    pub card: Option<PathBuf>,
    /// A built-in name or a path.
    #[default("companion")]
    pub playbook: String,
}

impl Persona {
    /// Interests, places and company go into one-line titles.
    pub const MAX_NAME_CHARS: usize = 40;

    /// `None` for a built-in playbook.
    pub(super) fn playbook_file(&self) -> Option<&Path> {
        self.playbook.contains(['.', '/']).then(|| Path::new(&self.playbook))
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::unless(!self.name.trim().is_empty(), "persona.name", "it must not be empty")?;
        BadValue::unless(
            self.bedtime != self.wake,
            "persona.bedtime",
            "it is the same as `persona.wake`",
        )?;
        let lists =
            [("interests", &self.interests), ("places", &self.places), ("company", &self.company)];
        let fits =
            |name: &String| (1..=Self::MAX_NAME_CHARS).contains(&name.trim().chars().count());
        let problem = format!("each entry needs 1 to {} characters", Self::MAX_NAME_CHARS);
        lists.into_iter().try_for_each(|(key, names)| {
            BadValue::unless(names.iter().all(fits), &format!("persona.{key}"), &problem)
        })
    }
}

fn half_past(hour: u32) -> NaiveTime {
    NaiveTime::from_hms_opt(hour, 30, 0).unwrap_or_default()
}
