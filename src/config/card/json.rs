//! Reads JSON as card editors write it: under several names, and within limits.
//!
//! A value is parsed only when it is asked for, so what a card holds besides costs no memory.

use std::{fmt, rc::Rc};

use serde::{
    Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use serde_with::{Bytes, DeserializeAs};

/// In one list or object.
const MOST_ITEMS: usize = 20_000;
const MOST_TEXT_BYTES: usize = 1 << 20;
/// In characters. A path is repeated for all that lies below it.
const NAME_IN_PATH: usize = 40;

/// Of several names, the first that has a value counts. Letter case and underscores do not.
#[derive(Clone, Default)]
pub struct Object<'a>(Vec<Value<'a>>);

#[derive(Clone)]
pub struct Value<'a> {
    /// Of what holds it, ending in a dot.
    within: Rc<str>,
    name: String,
    json: &'a str,
}

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Result<Self, String> {
        let json = serde_json::from_str::<&RawValue>(json.trim_start_matches('\u{feff}'));
        let json = json.map_err(|error| format!("the card is no JSON: {error}"))?.get();
        if !json.starts_with('{') {
            return Err("this is no character card: its JSON is not an object".into());
        }
        Value { within: "".into(), name: String::new(), json }.object()
    }

    pub fn values(&self) -> &[Value<'a>] {
        &self.0
    }

    /// Even if its value is empty.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|value| value.is_called(name))
    }

    pub fn get(&self, names: &[&str]) -> Option<&Value<'a>> {
        self.each(names).next()
    }

    /// The value of each name that has one.
    pub fn each(&self, names: &[&str]) -> impl Iterator<Item = &Value<'a>> {
        let find = |name| self.0.iter().find(|value| value.is_called(name) && !value.is_empty());
        names.iter().copied().filter_map(find)
    }

    /// With the fields of `fallback` where it has none of its own.
    pub fn or(mut self, fallback: &Self) -> Self {
        self.0.extend_from_slice(&fallback.0);
        self
    }

    /// Empty if there is none, or it is something else.
    pub fn object(&self, names: &[&str]) -> Result<Self, String> {
        self.get(names).filter(|it| it.is_object()).map_or(Ok(Self::default()), Value::object)
    }
}

impl<'a> Value<'a> {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn fault(&self, problem: impl fmt::Display) -> String {
        format!("{}: it {problem}", self.path().as_deref().unwrap_or("the card"))
    }

    pub fn is_object(&self) -> bool {
        self.json.starts_with('{')
    }

    pub fn is_list(&self) -> bool {
        self.json.starts_with('[')
    }

    pub fn object(&self) -> Result<Object<'a>, String> {
        if !self.is_object() {
            return Err(self.fault("must be an object"));
        }
        self.children().map(Object)
    }

    /// Those of a list, or the values of an object, less the empty ones.
    pub fn items(&self) -> Result<Vec<Self>, String> {
        Ok(self.children()?.into_iter().filter(|item| !item.is_empty()).collect())
    }

    pub fn within_limit(&self) -> Result<&Self, String> {
        if self.json.len() > MOST_TEXT_BYTES {
            return Err(self.fault("is longer than 1 MiB"));
        }
        Ok(self)
    }

    /// A string's content. A name or a keyword may also be a number, as in `1984`.
    pub fn word(&self) -> Option<String> {
        if self.json.parse::<f64>().is_ok() {
            return Some(self.json.to_owned());
        }
        // Read as bytes, since JavaScript may leave half of an emoji, which no `String` can hold.
        let string = self.json.starts_with('"').then_some(self.json)?;
        let bytes: Vec<u8> =
            Bytes::deserialize_as(&mut serde_json::Deserializer::from_str(string)).ok()?;
        let text: String = bytes.utf8_chunks().map(|chunk| chunk.valid()).collect();
        Some(text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), ""))
    }

    pub fn boolean(&self) -> Option<bool> {
        self.json.parse().ok()
    }

    fn is_called(&self, name: &str) -> bool {
        let plain = |byte: u8| (byte != b'_').then(|| byte.to_ascii_lowercase());
        self.name.bytes().filter_map(plain).eq(name.bytes().filter_map(plain))
    }

    fn is_empty(&self) -> bool {
        let inside = |open, close| self.json.strip_prefix(open)?.strip_suffix(close);
        let inside = inside('"', '"').or(inside('[', ']')).or(inside('{', '}'));
        self.json == "null" || inside.is_some_and(|it| it.trim_start().is_empty())
    }

    fn path(&self) -> Option<String> {
        Some(format!("{}{:.NAME_IN_PATH$}", self.within, self.name)).filter(|path| !path.is_empty())
    }

    fn children(&self) -> Result<Vec<Self>, String> {
        if !self.is_list() && !self.is_object() {
            return Err(self.fault("must be a list"));
        }
        let children = serde_json::Deserializer::from_str(self.json).deserialize_any(Children);
        let children = children.map_err(|error| self.fault(format!("cannot be read: {error}")))?;
        let within: Rc<str> = self.path().map(|it| it + ".").unwrap_or_default().into();
        let child = |(name, json): (_, &'a RawValue)| Self {
            within: within.clone(),
            name,
            json: json.get(),
        };
        Ok(children.into_iter().map(child).collect())
    }
}

/// Each with its name or its index.
struct Children;

impl<'a> Visitor<'a> for Children {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        limited(|index| Ok(list.next_element()?.map(|json| (index.to_string(), json))))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        limited(|_| object.next_entry())
    }
}

fn limited<T, E: Error>(mut next: impl FnMut(usize) -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
    let mut items = Vec::new();
    while let Some(item) = next(items.len())? {
        if items.len() == MOST_ITEMS {
            return Err(E::custom(format!("there are more than {MOST_ITEMS} items")));
        }
        items.push(item);
    }
    Ok(items)
}
