//! The `[persona]` section: who the companion is, and the hours it keeps.

use std::path::{Path, PathBuf};

use chrono::NaiveTime;
use serde::{Deserialize, Deserializer};
use smart_default::SmartDefault;

use super::{
    BadValue, Pursuit, Sleep, Sticker,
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
    /// From here to `company`, what is not set is read from the card and the description.
    #[serde(deserialize_with = "some_time_of_day")]
    pub bedtime: Option<NaiveTime>,
    #[serde(deserialize_with = "some_time_of_day")]
    pub wake: Option<NaiveTime>,
    /// Whether it leads an everyday life of our own time.
    pub modern: Option<bool>,
    /// In free words.
    pub interests: Vec<String>,
    #[serde(deserialize_with = "Pursuit::table")]
    pub activities: Vec<Pursuit>,
    /// Where it goes: "Café Luna", "the harbour pool".
    pub places: Vec<String>,
    /// Whom it spends time with: "Mira", "my brother".
    pub company: Vec<String>,
    pub card: Option<PathBuf>,
    /// A built-in name or a path. If it is empty, loading puts in the one that suits the card.
    pub playbook: String,
    pub stickers: Vec<Sticker>,
}

impl Persona {
    /// Interests, places and company go into one-line titles.
    pub const MAX_NAME_CHARS: usize = 40;

    /// `None` for a built-in playbook.
    pub(super) fn playbook_file(&self) -> Option<&Path> {
        self.playbook.contains(['.', '/']).then(|| Path::new(&self.playbook))
    }

    /// As it is set, with the ordinary hours for the rest.
    pub fn sleep(&self) -> Sleep {
        Sleep::ORDINARY.with(self.bedtime, self.wake)
    }

    /// Whether anything of its day is left to be read.
    pub fn leaves_its_day_open(&self) -> bool {
        [self.bedtime, self.wake].contains(&None)
            || self.modern.is_none()
            || self.activities.is_empty()
            || [&self.interests, &self.places, &self.company].iter().any(|it| it.is_empty())
    }

    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::unless(!self.name.trim().is_empty(), "persona.name", "it must not be empty")?;
        BadValue::unless(
            self.sleep().bedtime != self.sleep().wake,
            "persona.bedtime",
            "it is the same as `persona.wake`",
        )?;
        Sticker::validate_all(&self.stickers)?;
        let is_title =
            |it: &Pursuit| (1..=Pursuit::MAX_TITLE_CHARS).contains(&it.title.chars().count());
        let problem = format!("each title needs 1 to {} characters", Pursuit::MAX_TITLE_CHARS);
        BadValue::unless(self.activities.iter().all(is_title), "persona.activities", &problem)?;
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

fn some_time_of_day<'de, D: Deserializer<'de>>(input: D) -> Result<Option<NaiveTime>, D::Error> {
    time_of_day(input).map(Some)
}
