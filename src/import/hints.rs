//! What a file does not say about itself, and the user does.

use std::{convert::Infallible, str::FromStr};

use derive_more::Display;
use unicode_normalization::UnicodeNormalization;

use crate::chat::Zone;

#[derive(Clone, Copy, Default)]
pub struct Hints {
    /// For times that were written without one.
    pub zone: Option<Zone>,
    pub date_order: Option<DateOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

/// The person's name in a chat that has no ids, as the user typed it.
#[derive(Clone, Debug, Display)]
#[display("{typed}")]
pub struct AuthorName {
    typed: String,
    key: String,
}

impl AuthorName {
    pub fn is(&self, name: &str) -> bool {
        self.key == key(name)
    }
}

impl FromStr for AuthorName {
    type Err = Infallible;

    fn from_str(typed: &str) -> Result<Self, Infallible> {
        Ok(Self { typed: typed.to_owned(), key: key(typed) })
    }
}

/// Case and spaces do not count, and of a phone number only the digits do.
fn key(name: &str) -> String {
    let is_number = name.starts_with('+') && !name.contains(char::is_alphabetic);
    let counts = |it: &char| if is_number { it.is_numeric() } else { !it.is_whitespace() };
    name.trim_start_matches('~').chars().filter(counts).flat_map(char::to_lowercase).nfc().collect()
}
