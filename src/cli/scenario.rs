//! Scenario files: JSON Lines of what people write, in time order.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader, Read},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Datelike;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::{
    chat::{AccountId, ChatId, GroupId, Message, MessageId, Origin, Platform, Sender, Time},
    platform::Signs,
};

const MAX_LINE_BYTES: u64 = 1 << 20;
const YEARS: RangeInclusive<i32> = 1971..=2199;
const EXAMPLE: &str = r#"{"at":"2027-03-01T19:04:00Z","from":"ana","text":"hello"}"#;

pub struct Scenario {
    pub lines: Vec<Message>,
    pub cast: Cast,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    at: String,
    from: Name,
    text: String,
    chat: Option<Name>,
    to_bot: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`from` and `chat` are names or whole numbers")]
enum Name {
    Text(String),
    Number(i64),
}

/// The scenario's names for people and groups, numbered as they appear. Ana is ana.
#[derive(Default)]
pub struct Cast {
    names: Vec<String>,
    numbers: HashMap<String, i64>,
}

impl Cast {
    pub fn name(&self, number: i64) -> &str {
        usize::try_from(number)
            .ok()
            .and_then(|index| self.names.get(index))
            .map_or("", String::as_str)
    }

    fn number(&mut self, name: Name) -> Result<i64> {
        let name = match name {
            Name::Text(text) => text.trim().to_owned(),
            Name::Number(number) => number.to_string(),
        };
        ensure!(!name.is_empty(), "a name is empty; leave `chat` out for a DM");
        let key = name.nfkc().collect::<String>().to_lowercase();
        Ok(*self.numbers.entry(key).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as i64 - 1
        }))
    }
}

impl Scenario {
    /// The whole file is checked before any of it is played, and so before any model is paid.
    pub fn read(path: &Path) -> Result<Self> {
        let mut file =
            BufReader::new(File::open(path).with_context(|| path.display().to_string())?);
        let mut scenario = Self { lines: Vec::new(), cast: Cast::default() };
        for number in 1.. {
            let place = || format!("{}, line {number}", path.display());
            let (mut line, mut rest) = (Vec::new(), file.by_ref().take(MAX_LINE_BYTES));
            match rest.read_until(b'\n', &mut line).with_context(place)? {
                0 => break,
                _ => scenario.add(&line, MessageId(number)).with_context(place)?,
            }
        }
        ensure!(
            !scenario.lines.is_empty(),
            "{}: no lines; one looks like {EXAMPLE}",
            path.display()
        );
        Ok(scenario)
    }

    fn add(&mut self, line: &[u8], id: MessageId) -> Result<()> {
        ensure!((line.len() as u64) < MAX_LINE_BYTES, "the line is longer than 1 MiB");
        let text =
            str::from_utf8(line).ok().context("it is in another encoding; save it as UTF-8")?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Ok(());
        }
        let written: Written = serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            anyhow!("{cause}; a line looks like {EXAMPLE}")
        })?;
        let sent_at = parse_time(&written.at)?;
        if let Some(before) = self.lines.last().filter(|line| line.sent_at > sent_at) {
            bail!(
                "it is earlier than the line before ({}); sort the lines by time",
                before.sent_at
            );
        }
        let person = AccountId::new(Platform::Local, self.cast.number(written.from)?);
        let chat = match written.chat {
            Some(name) => ChatId::Group(GroupId::new(Platform::Local, self.cast.number(name)?)),
            None => ChatId::Dm(person),
        };
        let from =
            Sender { id: person, name: self.cast.name(person.number).to_owned(), language: None };
        let mentions_me = written.to_bot == Some(true);
        let signs = Signs { mentions_me, answers_me: false, turns_to_another: false };
        let addressing = signs.addressing(chat, &written.text);
        let message = Message::new(from, chat.into(), Origin::Typed(id), sent_at, written.text);
        self.lines.push(Message { addressing, ..message });
        Ok(())
    }
}

pub fn parse_time(text: &str) -> Result<Time> {
    let time: Time = text.trim().parse().map_err(|_| {
        anyhow!("`{text}` is not a time with a zone; write it as 2027-03-01T19:04:00Z")
    })?;
    ensure!(YEARS.contains(&time.year()), "`{text}` is outside the years {YEARS:?}");
    Ok(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_name_is_one_person_however_it_is_spelled() {
        let mut cast = Cast::default();
        let names = ["Zoë", " zoe\u{308}", "Ｚoë", "Zoe", "7"];
        let numbers = names.map(|name| cast.number(Name::Text(name.to_owned())).unwrap());
        assert_eq!((numbers, cast.number(Name::Number(7)).unwrap()), ([0, 0, 0, 1, 2], 2));
    }
}
