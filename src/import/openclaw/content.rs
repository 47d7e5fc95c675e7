//! The words in a turn's content, which is a string or a list of strings and typed objects.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

/// Each piece of text, without the pictures, thoughts and calls of tools.
#[derive(Default)]
pub struct Texts(pub Vec<String>);

#[derive(Deserialize)]
struct Piece {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    text: String,
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, or a list of its pieces")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(vec![text.to_owned()]))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        let Piece { kind, text } = Piece::deserialize(MapAccessDeserializer::new(map))?;
        Ok(if kind.is_none_or(|kind| kind == "text") { Self(vec![text]) } else { self })
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Self(texts)) = list.next_element()? {
            self.0.extend(texts.into_iter().filter(|text| !text.is_empty()));
        }
        Ok(self)
    }
}
