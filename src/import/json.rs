//! Streaming JSON within a limit, and the loose shapes that the formats share.

use std::{
    cell::Cell,
    fmt,
    io::{self, BufRead, BufReader, Read},
    marker::PhantomData,
};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, DeserializeSeed, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{Fault, Item, Take};
use crate::chat::Time;

/// For a line, or from one message to the next. A transcript's line may hold whole images.
pub const MAX_ENTRY_BYTES: u64 = 64 << 20;
pub const TOO_LONG: &str = "an entry is larger than 64 MiB";
const BOM: &[u8] = "\u{feff}".as_bytes();

pub type Document<'a> = serde_json::Deserializer<serde_json::de::IoRead<BufReader<Metered<'a>>>>;

/// Fails once its allowance is used up, so that no one value can fill the memory.
pub struct Metered<'a> {
    input: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        let left = self.allowance.get().checked_sub(read as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other(TOO_LONG))?);
        Ok(read)
    }
}

/// Has `parse` read a file that is one JSON value.
pub fn document(
    input: &mut dyn Read,
    take: Take,
    parse: impl FnOnce(&mut Document, Take) -> serde_json::Result<()>,
) -> Result<(), Fault> {
    let allowance = Cell::new(MAX_ENTRY_BYTES);
    let input = BufReader::new(Metered { input, allowance: &allowance });
    let mut document = serde_json::Deserializer::from_reader(input);
    let mut take = |item: Item| {
        allowance.set(MAX_ENTRY_BYTES);
        take(item)
    };
    parse(&mut document, &mut take).and_then(|()| document.end()).map_err(fault)
}

/// Hands over each line that is not blank. Files that were joined have a BOM within.
pub fn lines(
    input: &mut dyn Read,
    mut each: impl FnMut(&[u8]) -> Result<(), String>,
) -> Result<(), Fault> {
    raw_lines(input, |_, line| match line.strip_prefix(BOM).unwrap_or(line).trim_ascii() {
        [] => Ok(()),
        entry => each(entry),
    })
}

/// Hands over each line with its number and its end.
pub fn raw_lines(
    input: &mut dyn Read,
    mut each: impl FnMut(u64, &[u8]) -> Result<(), String>,
) -> Result<(), Fault> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    for number in 1_u64.. {
        line.clear();
        let outcome = match input.by_ref().take(MAX_ENTRY_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(read) if read as u64 > MAX_ENTRY_BYTES => Err(TOO_LONG.to_owned()),
            Ok(_) => each(number, &line),
            Err(error) => Err(error.to_string()),
        };
        outcome.map_err(|cause| Fault::on_line(number, cause))?;
    }
    Ok(())
}

/// The error names the field.
pub fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    serde_json::from_slice(line).map_err(|error| {
        let mut again = serde_json::Deserializer::from_slice(line);
        let path = serde_path_to_error::deserialize::<_, T>(&mut again).err();
        match path.filter(|it| error.is_data() && it.path().iter().next().is_some()) {
            Some(failed) => format!("{}: {}", failed.path(), cause(&error)),
            None if error.is_eof() => "the line is cut short; each holds one whole object".into(),
            None => cause(&error),
        }
    })
}

pub fn fault(error: serde_json::Error) -> Fault {
    if error.line() == 0 {
        return Fault::Io(error.into());
    }
    let place = format!("line {}, column {}", error.line(), error.column());
    let cause = if error.is_eof() { "the file is cut short".to_owned() } else { cause(&error) };
    Fault::At { place, cause }
}

/// serde's message without the place, and without the string that it quotes.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    match message.split_once("string \"").zip(message.rsplit_once("\", expected")) {
        Some(((before, _), (_, after))) => format!("{before}a string, expected{after}"),
        None => message.to_owned(),
    }
}

/// Makes a seed of a visitor.
pub struct Visit<V>(pub V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Visit<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<V::Value, D::Error> {
        input.deserialize_any(self.0)
    }
}

/// Reads an array, and keeps none of it.
pub fn each<T, F: FnMut(T) -> Result<(), String>>(take: F) -> Visit<Each<T, F>> {
    Visit(Each(take, PhantomData))
}

pub struct Each<T, F>(F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> Visitor<'de> for Each<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(element) = list.next_element()? {
            (self.0)(element).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

/// A number that may be written as a string, and may then have a prefix: `"user123"`.
#[derive(Deserialize, strum::Display)]
#[serde(untagged, expecting = "expected a whole number or a string")]
pub enum Id {
    #[strum(transparent)]
    Number(i64),
    #[strum(transparent)]
    Text(String),
}

impl Id {
    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.strip_prefix("user").unwrap_or(text).trim().parse().ok(),
        }
    }
}

/// Seconds since 1970, or milliseconds if it is too large for that.
pub fn unix_time(number: f64) -> Option<Time> {
    let milliseconds = if number.abs() < 1e11 { number * 1000.0 } else { number };
    Time::from_timestamp_millis(milliseconds as i64).filter(|_| number.abs() < 1e14)
}

/// A string, or an object's `text` or `message`. JavaScript cuts strings within an emoji, and the
/// half that is left would fail a `String`.
#[derive(Default)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Wrapped<'a> {
            #[serde(borrow, alias = "message")]
            text: Option<&'a RawValue>,
        }
        let raw = Box::<RawValue>::deserialize(input)?;
        let string = if raw.get().starts_with('{') {
            serde_json::from_str::<Wrapped>(raw.get()).ok().and_then(|it| it.text)
        } else {
            Some(&*raw)
        };
        let Some(string) = string else { return Ok(Self::default()) };
        let text =
            serde_json::Deserializer::from_str(string.get()).deserialize_bytes(Self::default());
        text.map_err(|_| de::Error::custom("expected text"))
    }
}

impl Visitor<'_> for Text {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect()))
    }
}
