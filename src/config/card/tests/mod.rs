//! Cards of each version and container, built here.

mod formats;
mod lore;
mod properties;
mod texts;

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use png::text_metadata::{EncodableTextChunk, TEXtChunk};
use serde_json::{Value, json};

use super::*;

const AMPLE: usize = 100_000;

fn load(bytes: impl AsRef<[u8]>) -> Result<Card, String> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("Mira.card");
    fs::write(&path, bytes).unwrap();
    Card::load(&path).map_err(|error| error.to_string())
}

fn v2(data: Value) -> String {
    json!({ "spec": "chara_card_v2", "name": "Outdated", "data": data }).to_string()
}

fn picture(chunks: &[(&str, &str)]) -> Vec<u8> {
    picture_with(chunks.iter().map(|&(keyword, text)| TEXtChunk::new(keyword, text)))
}

/// One pixel, and then the text chunks.
fn picture_with(chunks: impl IntoIterator<Item = impl EncodableTextChunk>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
    writer.write_image_data(&[0]).unwrap();
    for chunk in chunks {
        writer.write_text_chunk(&chunk).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn sam() -> Occasion<'static> {
    Occasion { user: "Sam", ..Occasion::default() }
}

fn whole(card: &Card) -> Standing {
    card.standing(&sam(), card.share(AMPLE))
}
