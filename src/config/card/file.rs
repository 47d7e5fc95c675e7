//! Gets a card's JSON out of its file: plain, a PNG, or a CHARX archive.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use zip::ZipArchive;

pub const MOST_MEBIBYTES: usize = 32;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;
/// Most of an archive is pictures and sound, which are not read.
const MOST_ARCHIVE_MEBIBYTES: u64 = 256;
/// The better first.
const KEYWORDS: [&str; 2] = ["ccv3", "chara"];

pub fn read(path: &Path) -> Result<String, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut head = Vec::new();
    (&file).take(16).read_to_end(&mut head).map_err(|error| error.to_string())?;
    let json = if infer::image::is_png(&head) {
        from_picture(&limited(head.chain(file))?)?
    } else if head.starts_with(b"PK") {
        from_archive(file)?
    } else if infer::is_image(&head) {
        // RisuAI can put the archive behind a JPEG.
        from_archive(file).map_err(|_| "this picture is no PNG; export the card as PNG or JSON")?
    } else {
        limited(head.chain(file))?
    };
    String::from_utf8(json).map_err(|_| "this is no PNG, no CHARX, and no JSON in UTF-8".into())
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

fn from_picture(picture: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = |error| format!("the picture is damaged: {error}");
    let mut reader = png::Decoder::new(Cursor::new(picture)).read_info().map_err(damaged)?;
    // The card often comes after the image data.
    reader.finish().map_err(damaged)?;
    match KEYWORDS.into_iter().find_map(|keyword| text_chunk(reader.info(), keyword)) {
        Some(text) => decoded(text.map_err(|error| {
            format!("the picture's card cannot be unpacked within {MOST_MEBIBYTES} MiB: {error}")
        })?),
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

fn decoded(mut text: String) -> Result<Vec<u8>, String> {
    if text.starts_with("rcc||") {
        return Err("the picture's card is encrypted for RisuAI; export it again without".into());
    }
    text.retain(|c| !c.is_whitespace() && c != '=');
    let decoded = BASE64_STANDARD_NO_PAD.decode(text);
    decoded.map_err(|error| format!("the picture's card is not base64: {error}"))
}
