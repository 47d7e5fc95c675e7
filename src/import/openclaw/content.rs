//! The words in a turn's content, which is a string or a list of strings and typed objects.

use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use crate::import::json::Text;

/// Each piece of text, without the pictures, thoughts and calls of tools.
#[derive(Default)]
pub struct Texts(pub Vec<String>);

#[derive(Deserialize)]
struct Piece {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: Option<Text>,
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let content = Box::<RawValue>::deserialize(input)?;
        let pieces = serde_json::from_str(content.get()).unwrap_or_else(|_| vec![&*content]);
        let texts: serde_json::Result<Vec<_>> = pieces.into_iter().map(text_of).collect();
        let texts = texts.map_err(|_| de::Error::custom("expected text, or a list of its pieces"));
        Ok(Self(texts?.into_iter().filter(|text| !text.is_empty()).collect()))
    }
}

fn text_of(piece: &RawValue) -> serde_json::Result<String> {
    let text = if piece.get().starts_with('{') {
        let Piece { kind, text } = serde_json::from_str(piece.get())?;
        text.filter(|_| kind.is_none_or(|kind| kind == "text"))
    } else {
        serde_json::from_str(piece.get())?
    };
    Ok(text.unwrap_or_default().0)
}
