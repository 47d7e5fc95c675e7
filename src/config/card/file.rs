//! Gets a card's JSON out of its file: plain, a PNG, or a CHARX archive.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use tracing::warn;
use zip::ZipArchive;

use super::json::Object;

pub const MOST_MEBIBYTES: usize = 32;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;
/// Most of an archive is pictures and sound, which are not read.
const MOST_ARCHIVE_MEBIBYTES: u64 = 256;

pub fn read(path: &Path) -> Result<String, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut head = Vec::new();
    (&file).take(16).read_to_end(&mut head).map_err(|error| error.to_string())?;
    let json = if infer::image::is_png(&head) {
        return from_picture(&limited(head.chain(file))?);
    } else if head.starts_with(b"PK") {
        from_archive(file)?
    } else if infer::is_image(&head) {
        // RisuAI can put the archive behind a JPEG.
        from_archive(file).map_err(|_| "this picture is no PNG; export the card as PNG or JSON")?
    } else {
        limited(head.chain(file))?
    };
    as_text(&json).ok_or("this is no PNG, no CHARX, and no JSON in UTF-8".into())
}

/// A byte order mark may say that it is UTF-16.
fn as_text(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

fn limited(source: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= MOST_BYTES => Ok(bytes),
        Ok(_) => Err(format!("a card may take {MOST_MEBIBYTES} MiB, and this one is larger")),
        Err(error) => Err(error.to_string()),
    }
}

fn from_archive(file: File) -> Result<Vec<u8>, String> {
    if file.metadata().is_ok_and(|it| it.len() > MOST_ARCHIVE_MEBIBYTES << 20) {
        return Err(format!("an archive may take {MOST_ARCHIVE_MEBIBYTES} MiB; use its card.json"));
    }
    let unreadable = |error| format!("the archive cannot be read: {error}");
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    // Unpacked and zipped again, it gains a folder.
    let names = archive.file_names().flatten();
    let cards = names.filter(|name| name.rsplit('/').next() == Some("card.json"));
    let name = cards.min_by_key(|name| name.len());
    let name = name.ok_or("the archive has no card.json in it")?.into_owned();
    limited(archive.by_name(&name).map_err(unreadable)?)
}

fn from_picture(picture: &[u8]) -> Result<String, String> {
    let damaged = |error| format!("the picture is damaged: {error}");
    let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().map_err(damaged)?;
    // The card often comes after the image data.
    reader.finish().map_err(damaged)?;
    let card = |keyword| text_chunk(reader.info(), keyword).map(decoded);
    let is_usable = |card: &Result<String, String>| {
        card.as_ref().is_ok_and(|json| Object::parse(json).is_ok_and(|it| !it.values().is_empty()))
    };
    let best = match card("ccv3") {
        Some(newer)
            if !is_usable(&newer)
                && let Some(older) = card("chara") =>
        {
            warn!("the picture's `ccv3` holds no card that can be read, so its `chara` is used");
            Some(older)
        }
        newer => newer.or_else(|| card("chara")),
    };
    match best {
        Some(card) => card,
        // The decoder passes over a chunk whose checksum is wrong.
        None if picture.windows(7).any(|it| it == b"Xtchara" || it.starts_with(b"Xtccv3")) => {
            Err("the picture is damaged: its card's checksum is wrong".into())
        }
        None => Err(
            "the picture has no card in it; editors and chat apps strip it, so use the original file"
                .into(),
        ),
    }
}

/// Tools that optimise a picture compress its text, or store it as UTF-8.
fn text_chunk(info: &png::Info, keyword: &str) -> Option<Result<String, png::DecodingError>> {
    let is_it = |name: &str| name.eq_ignore_ascii_case(keyword);
    if let Some(chunk) = info.uncompressed_latin1_text.iter().find(|it| is_it(&it.keyword)) {
        return Some(Ok(chunk.text.clone()));
    }
    if let Some(mut chunk) =
        info.compressed_latin1_text.iter().find(|it| is_it(&it.keyword)).cloned()
    {
        return Some(chunk.decompress_text_with_limit(MOST_BYTES).and_then(|()| chunk.get_text()));
    }
    let mut chunk = info.utf8_text.iter().find(|it| is_it(&it.keyword))?.clone();
    Some(chunk.decompress_text_with_limit(MOST_BYTES).and_then(|()| chunk.get_text()))
}

fn decoded(chunk: Result<String, png::DecodingError>) -> Result<String, String> {
    let mut text = chunk.map_err(|error| {
        format!("the picture's card cannot be unpacked within {MOST_MEBIBYTES} MiB: {error}")
    })?;
    if text.starts_with("rcc||") {
        return Err("the picture's card is encrypted for RisuAI; export it again without".into());
    }
    // Bare JSON. Tools write UTF-8 even into a chunk that is read as Latin-1.
    if text.contains('{') {
        let bytes: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
        return Ok(bytes.and_then(|bytes| as_text(&bytes)).unwrap_or(text));
    }
    text.retain(|c| !c.is_whitespace() && c != '=');
    let bytes = BASE64_STANDARD_NO_PAD.decode(text.replace('-', "+").replace('_', "/"));
    let bytes = bytes.map_err(|error| format!("the picture's card is not base64: {error}"))?;
    as_text(&bytes).ok_or("the picture's card is not in UTF-8".into())
}
