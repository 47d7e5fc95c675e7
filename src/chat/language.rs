//! The languages of fixed phrases and local rules.

use serde::Serialize;
use serde_with::DeserializeFromStr;
use smart_default::SmartDefault;

/// A language that is offered, by its tag.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, SmartDefault, Serialize, DeserializeFromStr,
)]
pub struct Language(#[default("en")] &'static str);

impl Language {
    pub const ENGLISH: Self = Self("en");
    pub const CHINESE: Self = Self("zh");
    /// Each has the folder of its tag under `words/`.
    pub const ALL: [Self; 2] = [Self::ENGLISH, Self::CHINESE];

    pub fn code(self) -> &'static str {
        self.0
    }

    /// English or Chinese, if a text is plainly in one. Japanese shares Chinese characters, but adds kana.
    pub fn of_text(text: &str) -> Option<Self> {
        let count = |range: std::ops::RangeInclusive<char>| {
            text.chars().filter(|c| range.contains(c)).count()
        };
        let (han, latin) = (text.chars().filter(|&c| is_han(c)).count(), count('a'..='z'));
        if han >= 2 && han * 3 >= latin && count('\u{3040}'..='\u{30ff}') == 0 {
            return Some(Self::CHINESE);
        }
        (han == 0 && latin >= 12).then_some(Self::ENGLISH)
    }

    /// Reads a tag such as `en`, `zh-hans` or `en_GB`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|language| language.code().eq_ignore_ascii_case(code))
    }
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

impl std::str::FromStr for Language {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        let offered = || Self::ALL.map(|it| format!("\"{}\"", it.0)).join(" or ");
        Self::from_tag(tag).ok_or_else(|| format!("`{tag}` is not offered; use {}", offered()))
    }
}
